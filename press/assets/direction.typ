// Which way a text runs. Typst goes by the document's language, but one card can hold several.

#let leftward-letter = regex("[[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}]&&\p{L}]")
#let letter = regex("\p{L}")
#let icon-name = regex("\[\w+\]")
#let signed-number = regex("(^|[\s(])([+−-]\d+)")

// These reach further above and below the line than Latin letters do.
#let tall-letter = regex("[[\p{Arabic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Devanagari}]&&\p{L}]")
#let tall-leading = 0.75em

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

#let directed(words, body, direction: auto) = {
  set par(leading: tall-leading) if tall-letter in words
  text(dir: if direction == auto { direction-of(words) } else { direction }, body)
}

// Unicode's isolates keep a stretch in its own order, and out of that of the line around it.
#let isolate(direction) = if direction == ltr { "\u{2066}" } else { "\u{2067}" }
#let end-of-isolate = "\u{2069}"
#let isolated(within, words) = {
  let own = direction-of(words)
  if own == within or letter not in words { words } else { isolate(own) + words + end-of-isolate }
}

#let isolated-runs(within, text-runs) = {
  if within == ltr and leftward-letter not in spelt(text-runs) { return text-runs }
  let own = direction-of-runs(text-runs)
  let inner = text-runs.map(run => {
    let (words, style) = run
    if own == rtl { words = words.replace(signed-number, found => found.captures.join(isolate(ltr)) + end-of-isolate) }
    (if style != "" { isolated(own, words) } else { words }, style)
  })
  if own == within { inner } else { ((isolate(own), ""), ..inner, (end-of-isolate, "")) }
}
