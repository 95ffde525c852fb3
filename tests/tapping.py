"""Someone who plays a seat's page by its buttons, in any browser, and reads none of its words."""

import time
from random import Random

from browsers import comes_true

from questwright.runtime import load_playthrough

_MOST_TRIES = 12
_SECONDS_TO_SEND = 0.75  # what a question held back, once it is agreed to
_MOVES = ":is(#moves, #board) [data-action=move]:not([data-confirm])"

NOTE_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
}"""

# A page ignores what looks like a double click.
_PUT_THE_CLOCK_ON = """() => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 1000;
}"""

# Brings one of the controls into view. It says where that is, and what its form would then send.
_AIM = """([form, selector, luck]) => {
  const face = (one) => (one.matches("input") && one.labels[0]) || one;
  const isReady = (one) => one.form?.matches(form) && !one.matches(":disabled, [aria-disabled=true]")
    && (one.type === "radio" || (one.type === "submit" && one.form.checkValidity()));
  const controls = [...document.querySelectorAll(selector)]
    .filter((one) => (!form || isReady(one)) && face(one).checkVisibility());
  const first = Math.floor(luck * controls.length);
  for (const one of [...controls.slice(first), ...controls.slice(0, first)]) {
    face(one).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const { x, y, width, height } = face(one).getBoundingClientRect();
    const at = [x + width / 2, y + height / 2];
    if (!face(one).contains(document.elementFromPoint(...at))) continue;
    const fields = new FormData(one.form, one.type === "submit" ? one : null);
    return { at, sends: [...fields.getAll("word"), ...fields.getAll("tail")].join(" ") };
  }
  return null;
}"""


def revision_of(tab):
    return tab.run("() => document.body.dataset.revision ?? null")


def shows(tab, revision):
    assert comes_true(lambda: revision_of(tab) == revision), f"the page stays at {revision_of(tab)}"


class Tapper:
    def __init__(self, tab, game, save):
        self.tab, self._game, self._save, self._rng = tab, game, save, Random(0)
        assert comes_true(lambda: revision_of(tab)), "the page shows no game"

    @property
    def playthrough(self):
        return load_playthrough(self._game, self._save)

    def tap(self):
        """Chooses where a form asks for that, and presses a button. It gives what that should send."""
        self.tab.run(_PUT_THE_CLOCK_ON)
        assert comes_true(lambda: self.tab.run("() => !document.querySelector('[data-settling]')"))
        self._press(_MOVES, "[type=radio]")
        if (sends := self._press(_MOVES, "button")) is None:
            self._press(None, "#moves details:not([open]) > summary")  # there may be one for the next tap
        return sends

    def move(self):
        """Taps until the table has changed. The move in the save must be one that was tapped."""
        before, revision, tapped = len(self.playthrough.moves()), revision_of(self.tab), []
        for _ in range(_MOST_TRIES):
            tapped.append(self.tap())
            self._await_the_reply()
            if self._press("dialog[open] form", "[value=yes]") is not None:
                time.sleep(_SECONDS_TO_SEND)
                self._await_the_reply()
            if revision_of(self.tab) != revision:
                made = self.playthrough.moves()[before]
                assert set(made.split()) in [set(one.split()) for one in tapped if one]
                return made
        raise AssertionError(f"no tap made a move: {tapped}")

    def _press(self, form, selector):
        if aim := self.tab.run(_AIM, [form, selector, self._rng.random()]):
            self.tab.click(*aim["at"])
        return aim and aim["sends"]

    def _await_the_reply(self):
        assert comes_true(lambda: self.tab.run("() => document.body.ariaBusy !== 'true'"))
