"""Gather all that a game needs on paper."""

from collections import defaultdict

from ...runtime import Game
from ...runtime.kernel.phrasebook import Phrase, base_of
from ...runtime.kernel.text import unstyled
from ...runtime.kernel.things import STANDARD, Playable
from ...runtime.language import SYSTEMS
from ...runtime.scenes.scene import Scene
from . import common
from .dressing import dressed
from .gamebook.scribe import BookScribe
from .phrases import Phrases
from .pieces import Box, PrintError, Stack, plain
from .record import Record
from .scribe import OPEN, STORY, Scribe
from .spells import spells
from .tracks import tracks

MOST_PIECES = 5_000

# What `assets/box.typ` prints.
_PAGE_WORDS = {
    "making": Phrase("Making the game"),
    "printing": Phrase(
        "Print at actual size, on both sides, flipped on the long edge. Cut along the marks with the "
        "backs up, so that you see no secrets. Keep the other pages whole."
    ),
    "ruler": Phrase("This line is 50 mm long."),
    "book": Phrase("The book"),
    "book note": Phrase(
        "Read a passage only when you are sent to it, and cover its neighbours. Then go back to where"
        " you were."
    ),
    "grid": Phrase("The answer grid"),
    "grid note": Phrase(
        "Say your answer, and write it without spaces or accents. Start in the row that the riddle "
        "names. Look under your first letter or digit: the number there is your next row. Go on like "
        "this to the end of your answer. If the row that you have then reached has a § at its right, "
        "read that passage. Otherwise, or if one of your characters has no column, the answer is "
        "wrong."
    ),
    "syllables": Phrase("A kana with its marks is one character, and so is a Korean syllable."),
    "row": Phrase("Row"),
    "printing number": Phrase("Printing"),
}


def packed(game: Game, start: str | None = None, name: str = "", record: Record | None = None) -> Box:
    """Everything in the game, or one playable thing with what it needs. The name stands in for a title.

    It keeps to the numbers in the record, which must have followed the edits, and adds those that it gives.
    """
    main = [game.playable(start)] if start else game.main_playables()
    printed = record or Record()

    def written(draft: Scribe | None) -> tuple[Scribe, Box]:
        if any(isinstance(one, Scene) and one.is_a_section for one in main):
            scribe: Scribe = BookScribe(game, printed, draft)
        else:
            scribe = Scribe(game, Phrases(game.content.tr), printed, draft)
        return scribe, _packed(scribe, main, start, name)

    scribe, box = written(None)
    if not scribe.is_settled:
        scribe, box = written(scribe)
    if record:
        scribe.note(record)
    return box


def _packed(scribe: Scribe, main: list[Playable], start: str | None, name: str) -> Box:
    game, phrases = scribe.game, scribe.phrases
    language = base_of(game.bundle.get("language", "en"))
    own_title = scribe.names.title(main[0].name) if len(main) == 1 else name
    title = own_title if start else game.title or own_title
    authors = [plain(author) for author in game.bundle.get("authors", ())]
    box = Box(
        title,
        unstyled(phrases.listed(authors)) if authors else "",
        language,
        {key: phrases.text(one) for key, one in _PAGE_WORDS.items()},
    )

    chosen = list(main)
    for playable in chosen:
        chosen += [part for part in playable.parts() if part not in chosen]
    # In the order of the source, but for the one to begin with.
    chosen = [*main[:1], *(one for one in game.playables.values() if one in chosen or not start)]
    _pack_systems(scribe, [one for one in chosen if SYSTEMS[one.system].context], box)
    # Those that any other game can call for, as it can for a clock, come last.
    called = [one for one in game.playables.values() if one.name in scribe.names.mentioned]
    _pack_systems(scribe, [one for one in (*chosen, *called) if not SYSTEMS[one.system].context], box)
    _pack_common(scribe, chosen, box, everything=not start)

    box.stacks = _merged(box.stacks)
    box.passages = dict(sorted(scribe.book.passages.items()))
    story = [block for passage in box.passages.values() for block in passage.blocks]
    story += [block for stack in box.stacks for piece in stack.pieces for block in piece.front.blocks]
    box.grid = scribe.grid.rows("".join(unstyled(block.text) for block in story if block.look == "prose"))
    if not box.stacks and not box.is_a_gamebook:
        raise PrintError("There is nothing to print: the content has no mission, clock, scene, race or deck.")
    if (count := sum(piece.copies for stack in box.stacks for piece in stack.pieces)) > MOST_PIECES:
        raise PrintError(f"This would be {count:,} cards and tokens. At most {MOST_PIECES:,} can be printed.")
    return dressed(box, scribe.names.theme)


def _pack_systems(scribe: Scribe, playables: list[Playable], box: Box) -> None:
    systems = defaultdict(list)
    for playable in dict.fromkeys(playables):
        systems[playable.system].append(playable.name)
    for system, names in systems.items():
        SYSTEMS[system].load("printer")(scribe, names, box)


def _pack_common(scribe: Scribe, chosen: list[Playable], box: Box, *, everything: bool) -> None:
    names, systems = scribe.names, [SYSTEMS[playable.system] for playable in chosen]
    scope = STORY if any(system.has_secrets for system in systems) else OPEN
    if everything or any(system.has_spells for system in systems):
        box.stacks.append(spells(scribe, scope))
    if everything:
        names.mentioned |= {name for name in names.nodes if not name.startswith(STANDARD)}
    # One deck's cards may call for another deck.
    while decks := [one for one in names.declared["deck"] if one.name in names.mentioned - names.packed]:
        box.stacks += [common.deck(scribe, node, scope) for node in decks]
    box.stacks.append(
        common.dice(
            scribe, [one for one in names.declared["die"] if one.name in names.mentioned - names.packed]
        )
    )
    counters = [one for one in names.declared["counter"] if one.name in names.mentioned - names.packed]
    players = max((playable.player_counts[-1] for playable in chosen), default=4)
    box.stacks += [
        *tracks(scribe, counters, players),
        *[common.markers(scribe)] * (not box.is_a_gamebook),
    ]


def _merged(stacks: list[Stack]) -> list[Stack]:
    """Those of one title become one, and the empty ones go."""
    merged: dict[object, Stack] = {}
    for stack in stacks:
        merged.setdefault((stack.title, stack.sizes), stack._replace(pieces=[])).pieces.extend(stack.pieces)
    return [stack for stack in merged.values() if stack.pieces]
