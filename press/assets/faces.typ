// One side of a card, token or board: how full it is at a type size, and how it looks.

#import "text.typ": *
#import "boards.typ": boards
#import "art.typ": art
#import "frames.typ": *
#import "own.typ": offered

#let face-at(index) = data.faces.at(str(index))

#let padding-of(face) = if face.layout == "token" { 1mm } else if style-of(face).corner != "" { 3.2mm } else { 2.8mm }

#let footer(face, colour) = {
  let words = if face.footer != () { text(size: 0.82em, style: "italic", fill: colour, line-of(face.footer)) }
  let corners = face.drawing.at("corners", default: ()).map(number => text(size: 1.3em, titled(number)))
  if corners != () {
    grid(columns: (auto, 1fr, auto), column-gutter: 0.4em, align: center + bottom, corners.first(), words, corners.last())
  } else if words != none { align(center, words) }
}

// A talent's dark half.
#let dark(face, colour) = if "dark" in face.drawing {
  block(width: 100%, fill: wash(colour, amount: 70%), radius: 1.2mm, inset: 2mm, blocks(face.drawing.dark, colour))
}

#let track(face, colour) = if "track" in face.drawing {
  let cells = calc.max(face.drawing.cells, face.drawing.track.len())
  let columns = calc.ceil(calc.sqrt(cells))
  grid(columns: (1fr,) * calc.max(columns, 2), gutter: 1mm, ..face.drawing.track.map(value => {
    let is-start = value == face.drawing.start
    block(
      width: 100%, height: calc.min(17mm, 48mm / calc.ceil(cells / calc.max(columns, 2)) - 1mm),
      radius: 1mm, stroke: (if is-start { 1.4pt } else { 0.5pt }) + colour, fill: if is-start { wash(colour) },
      align(center + horizon, text(size: calc.min(1.4em, 6em / columns), titled(value))),
    )
  }))
} else if "sockets" in face.drawing and face.drawing.sockets <= 14 {
  align(center, range(face.drawing.sockets).map(_ => icon("socket", 9mm, colour)).join(h(0.5mm)))
}

// The kicker and the title stand on the title's side.
#let names-of(face, colour, ink: ink) = stack(spacing: 0.45em, ..(
  if face.kicker != "" { caption(face.kicker, colour) },
  if face.title != "" { title-of(face.title, 1.2em, 0.35em, fill: ink) },
).filter(part => part != none))

#let badge(mark, fill, colour, radius: 0.9em, stroke: none) = if mark != "" {
  box(fill: fill, stroke: stroke, radius: radius, inset: (x: 0.55em, y: 0.5em), text(fill: colour, dir: ltr, size: if mark.len() > 3 { 0.7em } else { 1.15em }, titled(mark)))
}

#let head-of(face, colour) = {
  let (style, direction) = (style-of(face), direction-of(if face.title == "" { face.kicker } else { face.title }))
  let row(names, badge) = text(dir: direction, grid(
    columns: (1fr, auto), column-gutter: 1.5mm, align: (horizon + side-of(direction), horizon), names, badge,
  ))
  if style.heading == "bar" {
    let marked = badge(face.mark, paper, colour, radius: if style.frame == "cut" { 0em } else { 0.9em })
    // An icon is drawn for the paper, and could be lost on the bar.
    show image: one => if one.alt != none and one.alt in theme.plates.cards { one } else { box(fill: paper, radius: 25%, outset: 0.08em, one) }
    pad(x: 1.2mm, top: 1.2mm, plate(style, width: 100%, inset: (x: 2mm, y: 2mm), cut: 3.2mm, fill: colour, row(names-of(face, paper, ink: paper), marked)))
  } else if style.heading == "rule" {
    let rule = line(length: 100%, stroke: 0.5pt + colour)
    pad(x: padding-of(face), top: padding-of(face), stack(
      spacing: 1.6mm, row(names-of(face, colour), badge(face.mark, colour, paper)),
      grid(columns: (1fr, auto, 1fr), column-gutter: 1mm, align: horizon, rule, icon("star", 2.2mm, colour), rule), -2mm,
    ))
  } else {
    block(width: 100%, fill: wash(colour, amount: 87%), inset: (x: padding-of(face), y: 2.3mm), row(names-of(face, colour), badge(face.mark, colour, paper)))
  }
}

#let mark-of(face, size, colour) = block(text(size: size, dir: ltr, fill: colour, titled(face.mark)))
#let large-title(face, size: 1.5em) = if face.title != "" { block(title-of(face.title, size, 0.4em)) }

// The theme's emblem around the mark or the icon. It grows and shrinks with the type.
#let emblem-of(face, colour, size) = context {
  let side = calc.min(if face.blocks == () { 11em } else { 7em }.to-absolute(), 0.66 * calc.min(..size.slice(0, 2)) * 1mm)
  side = calc.max(side, if face.blocks == () and size.at(0) > 100 { 0.4 * size.at(0) * 1mm } else { 0mm })
  medallion(style-of(face), fills.at(face.colour), side, if face.mark != "" {
    mark-of(face, side * calc.min(0.36, 0.66 / face.mark.clusters().len()), colour)
  } else if face.icon not in ("", "star") { icon(face.icon, 0.32 * side, colour) })
}

