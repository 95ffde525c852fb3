// What a project's own layout is given.

#import "text.typ": *

#let smallest-type = 6pt

// It fills the box that it is put in, in the largest type that fits.
#let fitted(face, body) = layout(room => {
  let size = text.size
  while measure(block(width: room.width, text(size: size, body))).height > room.height {
    size -= 0.5pt
    assert(size >= smallest-type, message: "the text of " + face.name + " does not fit the room that the layout gives it")
  }
  block(width: 100%, text(size: size, body))
})

#let offered(face, size, bleed, text-body) = (
  kind: face.kind.split(" ").first(), deck: face.kind.split(" ").at(1, default: ""),
  side: if face.is_back { "back" } else { "front" },
  title: directed(face.title, face.title), kicker: directed(face.kicker, face.kicker), mark: face.mark,
  text: fitted(face, text-body),
  picture: if face.picture != "" { image.with(face.picture) },
  width: size.at(0) * 1mm, height: size.at(1) * 1mm, bleed: bleed,
  colour: colours.at(face.colour), paper: paper, ink: ink, title-font: theme.fonts.titles,
)
