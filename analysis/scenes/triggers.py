"""The blocks that a sketch leaves out: those of outcome and harm cards, talents and deeds, and each `on`."""

from collections.abc import Iterable, Iterator, Sequence

from ...runtime.common.control import Once, Say
from ...runtime.common.endings import Ending
from ...runtime.common.loops import repeat_until
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.things import Playable
from ...runtime.scenes import WORDS
from ...runtime.scenes.actions import CallForAction, Threat, new_card, shift
from ...runtime.scenes.cards import LADDER
from ...runtime.scenes.characters import Character
from ...runtime.scenes.harm import suffer
from ...runtime.scenes.healing import heal
from ...runtime.scenes.responses import on_result, on_suffer
from ...runtime.scenes.ruleset import rules_of
from ...runtime.scenes.scene import call, go
from ...runtime.scenes.talents import Held
from ...runtime.words.expressions import ThingName
from ...runtime.words.nodes import TypedNode
from ...runtime.words.slots import Price
from ...runtime.words.vocabulary import Body
from .linking import SceneLinker


class Triggers:
    """What they can do to the story, at whatever moment."""

    def __init__(self, link: SceneLinker) -> None:
        self._link, things = link, link.content.things
        self._faces = faces = {face.name for face in rules_of(link.content).faces.values()}
        cards = [node for name, node in link.nodes.items() if name in faces or isinstance(things[name], Held)]
        responses = [part for node in link.nodes.values() for part in node.parts("responses")]
        self._nodes = nodes = self._with_what_they_run([*cards, *responses])
        self.exits = [link.made[id(node.data)] for node in nodes if self._leaves(node)]  # their steps
        self._blocks = {link.blocks[id(node.data)] for node in nodes if id(node.data) in link.blocks}
        self.things = [things[name] for name in dict.fromkeys(name for one in nodes for name in _named(one))]
        self.onces = [link.made[id(node.data)].done for node in nodes if node.word.make is Once]
        self.altered_results = set(self._altered_results(nodes))
        endless = self._may_feed_themselves(nodes, [node for node in cards if node.name in faces])
        self.obstacle = next((node.place for node in (*filter(self._is_obscure, nodes), *endless)), None)

    def blocks(self, party: Sequence[str]) -> set[Flow]:
        """But for those of other characters, and of the cards that only they can have."""
        link = self._link
        within_reach = {*party, *(card for name in party for card in _named(link.nodes[name]))}
        within_reach |= {
            name for (flow, _), line in link.lines.items() for name in _named(line) if name != flow.name
        }
        absent = {one.name for kind in (Held, Character) for one in link.content.every(kind)} - within_reach
        return {block for block in self._blocks if block.name not in absent}

    def may_go_elsewhere(self, block: TypedNode) -> bool:
        """Whether another scene may begin while it runs."""
        return any(one.word.make in (go, call) for one in (*self._nodes, *self._with_what_they_run([block])))

    def _with_what_they_run(self, roots: Iterable[TypedNode]) -> list[TypedNode]:
        link, entered = self._link, set[str]()
        nodes = [node for root in roots for node in root.walk()]
        for node in nodes:
            for name in _named(node):
                is_run = name in link.nodes and not isinstance(link.content.things[name], Playable | Ending)
                if is_run and name not in entered:
                    entered.add(name)
                    nodes += link.nodes[name].walk()
        return nodes

    def _leaves(self, node: TypedNode) -> bool:
        things = self._link.content.things
        return node.word.make is go or any(isinstance(things[name], Ending) for name in _named(node))

    def _is_obscure(self, node: TypedNode) -> bool:
        """It may not come to an end, or stop play, or change something that it does not name."""
        link, word = self._link, node.word
        if word.make in (repeat_until, CallForAction, Threat):
            return True
        if link.line_can_fail(node):
            return True
        if word.role != "instruction" or word.make is Say or word in WORDS.words:
            return any(isinstance(link.content.things[name], Playable) for name in _named(node)) and (
                word.make is not go
            )
        named = [thing for _, thing, _ in node.references()]
        if not all(isinstance(one, ThingName) for one in named):
            return True
        is_played = any(isinstance(link.content.things[name], Playable) for name in _named(node))
        return is_played or (not named and word.body is Body.NONE and not node.parts("options", "answers"))

    def _may_feed_themselves(self, nodes: list[TypedNode], cards: list[TypedNode]) -> Iterator[TypedNode]:
        """Harm that comes of harm ends with the pile, unless it takes no card or cards go back."""

        def harming(within: Iterable[TypedNode]) -> list[TypedNode]:
            return [one for one in within if one.word.make is suffer or self._moves_a_card(one)]

        yield from harming(self._with_what_they_run(one for one in nodes if one.word.make is on_suffer))
        if harming(lines := self._with_what_they_run(cards)):
            yield from (one for one in lines if one.word.make is heal or self._moves_a_card(one))

    def _moves_a_card(self, node: TypedNode) -> bool:
        return not self._faces.isdisjoint(_named(node))

    def _altered_results(self, nodes: list[TypedNode]) -> Iterator[str]:
        def alters(roots: list[TypedNode]) -> bool:
            return any(one.word.make in (shift, new_card) for one in self._with_what_they_run(roots))

        for response in (node for node in nodes if node.word.make is on_result):
            yield from LADDER if alters(response.body()) else ()
            for block in response.under("outcomes"):
                yield from block.names("results") if alters([block]) else ()


def _named(node: TypedNode) -> Iterator[str]:
    """The things that it gives, takes or runs."""
    yield from (thing.name for _, thing, _ in node.references() if isinstance(thing, ThingName))
    for key, slot in node.slots():
        if isinstance(slot, Price):
            yield from (name for way in node.price(key) for _, name in way)
