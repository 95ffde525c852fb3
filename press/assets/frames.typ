// What a theme puts under and around a card's text.

#import "text.typ": *

// A picture for a whole card is this much larger all round, so that a cut shows the same with or without bleed.
#let canvas-bleed = 3mm

#let style-of(face) = theme.styles.at(face.kind)
#let margin-of(face) = style-of(face).margin * 1mm

// A plain back keeps the front's panel. One with a picture has only plates, on which its text stands.
#let is-covered(face) = face.is_back and style-of(face).back != "" and face.layout == "emblem"

#let radius-of(style) = (line: 2.4mm, double: 0.5mm, round: 4mm).at(style.frame, default: 0mm)
#let chamfered(width, height, cut, ..paint) = polygon(
  ..paint, (cut, 0mm), (width - cut / 3, 0mm), (width, cut / 3), (width, height - cut), (width - cut, height),
  (cut / 3, height), (0mm, height - cut / 3), (0mm, cut),
)

// A small panel in the manner of the frame. With no width, it is as wide as its text.
#let plate(style, body, width: auto, inset: (x: 2.6mm, y: 2mm), cut: 2mm, ..paint) = if style.frame == "cut" {
  layout(room => {
    let text-block = block(width: width, inset: inset, body)
    let size = measure(text-block, width: room.width)
    block(..size, place(top + left, chamfered(size.width, size.height, cut, ..paint)) + text-block)
  })
} else { block(width: width, inset: inset, radius: radius-of(style) * 0.75, ..paint, body) }

// The theme's emblem, with a mark on a disc at its centre.
#let medallion(style, colour, size, centre) = block(width: size, height: size, {
  place(top + left, themed-picture(style.emblem, colour, width: size, height: size, fit: "contain"))
  if centre != none {
    place(center + horizon, circle(radius: 0.26 * size, fill: paper, stroke: 0.7pt + colour))
    place(center + horizon, centre)
  }
})

#let on-the-canvas(file, colour, width, height, bleed, fit) = {
  let beyond = 2 * if fit == "cover" { calc.max(canvas-bleed, bleed) } else { canvas-bleed }
  let (width, height) = (width + beyond, height + beyond)
  place(center + horizon, block(width: width, height: height, themed-picture(file, colour, width: width, height: height, fit: fit)))
}

#let corners(file, colour, frame) = {
  let side = calc.min(14mm, 0.3 * frame.width, 0.3 * frame.height)
  let one = themed-picture(file, colour, width: side, height: side, fit: "contain")
  for (across, x) in ((left, 100%), (right, -100%)) {
    for (down, y) in ((top, 100%), (bottom, -100%)) { place(across + down, scale(x: x, y: y, one)) }
  }
}

// The whole side: the ground, which runs into the bleed, and the body in its frame.
#let framed(face, size, frame, bleed, fill, body) = {
  let (style, own, covered) = (style-of(face), fills.at(face.colour), is-covered(face))
  let (width, height) = (size.at(0) * 1mm, size.at(1) * 1mm)
  let ground = if covered or style.edge == "own" { own } else if style.edge != "" { rgb(style.edge) }
  let picture = if covered { style.back } else { style.background }
  // Over a writer's own painting, the frame's lines would be in the way.
  let is-lined = not covered or style.back.ends-with(".svg")
  let pen = if covered and style.frame == "double" { fills.highlight } else if covered and style.frame != "cut" { paper } else { colours.at(face.colour) }
  let fill = if not covered and style.panel > 0 and fill != none { fill.transparentize(100% - style.panel * 100%) }
  let thickness = if covered and style.frame == "round" { 1.6pt } else if style.frame in ("line", "double") { 0.9pt }
  let panel = block(
    ..frame, radius: radius-of(style), clip: true, stroke: if is-lined and thickness != none { thickness + pen },
    fill: if style.frame != "cut" { fill }, align(top + start, body),
  )
  block(
    width: width + 2 * bleed, height: height + 2 * bleed, fill: ground, breakable: false,
    clip: picture != "" or style.frame_picture != "", {
      if picture != "" { on-the-canvas(picture, own, width, height, bleed, "cover") }
      place(center + horizon, block(..frame, {
        if style.frame == "cut" {
          place(top + left, chamfered(frame.width, frame.height, calc.min(4mm, frame.width / 8), fill: fill, stroke: if is-lined { 0.8pt + pen }))
        }
        place(top + left, panel)
        if style.frame == "double" and is-lined { place(center + horizon, rect(width: frame.width - 1.4mm, height: frame.height - 1.4mm, stroke: 0.3pt + pen)) }
        if style.corner != "" and is-lined { corners(style.corner, pen, frame) }
      }))
      if style.frame_picture != "" and not covered { on-the-canvas(style.frame_picture, own, width, height, bleed, "stretch") }
    },
  )
}
