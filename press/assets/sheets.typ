// Sheets for Tabletop Simulator: a page for each, with no margin, at one point to the pixel.

#import "faces.typ": *
#show: house-style

#for sheet in data.sheets {
  let (width, height) = sheet.cell.map(side => side * 1pt)
  page(width: sheet.columns * width, height: sheet.rows * height, margin: 0pt, fill: white, {
    for (position, index) in sheet.faces.enumerate() {
      let card = scale(width / (sheet.size.at(0) * 1mm) * 100%, origin: top + left, draw(face-at(index), sheet.size))
      place(dx: calc.rem(position, sheet.columns) * width, dy: calc.quo(position, sheet.columns) * height, card)
    }
  })
}
