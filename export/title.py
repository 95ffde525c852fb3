"""The title page. It is made beforehand, so that it shows before Python has started."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..runtime import Event, Game, Playthrough, SetupError, State
from ..runtime.kernel.things import Playable, Thing
from ..table.pages import Pages

_SEEDS = range(8)  # by which text that luck has a part in is told from the prologue


class Offer(NamedTuple):
    """Something to play, and by how many."""

    playable: Playable
    counts: list[int]
    prologue: list[Event]
    cast: list[Thing]


def offers(game: Game) -> list[Offer]:
    """Raises what starting a game raises, if none can be started."""
    found = [
        offer
        for playable in game.main_playables() or game.playables.values()
        for offer in _offer(game, playable)
    ]
    if not found:
        game.start(name=next(iter(game.playables), None))
    return found


def title_page(pages: Pages, languages: dict[str, str], has_bots: bool) -> str:
    """`languages` has the name of each in its own words."""
    game = pages.table.game
    return pages.render(
        "questwright.export:templates/title",
        title=pages.table.title,
        authors=game.bundle.get("authors", ()),
        offers=offers(game),
        language=game.bundle.get("language", "en"),
        languages=languages,
        has_bots=has_bots,
    )


def _offer(game: Game, playable: Playable) -> Iterator[Offer]:
    starts: dict[int, list[State]] = {}
    for count in playable.player_counts:
        with suppress(SetupError):
            starts[count] = [game.start(players=count, seed=seed, name=playable.name) for seed in _SEEDS]
    if starts:
        states = [state for some in starts.values() for state in some]
        things = game.content.things
        kinds = {things[seat].kind for seat in states[0].seats if seat in things}
        cast = [one for one in things.values() if one.kind in kinds]
        with suppress(SetupError):  # the prologue must not introduce someone who may be left out
            last_ones = [one.name for one in cast][-len(states[0].seats) :]
            states.append(game.start(last_ones, name=playable.name))
        yield Offer(playable, list(starts), _prologue(states), cast if len(cast) > 1 else [])


def _prologue(starts: list[State]) -> list[Event]:
    """The story that every game of it opens with, for everyone."""
    stories = [
        [one for one in Playthrough(start).events() if one.seat is None and one.kind in ("heading", "prose")]
        for start in starts
    ]
    prologue = []
    for first, *others in zip(*stories, strict=False):
        if any(other != first for other in others):
            break
        prologue.append(first)
    while prologue and prologue[-1].kind == "heading" and not prologue[-1].picture:
        prologue.pop()
    return prologue
