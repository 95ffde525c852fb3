// Type, colours and blocks of text. Every string comes from data.json, and is only ever shown.

#let data = json("data.json")

#let colours = (
  slate: rgb("#3d4756"), teal: rgb("#17676b"), green: rgb("#356b32"), amber: rgb("#9a6408"),
  red: rgb("#9c2f2a"), blue: rgb("#2a5191"), violet: rgb("#5d3f8c"), brown: rgb("#6f4c2c"),
  grey: rgb("#70757d"), black: rgb("#1c1b1f"), white: rgb("#b4b4b4"), yellow: rgb("#c9a20a"),
)
#let ink = colours.black
#let wash(colour, amount: 91%) = colour.lighten(amount)

// Typst would let a word run off the card, so one this long may break anywhere if no line can hold it.
// Scripts without spaces break by themselves.
#let long-word = regex("[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{21,}")

// Typst brings this font with it, so a PDF looks the same on every machine.
#let house-style(body) = {
  set text(font: "Libertinus Serif", fill: ink, lang: data.language)
  set par(leading: 0.52em, spacing: 0.7em)
  set block(spacing: 0.7em)
  show long-word: word => box(word.text.clusters().join(box()))
  body
}

#let runs(text-runs) = for (words, style) in text-runs {
  if style == "" { words }
  else if style == "bold" { text(weight: "bold", words) }
  else if style == "italic" { text(style: "italic", words) }
  else if style == "bold italic" { text(weight: "bold", style: "italic", words) }
  else if style == "name" { text(weight: "semibold", words.replace(regex(" (\d+)$"), m => "\u{a0}" + m.captures.at(0))) }
  else if style == "blank" { text(style: "italic", fill: colours.blue, words) }
  else { box(fill: wash(colours.amber, amount: 84%), radius: 0.2em, inset: (x: 0.2em), outset: (y: 0.22em), text(weight: "bold", words)) }
}

#let caption(words, colour) = text(size: 0.72em, tracking: 0.07em, weight: "semibold", fill: colour, upper(words))

#let is-short(children) = children.all(child => child.look == "do")
#let run-on(children) = children.map(child => runs(child.text)).join(" ")

// Roughly, in characters. A box that might be taller than a page must be able to break.
#let weight(one) = 40 + one.text.map(run => run.first().len()).sum(default: 0) + one.children.map(weight).sum(default: 0)

#let bulleted(bullet, body) = block(grid(columns: (0.95em, 1fr), bullet, body))
#let pointer(colour) = move(dy: 0.08em, polygon(fill: colour, (0em, 0em), (0.45em, 0.27em), (0em, 0.54em)))
#let tick-box(colour) = move(dy: 0.05em, circle(radius: 0.28em, stroke: 0.6pt + colour))

// Numbers over their names. As many stand side by side as leave room for the longest word, in even rows.
#let scores(cells, colour) = block(layout(room => {
  let (gutter, inset) = (0.4em.to-absolute(), 0.2em.to-absolute())
  let number(cell) = text(size: 1.9em, weight: "bold", runs(cell.text))
  let name(cell) = cell.children.first().text.map(run => run.first()).sum(default: "")
  let unbroken = cells.map(cell => (number(cell), ..name(cell).split(" ").map(word => caption(word, colour)))).flatten()
  let widest = calc.max(1pt, ..unbroken.map(one => measure(one).width)) + 2 * inset
  let most = calc.clamp(calc.floor((room.width + gutter) / (widest + gutter)), 1, 4)
  let count = calc.max(cells.len(), 1)
  grid(columns: (1fr,) * calc.ceil(count / calc.ceil(count / most)), gutter: gutter, ..cells.map(cell => block(
    width: 100%, fill: wash(colour), radius: 0.3em, inset: (x: inset, y: 0.55em),
    align(center, stack(spacing: 0.45em, number(cell), caption(name(cell), colour))),
  )))
}))

