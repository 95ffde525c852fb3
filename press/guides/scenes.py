"""What a screen tells of scenes and gamebooks."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cached_property

from ...analysis.characters import chance_to_pass, odds_of
from ...runtime import Game, State, View
from ...runtime.kernel.things import STANDARD
from ...runtime.scenes.board import Board, DeckState
from ...runtime.scenes.ruleset import rules_of
from ...runtime.scenes.script import current_scene
from ...runtime.scenes.talents import Held, Talent
from ..cards.gamebook import front as book
from ..cards.phrases import Gap, Paragraph
from ..cards.pieces import Blocks, PrintError
from ..cards.rulebook import scenes as rulebook
from ..cards.scenes import dark_half, standing_rules
from ..cards.scribe import Scribe
from .guide import Guide, Hint


class SceneGuide(Guide):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._written: dict[Hashable, Blocks] = {}

    def aim(self, state: State) -> Blocks:
        return self.page(state, *(book.AIM if current_scene(state).is_a_section else rulebook.AIM))

    def rules(self, state: State) -> Blocks:
        shared = current_scene(state).shared
        if not shared.book:
            page = [*(rulebook.RULES if shared.has_decks else rulebook.WITHOUT_DECKS), book.THINGS]
        else:
            decks = [*rulebook.ACTIONS, *rulebook.OF_THE_DECKS] if shared.has_decks else []
            page = [*book.RULES, rulebook.VOLUNTEERS, rulebook.FREE_PLAY, *decks]
        return self.page(state, *(one for one in page if one not in (*self._idle, *book.AIM, *rulebook.AIM)))

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        board, verbs = view.board, {choice.move.verb for choice in view.choices}
        assert isinstance(board, Board)
        own = [sheet for sheet in board.sheets if sheet.character.name == view.seat]
        discards = [card for sheet in own for deck in sheet.decks for card in deck.discards]
        action = board.action
        topics = {
            "deeds": (rulebook.DEEDS, "accept" in verbs),
            "averting": (rulebook.AVERTING, "endure" in verbs),
            "decks": (rulebook.THE_DECKS, "draw" in verbs),
            "drawing": (rulebook.DRAWING, "draw" in verbs),
            "talents": (rulebook.TALENTS, {"draw", "play"} <= verbs),
            "halves": (rulebook.HALVES, {"draw", "play"} <= verbs),
            "volunteers": (rulebook.VOLUNTEERS, "volunteer" in verbs),
            "free play": (rulebook.FREE_PLAY, "next" in verbs),
            "results": (rulebook.RESULTS, discards or (action and (action.hand or action.result))),
            "corners": (rulebook.CORNERS, action and action.corner_uses),
            "harm": (
                rulebook.HARM,
                "endure" in verbs or any(harm.cards for one in own for harm in one.harms),
            ),
            "at once": (rulebook.AT_ONCE, any(not card.result for card in discards)),
            "uses": (rulebook.USES, {"draw", "use"} <= verbs),
            "things": (book.THINGS, {"pick", "use"} <= verbs),
        }
        for topic, (paragraph, is_met) in topics.items():
            if is_met and (blocks := self.page(state, paragraph._replace(look="prose"))):
                yield Hint(topic, blocks)

    def gaps(self, state: State) -> dict[str, Gap]:
        return rulebook.gaps(self.phrases, rules_of(state.content))

    def effects(self, word: str) -> Blocks:
        """What a card or a character does by itself, besides its prose."""
        return self._worded(standing_rules, word)

    def when_played(self, word: str) -> Blocks:
        """Of a talent or a deed."""
        return self._worded(dark_half, word)

    def chance(self, deck: DeckState, draws: int = 1) -> str:
        """To pass, by the deck alone."""
        return f"{float(chance_to_pass(odds_of(deck, draws))):.0%}"

    def _worded(self, write: Callable[[Scribe, str], Blocks], word: str) -> Blocks:
        """What cannot be printed can still be played, by its prose alone."""
        if (write, word) not in self._written:
            name = word if word in self.game.declared else STANDARD + word
            self._written[write, word] = ()
            with suppress(PrintError), self.scribe.writing(name, None):
                self._written[write, word] = _untold(write(self.scribe, name))
        return self._written[write, word]

    @cached_property
    def _idle(self) -> set[Paragraph]:
        """The rules for what this game does not have."""
        content = self.game.content
        held, faces = content.every(Held), list(rules_of(content).faces.values())
        written = {line.word.key for node in self.game.declared.values() for line in node.walk()}
        applies = {
            rulebook.VOLUNTEERS: "one character" in written,
            rulebook.FREE_PLAY: "free_play" in written,
            rulebook.TALENTS: content.every(Talent),
            rulebook.HALVES: content.every(Talent),
            rulebook.USES: any(card.use for card in held),
            rulebook.AT_ONCE: any(face.at_once for face in faces),
            rulebook.CORNERS: any(card.left or card.right for card in (*held, *faces)),
            book.THINGS: written & {"item", "token"},
            book.DICE: written & {"roll", "counter"},
        }
        return {paragraph for paragraph, is_needed in applies.items() if not is_needed}


def _untold(blocks: Blocks) -> Blocks:
    """Without the story that they tell when they happen, or a passage that only the printed book has."""
    rules = (one for one in blocks if one.look != "prose" and all(run.style != "passage" for run in one.text))
    return tuple(one._replace(children=_untold(one.children)) for one in rules)
