// Sheets to cut out: for each, a page of backs and a page of fronts.

#import "faces.typ": *
#show: house-style
#set page(paper: data.paper, margin: 0pt)

// The cards stand in the centre of the sheet, and the fronts mirror the backs, so that they meet in duplex.
#let side(cards, size, columns, rows, is-front) = page({
  let (width, height) = (size.at(0) * 1mm, size.at(1) * 1mm)
  place(center + horizon, block(width: columns * width, height: rows * height, {
    let put(x, y, body) = place(top + left, dx: x, dy: y, body)
    for (position, card) in cards.enumerate() {
      let column = calc.rem(position, columns)
      let (x, y) = (if is-front { columns - 1 - column } else { column }, calc.quo(position, columns))
      put(x * width, y * height, draw(face-at(card.at(if is-front { 0 } else { 1 })), size))
    }
    set line(stroke: 0.3pt + colours.grey)
    for x in range(columns + 1) {
      for y in range(calc.ceil(cards.len() / columns) + 1) {
        let (west, east) = (if x == 0 { 6mm } else { 1.5mm }, if x == columns { 6mm } else { 1.5mm })
        let (north, south) = (if y == 0 { 6mm } else { 1.5mm }, if y == rows { 6mm } else { 1.5mm })
        put(x * width - west, y * height, line(length: west + east))
        put(x * width, y * height - north, line(length: north + south, angle: 90deg))
      }
    }
  }))
})

#for (size, columns, rows, cards) in data.sheets {
  side(cards, size, columns, rows, false)
  side(cards, size, columns, rows, true)
}
