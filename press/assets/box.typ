// The PDF: rules, sheets to cut out, and the book. Each part starts on the front of a leaf.

#import "pages.typ": *
#show: house-style

#let words = data.words

#set document(title: data.title, author: data.authors, date: none)
#show: page-style
#set page(paper: data.paper, margin: (x: 17mm, y: 17mm), footer: context align(center, text(size: 8pt, dir: ltr, fill: colours.grey, {
  let printing = if data.printing > 1 { " · " + isolated(ltr, words.at("printing number")) + " " + str(data.printing) }
  isolated(ltr, data.title) + printing + " · " + str(here().page())
})))
#let paragraph(words, ..style) = directed(words, block(width: 100%, text(..style, words)))
#let new-leaf = pagebreak(weak: true, to: "odd")

#let making = block(width: 100%, fill: wash(accent, amount: 94%), radius: 2mm, inset: 3.5mm, breakable: false, text(size: 9pt, dir: direction-of(words.printing), {
  block(text(weight: "bold", fill: accent, words.making + ". ") + words.printing)
  block(data.stacks.map(((title, count)) => box(isolated(direction-of(words.printing), title) + " " + text(weight: "bold", str(count)))).join(" · "))
  block(box(line(length: 50mm, stroke: 0.8pt), baseline: -0.25em) + h(0.8em) + words.ruler)
}))

#for (index, chapter) in data.chapters.enumerate() {
  if chapter.on_a_new_page { pagebreak(weak: true) }
  headline(chapter.title)
  if index == 0 {
    if data.authors != "" { block(below: 1.2em, paragraph(data.authors, style: "italic")) }
    if data.stacks != () { place(bottom, float: true, making) }
  }
  chapter-text(chapter)
}
#if data.chapters == () { headline(data.title); making }

#if data.cutouts != () or data.passages != () or data.grid != () { new-leaf }
#for (file, pages) in data.cutouts {
  for number in range(1, pages + 1) { page(margin: 0pt, footer: none, image(file, page: number)) }
}

// The grid is the book's cover, so that no passage lies open.
#if data.passages != () or data.grid != () {
  if not data.is_a_gamebook { headline(words.book); paragraph(words.at("book note")) }
  if data.grid != () {
    block(above: 1.4em, titled(paragraph(words.grid, size: 13pt, fill: accent)))
    let (heads, ..rows) = data.grid
    let has-syllables = regex("[\p{Hiragana}\p{Katakana}\p{Hangul}]") in heads.join()
    paragraph(words.at("grid note") + if has-syllables { " " + words.syllables }, size: 9.5pt)
    let characters = heads.len() - 2
    for band in range(1, characters + 1).chunks(calc.ceil(characters / calc.ceil(characters / 42))) {
      let strong-cell(body) = text(weight: "bold", body)
      text(size: 7pt, table(
        columns: (7mm, ..(1fr,) * band.len(), 8mm), align: center + horizon, inset: (x: 0pt, y: 0.85mm),
        stroke: (x, y) => if calc.rem(x, 3) == 0 { (right: 0.3pt + colours.white) },
        fill: (x, y) => if y == 0 or x == 0 { wash(accent, amount: 80%) } else if calc.even(y) { wash(accent) },
        table.header(strong-cell(words.row), ..band.map(x => text(size: 8pt, strong-cell(heads.at(x)))), strong-cell("§")),
        ..rows.map(row => (
          strong-cell(row.first()), ..band.map(x => row.at(x)), if row.last() != "" { strong-cell("§" + row.last()) },
        )).flatten(),
      ))
    }
  }
}
#if data.passages != () {
  pagebreak(weak: true)
  set page(columns: 2)
  passages(data.passages)
}
