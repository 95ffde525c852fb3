// Faces that are one picture to the very edge: a card of a panorama, and the map.

#import "text.typ": *

#let rim = 3.5mm  // nothing that is read comes nearer to the cut

#let roundel(words, colour, side) = box(
  width: side, height: side, radius: 50%, fill: colour, stroke: 0.8pt + paper,
  align(center + horizon, text(fill: paper, size: side * calc.min(0.6, 1.3 / words.clusters().len()), titled(words))),
)

#let plate(face, width) = {
  let colour = colours.at(face.colour)
  set text(dir: direction-of(if face.title == "" { face.kicker } else { face.title }))
  block(width: width - 2 * rim, fill: paper, radius: 1.8mm, inset: 1.8mm, stroke: 0.6pt + colour, grid(
    columns: (auto, 1fr), column-gutter: 1.8mm, align: horizon,
    if face.mark != "" { roundel(face.mark, colour, 8.5mm) },
    {
      set block(spacing: 0.45em)
      if face.kicker != "" { block(caption(face.kicker, colour)) }
      if face.title != "" { block(title-of(face.title, 1.15em, 0.35em)) }
    },
    ..if face.blocks != () {
      (pad(top: 1.5mm, align(center, icon("lock", 4.5mm, colour))), pad(top: 1.5mm, blocks(face.blocks, colour)))
    },
  ))
}

// The strip always has its whole width, so that each card shows what was drawn for it. One that is too tall
// loses its top and bottom; one that is too short leaves room for the plate.
#let slice(face, width, height, bleed) = context {
  let (index, count) = face.drawing.panorama
  let natural = measure(image(face.picture, width: count * width)).height
  let (wide, seam) = (count * width, 0.1mm)
  // Where the picture ends, its mirror image runs on into the bleed.
  let from(side, length) = (seam, 0mm, 2 * length - seam).at(side + 1)
  let strip(across, down) = place(
    top + left,
    dx: bleed - index * width + from(across, wide),
    dy: bleed + calc.min(0pt, (height - natural) / 2) + from(down, natural),
    scale(
      x: if across == 0 { 100% } else { -100% }, y: if down == 0 { 100% } else { -100% }, origin: top + left,
      box(width: wide, height: natural, image(face.picture, width: 100%, height: 100%, fit: "stretch")),
    ),
  )
  let sides = if bleed > 0mm { (-1, 1, 0) } else { (0,) }
  place(top + left, dx: -bleed, dy: -bleed, box(
    width: width + 2 * bleed, height: height + 2 * bleed, clip: true, fill: wash(colours.at(face.colour)),
    for across in sides { for down in sides { if down < 1 or natural > height - 1mm { strip(across, down) } } },
  ))
}

// Upright or on its side, whichever shows it larger.
#let chart(face, width, height) = context {
  let natural = measure(image(face.picture, width: 100mm))
  let is-turned = (natural.width > natural.height) != (width > height)
  let (across, down) = if is-turned { (height, width) } else { (width, height) }
  let colour = colours.at(face.colour)
  let note = block(width: across - 2 * rim, align(center, text(fill: colour, titled(isolated(ltr, face.title))) + h(1em) + runs-within(ltr, face.footer)))
  let scale = calc.min((across - 2 * rim) / natural.width, (down - 3 * rim - measure(note).height) / natural.height)
  let (wide, high, side) = (natural.width * scale, natural.height * scale, 11mm)
  let within(percent, length) = calc.max(0mm, calc.min(length * percent / 100 - side / 2, length - side))
  let picture = box(width: wide, height: high, {
    image(face.picture, width: wide, height: high, fit: "stretch")
    for (number, x, y) in face.drawing.spots {
      place(top + left, dx: within(x, wide), dy: within(y, high), roundel(number, colour, side))
    }
  })
  rotate(if is-turned { -90deg } else { 0deg }, reflow: true, box(
    width: across, height: down, align(center + horizon, stack(spacing: rim, picture, note)),
  ))
}

#let whole(size, face, body) = {
  set text(size: face.points * 1pt)
  block(width: size.at(0) * 1mm, height: size.at(1) * 1mm, breakable: false, body)
}

#let art = (
  panorama: (
    // The plate may hide half of the card, and its title's words must not break.
    fullness: (face, size, points) => calc.max(
      measure(text(size: points * 1pt, plate(face, size.at(0) * 1mm))).height / (size.at(1) * 0.5mm),
      ..face.title.split().filter(word => regex("^[\p{Latin}\p{Greek}\p{Cyrillic}].{8,19}$") in word).map(word => (
        measure(text(size: 1.15 * points * 1pt, titled(word))).width / (size.at(0) * 1mm - 2 * rim - 14mm)
      )),
    ),
    draw: (face, size, bleed: 0mm) => whole(size, face, {
      slice(face, size.at(0) * 1mm, size.at(1) * 1mm, bleed)
      place(bottom + center, dy: -rim, align(start, plate(face, size.at(0) * 1mm)))
    }),
  ),
  map: (
    fullness: (face, size, points) => 0,
    draw: (face, size, bleed: 0mm) => whole(size, face, chart(face, size.at(0) * 1mm, size.at(1) * 1mm)),
  ),
)
