"""Two players tap at once, at random, through the pages' own buttons, in every rule system."""

import os
from random import Random

import pytest
from accessibility import serious_faults
from chromium import SIDEWAYS, SMALL, TELEVISION
from table_support import Server, client, quickly_drawn

from questwright.runtime import CHANCE, IllegalMoveError, Playthrough, load_playthrough
from support import ROOT, game_of

ROUNDS, SEEDS = (150, range(1, 4)) if os.environ.get("QUESTWRIGHT_THOROUGH") else (12, [3])

# Picks a button as a player would, fills in its form, and returns the move that it shows.
AIM = """luck => {
  const pick = (among) => among[Math.floor((luck = (luck * 9301 + 0.4973) % 1) * among.length)];
  document.querySelector("#moves .planning:not([open]) > summary")?.click();
  const isOpen = (one) => one.checkVisibility({ visibilityProperty: true }) && !one.disabled;
  const card = pick([...document.querySelectorAll("#moves [type=radio]")].filter(isOpen));
  card?.click();
  const button = pick([...document.querySelectorAll("#moves button, #board button")].filter(
    (one) => one.form?.dataset.action === "move" && isOpen(one) && !one.matches("[data-settling]")));
  if (!button) return (window.aim = null);
  for (const field of button.form.querySelectorAll("[name=typed]")) field.value = "a guess";
  button.scrollIntoView({ block: "center" });
  const { x, y, width, height } = button.getBoundingClientRect();
  window.aim = [x + width / 2, y + height / 2];
  const data = new FormData(button.form, button);
  return [...data.getAll("word"), ...data.getAll("tail"), ...data.getAll("typed")].join(" ");
}"""

# Taps that spot, whatever stands there by then: now, or just after the other's move has come.
TAP = """isLate => {
  const tap = () => window.aim && document.elementFromPoint(...window.aim)
    ?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
  window.observer = new MutationObserver(() => {
    if (document.body.dataset.revision === revision) return;
    window.observer.disconnect();
    tap();
  });
  const revision = document.body.dataset.revision;
  if (isLate) window.observer.observe(document.body, { attributeFilter: ["data-revision"] });
  else tap();
}"""

# The page forgets where its buttons stood, as it does by itself after a moment.
LET_A_MOMENT_PASS = """async () => (await import("/static/taps.js")).guardingTaps(true, () => {})"""

HAS_A_MOVE_IN_VIEW = """() => [...document.querySelectorAll(
  ":is(.acting, #board) :is(button:enabled, input:enabled), .acting :is(summary, label)")].some((one) => {
  const { x, y, width, height } = one.getBoundingClientRect();
  return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""

OVERFLOW = """selector => [...document.querySelectorAll(selector)]
  .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.id || one.tagName)"""

GAMES = {
    "missions": ("tutorial", 2),
    "house rules": ("two_lights", 2),
    "clocks": ("stopped_town", 2),
    "scenes": ("glass_orchard", 2),
    "gamebooks": ("night_post", 1),
    "races": ("long_year", 2),
}


def settle(pages, table):
    """Until every request is answered, and every page shows the same. A warning is agreed to."""
    for page in pages:
        page.wait_for_selector("body:not([aria-busy=true])")
        if page.is_visible("#question"):
            page.click("#question [value=yes]")
            page.wait_for_selector("#question", state="hidden")
            page.evaluate("new Promise(requestAnimationFrame)")
            page.wait_for_selector("body:not([aria-busy=true])")
    revision = table.catch_up().revision
    for page in pages:
        page.wait_for_selector(f'body[data-revision="{revision}"]')
    if (
        any(page.is_visible("#question") or page.is_visible("[aria-busy=true]") for page in pages)
        or revision != table.catch_up().revision
    ):
        settle(pages, table)


def meant(state, shown):
    for text in filter(None, shown):
        try:
            yield str(state.read(text))
        except IllegalMoveError:
            continue


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", GAMES)
def test_the_move_made_is_the_one_shown_and_whoever_is_awaited_has_one_in_view(system, visit, tmp_path, seed):
    name, players = GAMES[system]
    game, rng = game_of(path := ROOT / "missions" / name), Random(seed)
    with (
        Server(quickly_drawn(path, tmp_path), tmp_path, "--players", players, "--seed", seed) as server,
        client(server.table) as table,
    ):
        links = server.seats.items()
        pages = {
            seat: visit(link, size) for (seat, link), size in zip(links, (SMALL, SIDEWAYS), strict=False)
        }
        television = visit(server.table, TELEVISION)
        followed = Playthrough(load_playthrough(game, tmp_path / "game.json").state)
        known = at_first = len(load_playthrough(game, tmp_path / "game.json").moves())
        for round_number in range(ROUNDS):
            awaited = {move.seat for move in followed.state.moves()}
            assert [seat for seat in awaited if not pages[seat].evaluate(HAS_A_MOVE_IN_VIEW)] == []
            if round_number in (0, ROUNDS - 1) or not awaited:
                for page in (*pages.values(), television):
                    assert serious_faults(page) == []
            if not awaited:
                break
            order = rng.sample(list(pages.values()), len(pages))
            for page in order:
                page.evaluate(LET_A_MOMENT_PASS)
            assert not any(page.locator("[data-settling]").count() for page in order)
            shown = [page.evaluate(AIM, rng.random()) for page in order]
            first, *others = sorted(order, key=lambda page: not shown[order.index(page)])
            for page in others:
                page.evaluate(TAP, rng.random() < 0.6)
            first.evaluate(TAP, False)
            settle(order, table)
            moves = load_playthrough(game, tmp_path / "game.json").moves()
            for move in (one for one in moves[known:] if not one.startswith(CHANCE)):
                assert move in meant(followed.state, shown)
                followed.play(move)
            known = len(moves)
            for page in order:
                page.evaluate("window.observer?.disconnect()")
                assert page.evaluate(OVERFLOW, "body, body > :is(header, main, footer), #moves") == []
            assert television.evaluate("board.getBoundingClientRect().bottom <= innerHeight")
        assert known - at_first >= min(ROUNDS, round_number) // 2
