// Type, colours and blocks of text. Every string comes from data.json, and is only ever shown.

#import "direction.typ": *

#let data = json("data.json")
#let theme = json("theme.json")

// The pages of rules and the book stay white, whatever the cards are on.
#let printed-on = if "chapters" in data { "pages" } else { "cards" }
#let tones = theme.tones.at(printed-on)
#let parsed(codes) = codes.pairs().map(((name, code)) => (name, rgb(code))).to-dict()
#let colours = parsed(tones.colours)  // readable on the paper
#let fills = parsed(tones.fills)  // as the theme has them, for where no text stands
#let (paper, ink) = (fills.paper, colours.ink)
#let wash(colour, amount: 91%) = color.mix((colour, 100% - amount), (paper, amount), space: rgb)
#let deepened(colour) = color.mix((colour, 85%), (rgb(tones.deepest), 15%), space: rgb)

// A picture of the theme's. A drawing takes on the colour of its card.
#let themed-picture(file, colour, ..options) = image(
  if file.ends-with(".svg") { bytes(read(file).replace("currentColor", colour.to-hex())) } else { file }, ..options,
)

// `[name]` in any text. A caption has it in capitals.
#let icon-mark = regex("(?i)\[(" + theme.icons.keys().join("|", default: "") + ")\]")
#let themed-icon(mark, size) = {
  let name = lower(mark.trim(regex("[\[\]]")))
  let plate = theme.plates.at(printed-on).at(name, default: none)
  let (ground, side) = if plate == none { ((:), size) } else { ((fill: rgb(plate), radius: 20%, inset: 0.08 * size), 0.84 * size) }
  box(width: size, height: size, ..ground, themed-picture(theme.icons.at(name), ink, width: side, height: side, fit: "contain", alt: name))
}

// Typst would let a word run off the card, so one this long may break anywhere if no line can hold it.
// Scripts without spaces break by themselves.
#let long-word = regex("[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}" + if theme.icons.len() > 0 { "\[\]" } + "]{21,}")

// Unless it is told the language, Typst takes half of a wide ？ or ！ for blank, and sets the next mark over it.
#let wide-marks = regex("[、。〈-】〔-〛（），．：；]*[？！][、。〈-】〔-〛（），．：；？！]*")

// The machine's fonts are never used, so a PDF looks the same everywhere.
// Pages, sheets and drawings run from the left in every language; only texts have a direction of their own.
#let house-style(body) = {
  set text(font: theme.fonts.text, fill: ink, lang: data.language, dir: ltr)
  set par(leading: 0.52em, spacing: 0.7em)
  set block(spacing: 0.7em)
  show wide-marks: set text(lang: if data.language == "zh" { "zh" } else { "ja" })
  show long-word: word => box(word.text.clusters().join(box()))
  // It reaches beyond its box, so that it does not push lines apart.
  if theme.icons.len() == 0 { body } else {
    show icon-mark: mark => box(width: 1.05em, height: 0.6em, place(horizon + center, themed-icon(mark.text, 1em)))
    body
  }
}

#let titled(body) = text(font: theme.fonts.titles, weight: theme.fonts.title_weight, body)
#let title-of(words, size, leading, ..style) = directed(words, par(leading: leading, text(size: size, ..style, titled(words))))

#let runs(text-runs) = for (words, style) in text-runs {
  if style == "" { words }
  else if style == "bold" { text(weight: "bold", words) }
  else if style == "italic" { text(style: "italic", words) }
  else if style == "bold italic" { text(weight: "bold", style: "italic", words) }
  else if style == "name" { text(weight: theme.fonts.name_weight, words.replace(regex(" (\d+)$"), m => "\u{a0}" + m.captures.at(0))) }
  else if style == "blank" { text(style: "italic", fill: colours.blue, words) }
  else { box(fill: wash(colours.amber, amount: 84%), radius: 0.2em, inset: (x: 0.2em), outset: (y: 0.22em), text(weight: "bold", dir: ltr, words)) }
}

// Runs that stand within a line of that direction.
#let runs-within(direction, text-runs, is-prose: false) = runs(isolated-runs(direction, text-runs, is-prose: is-prose))
#let rules-direction = direction-of(data.words.printing)
#let line-of(text-runs) = {
  let direction = direction-of-rule(text-runs, rules-direction)
  directed(spelt(text-runs), direction: direction, runs-within(direction, text-runs))
}

// Letters that join must not be spaced out, and need more room.
#let caption(words, colour) = {
  let is-cased = hanging-letter not in words
  directed(words, text(
    size: if is-cased { 0.72em } else { 0.85em }, tracking: if is-cased { 0.07em } else { 0em },
    font: theme.fonts.titles, weight: "semibold", fill: colour, upper(words),
  ))
}

#let is-short(children) = children.all(child => child.look == "do")
#let run-on(direction, children) = children.map(child => {
  let own = direction-of-rule(child.text, rules-direction)
  if own == direction { runs-within(own, child.text) } else { isolate(own) + runs-within(own, child.text) + end-of-isolate }
}).join(" ")

// Roughly, in characters. A box that might be taller than a page must be able to break.
#let weight(one) = 40 + one.text.map(run => run.first().len()).sum(default: 0) + one.children.map(weight).sum(default: 0)

#let bulleted(bullet, body) = block(grid(columns: (0.95em, 1fr), bullet, body))
#let pointer(colour, direction) = {
  let (base, tip) = if direction == ltr { (0em, 0.45em) } else { (0.45em, 0em) }
  move(dy: 0.08em, polygon(fill: colour, (base, 0em), (tip, 0.27em), (base, 0.54em)))
}
#let tick-box(colour) = move(dy: 0.05em, circle(radius: 0.28em, stroke: 0.6pt + colour))