// A back with a picture of the theme's.
#let covered(face, colour, size) = {
  let on-paper(body, ..options) = plate(style-of(face), fill: paper, stroke: 0.6pt + colour, ..options, body)
  let has-emblem = style-of(face).emblem != "" and face.picture == ""
  let is-signed = face.icon not in ("", "star") and (face.mark != "" or not has-emblem)
  let below = {
    set block(spacing: 0.7em)
    if face.mark != "" and not has-emblem { mark-of(face, 2.2em, colour) }
    large-title(face, size: if size.at(0) > 100 { 2em } else { 1.35em })
    if is-signed { block(icon(face.icon, 1.5em, colour)) }
    blocks(face.blocks, colour)
  }
  let has-words = face.title != "" or face.blocks != () or is-signed or (face.mark != "" and not has-emblem)
  (
    top: if face.kicker != "" { align(center, on-paper(text(size: 1.1em, caption(face.kicker, colour)), inset: (x: 2.2mm, y: 1.5mm))) },
    middle: align(center, {
      if has-emblem { emblem-of(face, colour, size) }
      if has-words { block(above: 1em, on-paper(below)) }
    }),
    bottom: if face.footer != () { align(center, on-paper(footer(face, colour), inset: (x: 2.2mm, y: 1.5mm))) },
  )
}

// Each layout gives its head, which spans the frame, and what stands at the top, in the middle and at the bottom.
#let layouts = (
  text: (face, colour, size) => (
    head: head-of(face, colour),
    top: blocks(face.blocks, colour),
    bottom: { track(face, colour); dark(face, colour); footer(face, colour) },
  ),
  emblem: (face, colour, size) => {
    if is-covered(face) { return covered(face, colour, size) }
    let is-small = face.picture != ""
    let has-emblem = style-of(face).emblem != "" and face.is_back and not is-small
    let mark = if has-emblem { emblem-of(face, colour, size) } else if face.mark != "" {
      mark-of(face, 1em * calc.min(if is-small { 2.2 } else if face.blocks != () { 3.5 } else { 5.5 }, 14 / face.mark.clusters().len()), colour)
    }
    (
      top: align(center, if face.kicker != "" { text(size: 1.2em, caption(face.kicker, colour)) }),
      middle: align(center, {
        set block(spacing: if is-small { 0.7em } else { 1.2em })
        mark
        large-title(face)
        if face.icon != "" and not (has-emblem and face.mark == "") { block(icon(face.icon, if is-small or face.blocks != () { 1.6em } else { 5em }, colour)) }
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
      if face.icon != "" and face.mark != "" {
        let number = mark-of(face, 1em * calc.min(2.2, 4 / face.mark.len()), colour)
        grid(columns: 2, gutter: 0.2em, align: horizon, icon(face.icon, 2em, colour), number)
      } else if face.icon != "" { block(icon(face.icon, 2.6em, colour)) } else if face.mark != "" { mark-of(face, 2.6em, colour) }
      block(directed(face.title, text(weight: theme.fonts.name_weight, face.title)))
    }),
  ),
)

#let frame-of(face, size) = {
  let (width, height) = size.slice(0, 2).map(side => calc.max(side * 1mm - 2 * margin-of(face), 8mm))
  (width: width, height: height)
}
#let parts-of(face, size) = (head: none, top: none, middle: none, bottom: none) + layouts.at(face.layout)(face, colours.at(face.colour), size)

// 1 is exactly full. It needs a context.
#let fullness(face, size, points) = {
  if face.layout in art { return (art.at(face.layout).fullness)(face, size, points) }
  let frame = frame-of(face, size)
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
    ..words.map(word => measure(text(size: scale * points * 1pt, titled(word))).width / (frame.width - 2 * inset - beside)),
  )
}

#let draw-as-usual(face, size, bleed) = {
  let (frame, colour) = (frame-of(face, size), colours.at(face.colour))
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
    let corner = pad(if style-of(face).corner == "" { 2.5mm } else { 4mm }, stack(spacing: 1.5mm, align(center, text(size: 16pt, fill: colour, titled(face.drawing.corner))), icon(face.icon, 5.5mm, colour)))
    body = place(top + left, box(corner)) + place(bottom + right, rotate(180deg, box(corner))) + body
  }
  let is-plain = face.layout in ("emblem", "token") and face.picture == ""
  framed(face, size, frame, bleed, if is-plain { wash(colour, amount: 95%) } else { paper }, body)
}

#let outer(size, bleed) = (width: size.at(0) * 1mm + 2 * bleed, height: size.at(1) * 1mm + 2 * bleed)

#let draw-as-told(face, size, bleed) = if theme.layout != "" and face.layout in layouts {
  import "layout.typ": card as own-card  // only here, since measuring could not say where a fault in it is
  let colour = colours.at(face.colour)
  let words = { blocks(face.blocks, colour); track(face, colour); dark(face, colour); footer(face, colour) }
  let own = own-card(offered(face, size, bleed, words))
  if own != none {
    assert(type(own) == content, message: "`card` must give what is on the card, or `none` for the usual look")
    block(..outer(size, bleed), inset: bleed, fill: paper, clip: true, breakable: false, align(top + start, own))
  }
}

// It is larger than the card by the bleed all round.
#let draw(face, size, bleed: 0mm) = {
  set text(size: face.points * 1pt)
  let own = draw-as-told(face, size, bleed)
  if own != none { own } else if face.layout in art {
    block(..outer(size, bleed), inset: bleed, fill: paper, breakable: false, (art.at(face.layout).draw)(face, size, bleed: bleed))
  } else { draw-as-usual(face, size, bleed) }
}
