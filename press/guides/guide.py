"""What a screen tells of a game's rules. Each rule system may name a subclass."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ...runtime import Game, State, View
from ...runtime.kernel.actions import Action, Menu
from ...runtime.language import SYSTEMS
from ..cards.phrases import Gap, Paragraph, Phrases
from ..cards.pieces import Blocks
from ..cards.scribe import Scribe
from .scores import ScorePart, score_parts


class Hint(NamedTuple):
    """A rule in a sentence or two, for the first time that a player meets it."""

    topic: str  # a player is told once of each
    blocks: Blocks


class Guide:
    """It tells nothing that play has yet to show. By itself, it knows the rules of the moves on offer."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.phrases = Phrases(game.content.tr, on_paper=False)

    @cached_property
    def scribe(self) -> Scribe:
        """Words a writer's blocks as a card would."""
        return Scribe(self.game, self.phrases)

    def aim(self, state: State) -> Blocks:
        """How the game is won and lost, to read before the first move."""
        return ()

    def rules(self, state: State) -> Blocks:
        """The help sheet."""
        return tuple(block for action in _actions(state) for block in self._rule_of(state, action))

    def hints(self, state: State, view: View) -> Iterator[Hint]:
        """The rules that bear on what this view shows, the most pressing first."""
        verbs = {choice.move.verb for choice in view.choices}
        for action in _actions(state):
            if action.verb in verbs and (blocks := self._rule_of(state, action)):
                yield Hint(action.verb, blocks)

    def score(self, state: State) -> list[ScorePart]:
        """What the final score is made of."""
        return score_parts(self.scribe, state)

    def gaps(self, state: State) -> dict[str, Gap]:
        """For the gaps in its paragraphs."""
        return {}

    def page(self, state: State, *paragraphs: Paragraph) -> Blocks:
        return self.phrases.page(paragraphs, **self.gaps(state))

    def _rule_of(self, state: State, action: Action) -> Blocks:
        with suppress(KeyError):  # it has a gap that only its system's printer fills
            return self.page(state, Paragraph("prose", action.rule))
        return ()


class Guides:
    """A game's guides, since one rule system can be played within another."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._by_system: dict[str, Guide] = {}

    def to(self, state: State) -> Guide:
        """The guide to what lies on the table."""
        system = state.stage.system
        if system not in self._by_system:
            self._by_system[system] = SYSTEMS[system].load("guide")(self.game)
        return self._by_system[system]


def _actions(state: State) -> list[Action]:
    menus = [] if state.outcome else [one for one, _ in state.questions() if isinstance(one, Menu)]
    return list({verb: action for menu in menus for verb, action in menu.actions.items()}.values())
