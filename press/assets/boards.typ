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
  block(text(size: 1.3em, weight: "bold", face.title))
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
      centred(badge, 8mm, 8mm, text(size: 0.075 * half, fill: white, weight: "bold", str(index + 1)))
    }
    disc((half, half), outer, stroke: 1.6pt + colour)
    disc((half, half), inner, stroke: 1.2pt + colour, fill: white)
    if face.drawing.hand != none {
      let angle = (face.drawing.hand - 1) * 60deg
      place(top + left, polygon(fill: colour, polar(half, inner, angle - 9deg), polar(half, 0.5 * half, angle), polar(half, inner, angle + 9deg), polar(half, inner, angle)))
    }
    centred((half, half), ..hub-room(frame), hub(face))
  },
)

#let boards = (clock: clock)