// Numbers over their names. As many stand side by side as leave room for the longest word, in even rows.
#let scores(cells, colour) = block(layout(room => {
  let (gutter, inset) = (0.4em.to-absolute(), 0.2em.to-absolute())
  let label(cell) = spelt(cell.children.first().text)
  let sign(cell) = if theme.icons.len() > 0 { label(cell).find(icon-mark) }
  let name(cell) = if sign(cell) == none { label(cell) } else { label(cell).replace(sign(cell), "").trim() }
  let number(cell) = text(size: 1.9em, dir: ltr, titled({
    if sign(cell) != none { text(size: 0.75em, sign(cell) + "\u{a0}") }
    runs(cell.text)
  }))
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
    let direction = if look == "prose" { direction-of-runs(one.text) } else if one.text == () { rules-direction } else {
      direction-of-rule(one.text, rules-direction)
    }
    let words = runs-within(direction, one.text, is-prose: look == "prose")
    if hanging-letter in spelt(one.text) { words = text(..hanging, words) }
    let near = if direction == ltr { "left" } else { "right" }
    step = if look == "step" { step + 1 } else { 0 }
    set text(dir: direction)
    if look == "prose" { block(width: 100%, words) }
    else if look == "note" { block(width: 100%, text(size: 0.92em, words)) }
    else if look == "heading" { block(width: 100%, sticky: true, above: 1.15em, text(size: 1.15em, fill: colour, titled(words))) }
    else if look == "step" { block(grid(columns: (1.3em, 1fr), text(weight: "bold", fill: colour, str(step)), words)) }
    else if look == "do" { bulleted(pointer(colour, direction), words) }
    else if look in ("when", "option") {
      let bullet = if look == "option" { tick-box(colour) } else { pointer(colour, direction) }
      let head = text(fill: deepened(colour), words)
      let arrow = if direction == ltr { " →\u{a0}" } else { " ←\u{a0}" }
      if is-short(children) { bulleted(bullet, head + (if look == "option" and children != () { arrow } else { " " }) + run-on(direction, children)) } else {
        block(sticky: true, below: 0.55em, bulleted(bullet, head))
        pad(..((near): 0.2em), block(width: 100%, stroke: ((near): 0.6pt + wash(colour, amount: 55%)), inset: ((near): 0.7em, y: 0.1em), blocks(children, colour)))
      }
    }
    else if look in ("box", "fight") {
      let colour = if look == "fight" { colours.red } else { colour }
      block(width: 100%, stroke: 0.6pt + colour, radius: 0.3em, clip: true, breakable: weight(one) > 900, {
        block(width: 100%, fill: wash(colour, amount: 86%), inset: (x: 0.45em, y: 0.42em), spacing: 0pt, sticky: true, words)
        if children != () {
          block(width: 100%, inset: (x: 0.45em, y: 0.5em), spacing: 0pt, { set block(spacing: 0.55em); blocks(children, colour) })
        }
      })
    }
    else if look == "row" {
      let body = if is-short(children) { run-on(direction, children) } else { blocks(children, colour) }
      let head = text(size: 0.9em, weight: "bold", fill: colour, words)
      if is-short(children) { block(width: 100%, par(hanging-indent: 0.9em, head + h(0.5em) + body)) } else {
        block(width: 100%, sticky: true, head)
        pad(..((near): 0.9em), body)
      }
    }
    else if look == "scores" { scores(children, colour) }
    else if look == "blanks" {
      grid(columns: (1fr,) * 3, gutter: 4mm, ..children.map(cell => block(
        width: 100%, stroke: 0.6pt + colour, radius: 0.3em, inset: 0.6em, breakable: false,
        stack(spacing: 0.5em, text(weight: "bold", fill: colour, runs(cell.text)), text(size: 0.8em, run-on(direction, cell.children)), v(18mm)),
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
        ..children.map(row => row.children.map(cell => line-of(cell.text))).flatten(),
      )))
    }
  }
}

// Shapes, so that no sign depends on a font or on colour alone.
#let spokes(count, outer, inner, size) = range(2 * count).map(index => {
  let (angle, radius) = (index * 180deg / count, size / 2 * if calc.even(index) { outer } else { inner })
  (size / 2 + radius * calc.sin(angle), size / 2 - radius * calc.cos(angle))
})

#let icon(name, size, colour) = if name.starts-with("[") { themed-icon(name, size) } else { box(width: size, height: size, {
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
    put(circle(radius: 0.27 * size, fill: colour, stroke: 0.04 * size + paper), x: 0.23, y: 0.23)
  } else if name == "moon" {
    let (a, b, c, d, e, f) = at((0.72, 0.06), (-0.1, -0.08), (-0.1, 1.08), (0.72, 0.94), (0.25, 0.8), (0.25, 0.2))
    put(curve(fill: colour, curve.move(a), curve.cubic(b, c, d), curve.cubic(e, f, a)), x: 0.08)
  } else if name == "ring" { put(circle(radius: 0.4 * size, stroke: 0.14 * size + colour), x: 0.1, y: 0.1) }
  else if name == "arrow" { put(polygon(fill: colour, ..at((0.5, 0), (0.85, 1), (0.5, 0.75), (0.15, 1)))) }
  else if name == "lock" {
    put(rect(width: 0.44 * size, height: 0.6 * size, radius: 0.22 * size, stroke: 0.1 * size + colour), x: 0.28, y: 0.08)
    put(rect(width: 0.76 * size, height: 0.54 * size, radius: 0.08 * size, fill: colour), x: 0.12, y: 0.44)
  }
}) }
