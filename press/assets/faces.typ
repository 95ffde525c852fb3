// One side of a card, token or board: how full it is at a type size, and how it looks.

#import "text.typ": *
#import "boards.typ": boards
#import "art.typ": art

#let face-at(index) = data.faces.at(str(index))

// White all round, so that a cut or a printer may be a little off.
#let margin = 2.5mm
#let padding = 2.8mm

#let footer(face, colour) = {
  let words = if face.footer != () { text(size: 0.82em, style: "italic", fill: colour, runs(face.footer)) }
  let corners = face.drawing.at("corners", default: ()).map(number => text(size: 1.3em, weight: "bold", number))
  if corners != () {
    grid(columns: (auto, 1fr, auto), column-gutter: 0.4em, align: center + bottom, corners.first(), words, corners.last())
  } else if words != none { align(center, words) }
}

// A talent's dark half.
#let dark(face, colour) = if "dark" in face.drawing {
  block(width: 100%, fill: wash(colour, amount: 70%), radius: 1.2mm, inset: 2mm, blocks(face.drawing.dark, colour))
}

#let track(face, colour) = if "track" in face.drawing {
  let columns = calc.ceil(calc.sqrt(face.drawing.track.len()))
  grid(columns: (1fr,) * calc.max(columns, 2), gutter: 1mm, ..face.drawing.track.map(value => {
    let is-start = value == face.drawing.start
    block(
      width: 100%, height: calc.min(17mm, 48mm / calc.ceil(face.drawing.track.len() / calc.max(columns, 2)) - 1mm),
      radius: 1mm, stroke: (if is-start { 1.4pt } else { 0.5pt }) + colour, fill: if is-start { wash(colour) },
      align(center + horizon, text(size: calc.min(1.4em, 6em / columns), weight: "bold", value)),
    )
  }))
} else if "sockets" in face.drawing and face.drawing.sockets <= 14 {
  align(center, range(face.drawing.sockets).map(_ => icon("socket", 9mm, colour)).join(h(0.5mm)))
}

// Each layout gives its head, which spans the frame, and what stands at the top, in the middle and at the bottom.
#let layouts = (
  text: (face, colour, size) => (
    head: block(width: 100%, fill: wash(colour, amount: 87%), inset: (x: padding, y: 2.3mm), grid(
      columns: (1fr, auto), column-gutter: 1.5mm, align: horizon,
      stack(spacing: 0.45em, ..(
        if face.kicker != "" { caption(face.kicker, colour) },
        if face.title != "" { par(leading: 0.35em, text(size: 1.2em, weight: "bold", face.title)) },
      ).filter(part => part != none)),
      if face.mark != "" {
        box(fill: colour, radius: 0.9em, inset: (x: 0.55em, y: 0.5em), text(fill: white, weight: "bold", size: if face.mark.len() > 3 { 0.7em } else { 1.15em }, face.mark))
      },
    )),
    top: blocks(face.blocks, colour),
    bottom: { track(face, colour); dark(face, colour); footer(face, colour) },
  ),
  emblem: (face, colour, size) => {
    let is-small = face.picture != ""
    let mark = if face.mark != "" {
      let scale = calc.min(if is-small { 2.2 } else if face.blocks != () { 3.5 } else { 5.5 }, 14 / face.mark.clusters().len())
      block(text(size: scale * 1em, weight: "bold", fill: colour, face.mark))
    }
    (
      top: align(center, if face.kicker != "" { text(size: 1.2em, caption(face.kicker, colour)) }),
      middle: align(center, {
        set block(spacing: if is-small { 0.7em } else { 1.2em })
        mark
        if face.title != "" { block(par(leading: 0.4em, text(size: 1.5em, weight: "bold", face.title))) }
        if face.icon != "" { block(icon(face.icon, if is-small or face.blocks != () { 1.6em } else { 5em }, colour)) }
        blocks(face.blocks, colour)
      }),
      bottom: footer(face, colour),
    )
  },
  token: (face, colour, size) => (
    middle: align(center, {
      set block(spacing: 0.45em)
      set par(leading: 0.3em)
      if face.kicker != "" { block(caption(face.kicker, colour)) }
      if face.icon != "" { block(icon(face.icon, 2.6em, colour)) }
      if face.mark != "" { block(text(size: 2.6em, weight: "bold", fill: colour, face.mark)) }
      block(text(weight: "semibold", face.title))
    }),
  ),
)

