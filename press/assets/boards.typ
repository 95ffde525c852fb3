// Faces that are drawings: each says how full it is at a type size, and draws itself.

#import "text.typ": *

// Angles run clockwise from the top.
#let polar(centre, radius, angle) = (centre + radius * calc.sin(angle), centre - radius * calc.cos(angle))
#let centred(point, width, height, body) = place(
  top + left, dx: point.at(0) - width / 2, dy: point.at(1) - height / 2,
  block(width: width, height: height, align(center + horizon, body)),
)
#let disc(point, radius, ..style) = place(top + left, dx: point.at(0) - radius, dy: point.at(1) - radius, circle(radius: radius, ..style))
#let sector(centre, inner, outer, from, to, ..style) = {
  let arc(radius) = range(13).map(step => polar(centre, radius, from + (to - from) * step / 12))
  place(top + left, polygon(..style, ..arc(outer), ..arc(inner).rev()))
}
#let share-of(room, body, points) = measure(block(width: room.at(0), text(size: points * 1pt, body))).height / room.at(1)

// A clock

#let hub-room(frame) = (0.3 * frame.width, 0.29 * frame.width)
#let segment-room(frame) = (0.215 * frame.width, 0.19 * frame.width)
#let tight(body) = { set par(leading: 0.4em); set block(spacing: 0.65em); body }
#let hub(face) = tight({
  let colour = colours.at(face.colour)
  if face.kicker != "" { block(text(size: 0.9em, caption(face.kicker, colour))) }
  block(title-of(face.title, 1.3em, 0.52em))
  blocks(face.blocks, colour)
})
#let segments(face) = face.drawing.segments.map(rules => tight(text(size: 1.1em, blocks(rules, colours.at(face.colour)))))

#let clock = (
  fullness: (face, frame, points) => calc.max(
    share-of(hub-room(frame), hub(face), points),
    ..segments(face).map(body => share-of(segment-room(frame), body, points)),
  ),
  draw: (face, frame) => {
    let (colour, half) = (colours.at(face.colour), frame.width / 2)
    let (inner, outer) = (0.43 * half, 0.975 * half)
    for (index, body) in segments(face).enumerate() {
      let (angle, has-rules) = (index * 60deg, face.drawing.segments.at(index) != ())
      sector(half, inner, outer, angle - 30deg, angle + 30deg, stroke: 0.7pt + colour, fill: if has-rules { wash(colours.amber, amount: 88%) } else { wash(colour, amount: 95%) })
      centred(polar(half, 0.69 * half, angle), ..segment-room(frame), body)
      let badge = polar(half, 0.89 * half, angle - 22deg)
      disc(badge, 0.052 * half, fill: colour)
      centred(badge, 8mm, 8mm, text(size: 0.075 * half, fill: paper, titled(str(index + 1))))
    }
    disc((half, half), outer, stroke: 1.6pt + colour)
    disc((half, half), inner, stroke: 1.2pt + colour, fill: paper)
    if face.drawing.hand != none {
      let angle = (face.drawing.hand - 1) * 60deg
      place(top + left, polygon(fill: colour, polar(half, inner, angle - 9deg), polar(half, 0.5 * half, angle), polar(half, inner, angle + 9deg), polar(half, inner, angle)))
    }
    centred((half, half), ..hub-room(frame), hub(face))
  },
)

// A race

#let paints = (
  white: white, grey: rgb("#b9bcc2"), black: rgb("#2b2a30"), green: rgb("#9ccb8f"), yellow: rgb("#f2d661"),
  red: rgb("#e48b7f"), blue: rgb("#9dbbe8"), purple: rgb("#c6b0e0"), orange: rgb("#f2b26b"), brown: rgb("#c7a580"),
)
#let spot(field, radius) = circle(
  radius: radius, inset: 0pt, fill: paints.at(field.colour, default: rgb("#f1eadb")), stroke: 0.7pt + ink,
  place(center + horizon, text(size: 1.05 * radius, weight: "bold", fill: if field.colour == "black" { white } else { rgb("#1c1b1f") }, field.mark)),
)
#let legend(face) = {
  let entry(field) = ((field.title, "bold"), ..if field.about != "" { ((": ", ""), (field.about, "")) })
  set text(dir: direction-of-runs(face.drawing.key.map(entry).join(default: ())))
  context block(width: 100%, align(side-of(text.dir), title-of(face.title, 1.5em, 0.78em, fill: colours.at(face.colour))))
  grid(columns: (auto, 1fr) * 3, column-gutter: 0.5em, row-gutter: 0.4em, align: horizon, ..face.drawing.key.map(field => (
    spot(field, 0.75em), context align(side-of(text.dir), {
      let own = direction-of(field.title)
      directed(field.title, par(leading: 0.3em, runs-within(own, entry(field))))
    }),
  )).flatten())
}
#let legend-room(frame) = (frame.width - 10mm, frame.height - frame.width - 4mm)

#let race = (
  fullness: (face, frame, points) => share-of(legend-room(frame), legend(face), points),
  draw: (face, frame) => {
    let (board, colour, half) = (face.drawing, colours.at(face.colour), frame.width / 2)
    let reach = half - 14mm
    let radius = calc.min(6mm, 0.47 * calc.tau * reach / board.ring.len())
    let at(field, scale: 1) = (half + field.x * reach * scale, half + field.y * reach * scale)
    let arrow(point, angle) = centred(point, 4mm, 4mm, rotate(angle, icon("arrow", 3.6mm, colour)))
    disc((half, half), reach, fill: wash(colour, amount: 95%), stroke: 2pt + colour)
    for (gate, tip) in board.bridges { place(top + left, line(start: at(gate), end: at(tip), stroke: 3pt + colours.blue)) }
    for (index, tip) in board.tips.enumerate() {
      let (from, to) = (at(tip), at(board.tips.at(calc.rem(index + 2, board.tips.len()))))
      place(top + left, line(start: from, end: to, stroke: 1.2pt + colour))
      let angle = calc.atan2((from.at(1) - to.at(1)) / 1mm, (to.at(0) - from.at(0)) / 1mm)
      for along in (0.105, 0.287, 0.713) { arrow(from.zip(to).map(((a, b)) => a + (b - a) * along), angle) }
    }
    for (fields, radius) in ((board.ring, radius), (board.inner, 5.6mm)) {
      for field in fields { centred(at(field), 2 * radius, 2 * radius, spot(field, radius)) }
    }
    let outside(field, body) = {
      let angle = calc.atan2(-field.y, field.x)
      centred(at(field, scale: 1 + 9.5mm / reach), 40mm, 6mm, rotate(angle + if field.y > 0.1 { 180deg } else { 0deg }, text(size: 9pt, weight: "bold", body)))
    }
    for field in board.ring.slice(1) { if field.label != "" { outside(field, directed(field.label, field.label)) } }
    outside(board.ring.first(), isolated(ltr, board.start) + " →")
    disc((half, half), 12mm, fill: wash(colours.amber, amount: 82%), stroke: (paint: colour, dash: "dashed"))
    centred((half, half), 22mm, 8mm, text(size: 12pt, caption(board.desert, colour)))
    place(bottom + left, dx: 5mm, dy: -4mm, block(width: legend-room(frame).at(0), align(start, legend(face))))
  },
)

#let boards = (clock: clock, race: race)