#let blocks(all, colour) = {
  let step = 0
  for one in all {
    let (look, children) = (one.look, one.children)
    let words = runs(one.text)
    step = if look == "step" { step + 1 } else { 0 }
    if look == "prose" { block(words) }
    else if look == "note" { block(text(size: 0.92em, words)) }
    else if look == "heading" { block(sticky: true, above: 1.15em, text(size: 1.15em, weight: "bold", fill: colour, words)) }
    else if look == "step" { block(grid(columns: (1.3em, 1fr), text(weight: "bold", fill: colour, str(step)), words)) }
    else if look == "do" { bulleted(pointer(colour), words) }
    else if look in ("when", "option") {
      let bullet = if look == "option" { tick-box(colour) } else { pointer(colour) }
      let head = text(fill: colour.darken(15%), words)
      if is-short(children) { bulleted(bullet, head + (if look == "option" and children != () { " →\u{a0}" } else { " " }) + run-on(children)) } else {
        block(sticky: true, below: 0.55em, bulleted(bullet, head))
        pad(left: 0.2em, block(stroke: (left: 0.6pt + wash(colour, amount: 55%)), inset: (left: 0.7em, y: 0.1em), blocks(children, colour)))
      }
    }
    else if look in ("box", "fight") {
      let colour = if look == "fight" { colours.red } else { colour }
      block(width: 100%, stroke: 0.6pt + colour, radius: 0.3em, clip: true, breakable: weight(one) > 900, {
        block(width: 100%, fill: wash(colour, amount: 86%), inset: (x: 0.45em, y: 0.42em), spacing: 0pt, sticky: true, words)
        if children != () {
          block(inset: (x: 0.45em, y: 0.5em), spacing: 0pt, { set block(spacing: 0.55em); blocks(children, colour) })
        }
      })
    }
    else if look == "row" {
      let body = if is-short(children) { run-on(children) } else { blocks(children, colour) }
      let head = text(size: 0.9em, weight: "bold", fill: colour, words)
      if is-short(children) { block(par(hanging-indent: 0.9em, head + h(0.5em) + body)) } else {
        block(sticky: true, head)
        pad(left: 0.9em, body)
      }
    }
    else if look == "scores" { scores(children, colour) }
    else if look == "blanks" {
      grid(columns: (1fr,) * 3, gutter: 4mm, ..children.map(cell => block(
        width: 100%, stroke: 0.6pt + colour, radius: 0.3em, inset: 0.6em, breakable: false,
        stack(spacing: 0.5em, text(weight: "bold", fill: colour, runs(cell.text)), text(size: 0.8em, run-on(cell.children)), v(18mm)),
      )))
    }
    else if look == "lines" {
      grid(columns: (1fr, 1fr), column-gutter: 6mm, ..children.map(_ => block(width: 100%, height: 8mm, stroke: (bottom: 0.4pt + colours.grey))))
    }
    else if look == "ticks" {
      grid(columns: (1fr,) * 12, row-gutter: 3mm, ..children.map(cell => align(center, stack(
        spacing: 0.4em, square(size: 7mm, stroke: 0.6pt + colour), text(size: 0.85em, runs(cell.text)),
      ))))
    }
    else if look == "table" {
      block(breakable: false, above: 1em, text(size: 0.92em, table(
        columns: children.first().children.len(), align: center + horizon, inset: (x: 0.6em, y: 0.4em),
        stroke: (x, y) => (bottom: 0.4pt + wash(colour, amount: 60%)), fill: (x, y) => if y == 0 { wash(colour) },
        ..children.map(row => row.children.map(cell => runs(cell.text))).flatten(),
      )))
    }
  }
}

// Shapes, so that no sign depends on a font or on colour alone.
#let spokes(count, outer, inner, size) = range(2 * count).map(index => {
  let (angle, radius) = (index * 180deg / count, size / 2 * if calc.even(index) { outer } else { inner })
  (size / 2 + radius * calc.sin(angle), size / 2 - radius * calc.cos(angle))
})

#let icon(name, size, colour) = box(width: size, height: size, {
  let at(..points) = points.pos().map(((x, y)) => (x * size, y * size))
  let gem = at((0.5, 0), (0.82, 0.3), (0.82, 0.7), (0.5, 1), (0.18, 0.7), (0.18, 0.3))
  set place(top + left)
  let put(shape, x: 0, y: 0) = place(top + left, dx: x * size, dy: y * size, shape)
  if name == "crystal" {
    put(polygon(fill: wash(colour, amount: 62%), stroke: 0.7pt + colour, ..gem))
    put(polygon(fill: colour, ..at((0.5, 0), (0.82, 0.3), (0.82, 0.7), (0.5, 1), (0.58, 0.66), (0.58, 0.34))))
  } else if name == "socket" { put(polygon(stroke: (paint: colour, thickness: 0.7pt, dash: "dashed"), ..gem)) }
  else if name == "star" { put(polygon(fill: colour, ..spokes(4, 1, 0.32, size))) }
  else if name == "sun" {
    put(polygon(fill: colour, ..spokes(12, 1, 0.66, size)))
    put(circle(radius: 0.27 * size, fill: colour, stroke: 0.04 * size + white), x: 0.23, y: 0.23)
  } else if name == "moon" {
    let (a, b, c, d, e, f) = at((0.72, 0.06), (-0.1, -0.08), (-0.1, 1.08), (0.72, 0.94), (0.25, 0.8), (0.25, 0.2))
    put(curve(fill: colour, curve.move(a), curve.cubic(b, c, d), curve.cubic(e, f, a)), x: 0.08)
  } else if name == "ring" { put(circle(radius: 0.4 * size, stroke: 0.14 * size + colour), x: 0.1, y: 0.1) }
  else if name == "arrow" { put(polygon(fill: colour, ..at((0.5, 0), (0.85, 1), (0.5, 0.75), (0.15, 1)))) }
  else if name == "lock" {
    put(rect(width: 0.44 * size, height: 0.6 * size, radius: 0.22 * size, stroke: 0.1 * size + colour), x: 0.28, y: 0.08)
    put(rect(width: 0.76 * size, height: 0.54 * size, radius: 0.08 * size, fill: colour), x: 0.12, y: 0.44)
  }
})
