"""The map of scenes and gamebooks: each choice beside where it leads, and no line for each way to die."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from ...analysis.naming import option_title
from ...analysis.sources import Needs, SourceLine
from ...runtime import Game, Place
from ...runtime.scenes.scene import Scene
from .outline import EdgeKind, StoryMap
from .unlocks import COUNTER, ENDING, PLAYABLE, Gift, MapEntry, story_map

# With more sources, a counter or a losing ending is a rule of the game, and no step of the story.
_MOST_SOURCES = 3


class SceneMap(StoryMap):
    most_boxes, most_links = 600, 2_000

    @staticmethod
    def entries(game: Game) -> dict[str, MapEntry]:
        scenes: list[Scene] = game.content.every(Scene)
        titles, options = {one.name: dict[str, str]() for one in scenes}, dict[tuple[str, Place], str]()
        for scene in scenes:
            for option in (
                one for one in game.declared[scene.name].walk() if one.word.key in ("option", "may")
            ):
                card = option_title(option, titles[scene.name])
                titles[scene.name][card] = ""
                options |= {(scene.name, line.place): card for step in option.body() for line in step.walk()}

        def card_of(source: SourceLine) -> str:
            return options.get((source.owner, source.entry), "")

        spots = story_map(game, card_of)
        common = _common(spots)
        for name, spot in spots.items():
            note = "start" * (name in scenes[0].paths.openings) if name in titles else spot.note
            spots[name] = replace(
                spot, note=note, cards=titles.get(name, spot.cards), gifts=list(_shown(spot, spots, common))
            )
        return spots

    def __init__(self, spots: Mapping[str, MapEntry], unreachable: Collection[str]) -> None:
        super().__init__(spots, [name.replace(' "', '."', 1) for name in unreachable])
        common, first = _common(spots), dict[str, str]()
        self.links = {
            (tail, head): link
            for (tail, head), link in self.links.items()
            if (head not in common or first.setdefault(head, tail) == tail)
            and (link is EdgeKind.LEADS or spots[tail].kind == PLAYABLE)  # not from the rolling of the scores
        }

    def depths(self) -> dict[str, int]:
        """Only a line that closes a loop goes backward."""
        leads: dict[str, list[str]] = {name: [] for name in self.boxes}
        for (tail, head), link in self.links.items():
            leads[tail] += [head] * (link is EdgeKind.LEADS)
        depths, seen = dict[str, int](), set[str]()
        path = [("", iter(sorted(self.boxes, key=lambda name: self.spots[name].note != "start")))]
        while path:
            if not (head := next((one for one in path[-1][1] if one not in seen), "")):
                depths[path.pop()[0]] = -len(depths)
            else:
                seen.add(head)
                path.append((head, iter(leads[head])))
        return depths


def _common(spots: Mapping[str, MapEntry]) -> set[str]:
    sources = Counter(thing for spot in spots.values() for thing in {gift.thing for gift in spot.gifts})
    return {
        name
        for name, count in sources.items()
        if count > _MOST_SOURCES
        and (spots[name].kind == COUNTER or (spots[name].kind, spots[name].note) == (ENDING, "loss"))
    }


def _shown(spot: MapEntry, spots: Mapping[str, MapEntry], common: Collection[str]) -> Iterator[Gift]:
    for gift in spot.gifts:
        if gift.thing not in common:
            yield gift
        elif spots[gift.thing].kind == ENDING:
            yield gift._replace(needs=Needs())
