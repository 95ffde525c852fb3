// What runs over pages: the chapters, and the passages of the book.

#import "text.typ": *

#let accent = colours.accent
#let headline(words) = directed(words, heading(words))

#let page-style(body) = {
  set text(size: 10.5pt)
  show heading: it => block(width: 100%, above: 1.6em, below: 0.9em, sticky: true, text(size: 21pt, fill: accent, titled(it.body)))
  body
}

#let chapter-text(chapter) = {
  if chapter.picture != "" { block(image(chapter.picture, width: 100%, height: 55mm, fit: "contain")) }
  if chapter.columns == 1 { blocks(chapter.blocks, accent) } else {
    set text(dir: direction-of-runs(runs-in(chapter.blocks)))
    columns(chapter.columns, gutter: 7mm, blocks(chapter.blocks, accent))
  }
}

#let passages(shown) = {
  // The columns and the numbers follow the story, whatever language its instructions are in.
  let story = shown.map(one => one.at(1).filter(part => part.look == "prose")).join(default: ())
  set text(size: 10pt, dir: direction-of-runs(runs-in(story.slice(0, calc.min(50, story.len())))))
  for (number, passage, picture) in shown {
    let entry = if data.is_a_gamebook {
      block(sticky: true, width: 100%, align(center, text(size: 14pt, fill: accent, titled(str(number)))))
      if picture != "" { block(image(picture, width: 100%, height: 40mm, fit: "contain")) }
      blocks(passage, accent)
    } else {
      grid(columns: (3.1em, 1fr), box(text(weight: "bold", dir: ltr, fill: accent, "§" + str(number))), blocks(passage, accent))
    }
    // Nobody should miss an instruction at the top of the next column.
    block(
      width: 100%, above: 1.1em, stroke: (top: 0.4pt + wash(accent, amount: 50%)), inset: (top: 0.7em),
      breakable: passage.map(weight).sum(default: 0) > (if data.is_a_gamebook { 1900 } else { 1100 }), entry,
    )
  }
}
