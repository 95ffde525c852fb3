// Which way a text runs. Typst goes by the document's language, but one card can hold several.

#let leftward-letter = regex("[[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}]&&\p{L}]")
#let letter = regex("\p{L}")
#let icon-name = regex("\[\w+\]")
#let signed-number = regex("(^|[\s(])([+−-]\d+)")

// Arabic has no capitals to measure a line by, and much of it hangs below the baseline.
#let hanging-letter = regex("[\p{Arabic}&&\p{L}]")
#let hanging = (top-edge: 0.72em, bottom-edge: -0.24em)

#let spelt(text-runs) = text-runs.map(run => run.first()).sum(default: "")
#let runs-in(blocks) = blocks.map(one => one.text + runs-in(one.children)).sum(default: ())
#let side-of(direction) = if direction == ltr { left } else { right }

// That of most of its letters, since a sentence may well begin with a foreign name.
#let direction-of(words) = if leftward-letter not in words { ltr } else {
  let words = words.replace(icon-name, "")
  if 2 * words.matches(leftward-letter).len() >= words.matches(letter).len() { rtl } else { ltr }
}

// The names in a sentence have no say, unless there is nothing else.
#let is-inserted(run) = run.last() in ("name", "blank", "passage")
#let direction-of-runs(text-runs) = {
  let own = spelt(text-runs.filter(run => not is-inserted(run)))
  direction-of(if letter in own { own } else { spelt(text-runs) })
}

// A rule is a sentence of the rules' language, however long the label that a writer has put into it.
#let direction-of-rule(text-runs, of-the-rules) = {
  let is-theirs(run) = not is-inserted(run) and letter in run.first() and direction-of(run.first()) == of-the-rules
  if text-runs.any(is-theirs) { of-the-rules } else { direction-of-runs(text-runs) }
}

#let directed(words, body, direction: auto) = text(
  dir: if direction == auto { direction-of(words) } else { direction }, ..if hanging-letter in words { hanging }, body,
)

// Unicode's isolates keep a stretch in its own order, and out of that of the line around it.
#let isolate(direction) = if direction == ltr { "\u{2066}" } else { "\u{2067}" }
#let end-of-isolate = "\u{2069}"
#let isolated(within, words) = {
  let own = direction-of(words)
  if own == within or letter not in words { words } else { isolate(own) + words + end-of-isolate }
}

// Neighbours that run against the line share one isolate. In prose, plain text is left to Unicode's own rules.
#let isolated-runs(within, text-runs, is-prose: false) = {
  if within == ltr and leftward-letter not in spelt(text-runs) { return text-runs }
  let (against, is-open, marked) = (if within == ltr { rtl } else { ltr }, false, ())
  for (words, style) in text-runs {
    let is-against = if letter in words { direction-of(words) == against and not (is-prose and style == "") } else {
      is-open and words.trim() == ""
    }
    if is-against != is-open { marked.push((if is-open { end-of-isolate } else { isolate(against) }, "")) }
    is-open = is-against
    if (if is-open { against } else { within }) == rtl {
      words = words.replace(signed-number, found => found.captures.join(isolate(ltr)) + end-of-isolate)
    }
    marked.push((words, style))
  }
  marked + if is-open { ((end-of-isolate, ""),) }
}