#let frame-of(size) = (width: size.at(0) * 1mm - 2 * margin, height: size.at(1) * 1mm - 2 * margin)
#let padding-of(face) = if face.layout == "token" { 1mm } else { padding }
#let parts-of(face, size) = (head: none, top: none, middle: none, bottom: none) + layouts.at(face.layout)(face, colours.at(face.colour), size)

// 1 is exactly full. It needs a context.
#let fullness(face, size, points) = {
  if face.layout in art { return (art.at(face.layout).fullness)(face, size, points) }
  let frame = frame-of(size)
  if face.layout in boards { return (boards.at(face.layout).fullness)(face, frame, points) }
  let (parts, inset) = (parts-of(face, size), padding-of(face))
  let height(part, width) = if part == none { 0pt } else { measure(block(width: width, text(size: points * 1pt, part))).height }
  let inner = (parts.top, parts.middle, parts.bottom).map(part => height(part, frame.width - 2 * inset))
  let gaps = (inner.filter(one => one > 0pt).len() + 1) * inset
  let picture = if face.picture == "" { 0pt } else { 0.28 * frame.height + inset }
  // A title's words must not break, so they too can call for smaller type.
  let (scale, beside) = if face.layout == "text" { (1.2, 10mm) } else if face.layout == "emblem" { (1.5, 0mm) } else { (1, 0mm) }
  let words = face.title.split().filter(word => regex("^[\p{Latin}\p{Greek}\p{Cyrillic}].{8,19}$") in word)
  calc.max(
    (height(parts.head, frame.width) + inner.sum() + gaps + picture) / frame.height,
    ..words.map(word => measure(text(size: scale * points * 1pt, weight: "bold", word)).width / (frame.width - 2 * inset - beside)),
  )
}

#let draw(face, size) = {
  if face.layout in art { return (art.at(face.layout).draw)(face, size) }
  let (frame, colour) = (frame-of(size), colours.at(face.colour))
  set text(size: face.points * 1pt)
  let body = if face.layout in boards { (boards.at(face.layout).draw)(face, frame) } else {
    let (parts, inset) = (parts-of(face, size), padding-of(face))
    let picture = if face.picture != "" { image(face.picture, width: 100%, height: 100%, fit: "contain") }
    // The picture, or else the middle, takes the room that is left.
    let rows = if picture == none { ((auto, parts.top), (1fr, align(horizon, parts.middle))) }
      else if face.layout == "text" { ((1fr, picture), (auto, parts.top)) }
      else { ((auto, parts.top), (1fr, picture), (auto, parts.middle)) }
    rows = (..rows, (auto, parts.bottom)).filter(row => row.at(1) != none)
    grid(rows: (auto, 1fr), columns: 100%, parts.head, block(inset: inset, height: 100%, grid(
      columns: 100%, rows: rows.map(row => row.at(0)), ..rows.enumerate().map(((index, row)) => {
        if picture != none and index > 0 { pad(top: inset * 0.8, row.at(1)) } else { row.at(1) }
      }),
    )))
  }
  // To be read in a fanned hand.
  if "corner" in face.drawing {
    let corner = pad(2.5mm, stack(spacing: 1.5mm, align(center, text(size: 16pt, weight: "bold", fill: colour, face.drawing.corner)), icon(face.icon, 5.5mm, colour)))
    body = place(top + left, box(corner)) + place(bottom + right, rotate(180deg, box(corner))) + body
  }
  let is-plain = face.layout in ("emblem", "token") and face.picture == ""
  block(width: size.at(0) * 1mm, height: size.at(1) * 1mm, inset: margin, breakable: false, block(
    ..frame, radius: 2.4mm, stroke: 0.9pt + colour, fill: if is-plain { wash(colour, amount: 95%) }, clip: true, body,
  ))
}
