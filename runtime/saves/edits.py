"""Find again, in content that has been edited, what a save names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..kernel.things import STANDARD, Content
from .landmarks import NAME_HASH, hashes_in, landmarks_of, parent_of
from .marks import Fingerprint, hashed

# How alike two must be to count as one.
_MOVED = 0.5  # under another name
_REWRITTEN = 0.24  # under the same
_SWAPPED = 0.75  # under a name that was in use, by something of which the save knows no more
_LEAD = 0.15  # over any other candidate, unless they are the very same


class Edits:
    """What has become of each thing that a save has a mark of. One that it has none of keeps its name."""

    def __init__(
        self,
        content: Content,
        saved: Mapping[str, Any] | None,
        needed: Sequence[str] = (),
        language: str = "",
    ) -> None:
        """There is no game without the names that are `needed`, so one that is lost gets a stand-in.

        The `language` of the content is that of its rules, unless it is given.
        """
        self.paths: dict[str, str | None] = {}  # only those that have changed; `None` is not to be found
        self.doubtful: set[str] = set()  # not to be found, though something new could be it
        self.reused: dict[str, str] = {}  # names that may now mean another thing, each with its likely heir
        self.presumed: dict[str, str] = {}  # needed ones that were not found, each with its stand-in
        self.is_edited = self.in_same_language = False
        if saved is None:
            return
        self._now = landmarks_of(content)
        self.is_edited = saved["digest"] != self._now.digest
        self.in_same_language = saved["language"] == (language or content.tr.language)
        if not self.is_edited:
            return
        self._marks = {path: Fingerprint.read(mark) for path, mark in saved["marks"].items()}
        self._parts: dict[str, list[str]] = defaultdict(list)
        for path in self._marks:
            self._parts[parent_of(path)].append(path)
        self._aliases: dict[str, str] = {}
        self._found: set[str] = set()
        self._follow_declarations(saved["names"], needed)
        self._follow_the_library(content, saved["names"])
        for name in self._parts[""]:
            self._follow_parts(name)
        self._doubt_what_may_have_moved(content)

    def name(self, old: str) -> str:
        """What it is called now, or else what it was called."""
        return self.paths.get(old) or old

    def is_gone(self, old: str) -> bool:
        return old in self.paths and self.paths[old] is None

    def part(self, owner: str, old: str) -> str | None:
        """The same for a card of a location. `None` if there is no such card any more."""
        path = self.paths.get(f"{owner}.{old}", old)
        return path and path.rpartition(".")[2]

    def has_part(self, owner: str, old: str) -> bool:
        return f"{owner}.{old}" in self.paths

    def old_name(self, new: str) -> str:
        return self._aliases.get(new, new) if self.paths else new

    def _follow_declarations(self, roll: str, needed: Sequence[str]) -> None:
        """What has lost its name, or has left it to another thing, may have a new one."""
        new = self._new_names(roll)
        heirs = {name: heir for name in self._parts[""] if (heir := self._heir(name, new))}
        gone = [name for name in self._parts[""] if name not in self._now.kinds or name in heirs]
        new += heirs
        kept = sorted(self._now.kinds.keys() - new)
        # Each that is found makes those that mention it more alike, so look until no more are.
        while pairs := {
            old: now for old, now in self._paired(gone, new).items() if self._stands_out(old, now, kept)
        }:
            self.paths |= pairs
            self._aliases |= {now: old for old, now in pairs.items()}
            gone = [name for name in gone if name not in pairs]
            new = [name for name in new if name not in self._aliases]
        for name, heir in heirs.items():
            now = self.name(name)
            if now == name or self._likeness(name, now) < 1:
                self.reused[name] = heir if now == name else now
        gone = [name for name in gone if name not in heirs or name in self._aliases]
        self._presume([name for name in gone if name in needed], new)
        gone = [name for name in gone if name not in self.presumed]
        self.paths |= dict.fromkeys(gone)
        kinds = {self._now.kinds[name] for name in new}
        self.doubtful.update(name for name in gone if self._marks[name].kind in kinds)

    def _new_names(self, roll: str) -> list[str]:
        known = hashes_in(roll)
        return [name for name in self._now.kinds if hashed(name)[:NAME_HASH] not in known]

    def _follow_the_library(self, content: Content, roll: str) -> None:
        """A writer's own `time` has taken the place of the standard one, or given it back."""
        self.paths |= {
            STANDARD + name: name for name in self._new_names(roll) if STANDARD + name not in content.things
        }
        for name in filter(self.is_gone, self._parts[""]):
            standard = content.things.get(STANDARD + name)
            if standard and standard.kind.name == self._marks[name].kind:
                self.paths[name] = standard.name
                self.doubtful.discard(name)

    def _presume(self, gone: Sequence[str], new: Sequence[str]) -> None:
        for old in gone:
            kind = self._marks[old].kind
            if free := [name for name in new if self._now.kinds[name] == kind and name not in self._aliases]:
                now = max(free, key=lambda name: (self._likeness(old, name), self._has_its_place(old, name)))
                self.paths[old] = self.presumed[old] = now
                self._aliases[now] = old

    def _heir(self, old: str, new: Sequence[str]) -> str | None:
        """Another declaration that is more like what the name meant than the one which has it now."""
        if old not in self._now.kinds or self._marks[old].is_within(self._now.mark(old)):
            return None
        own = self._likeness(old, old)
        peers = [name for name, kind in self._now.kinds.items() if kind == self._marks[old].kind]
        for likeness, _, heir in sorted(self._likenesses([old], peers), reverse=True):
            least = _REWRITTEN if heir in new or heir in self._marks else _SWAPPED
            if likeness > least and (likeness == 1 or likeness > own + _LEAD):
                claims = self._likenesses(self._parts[""], [heir])
                if heir != old and all(other < likeness for other, name, _ in claims if name != old):
                    return heir
        return None

    def _stands_out(self, old: str, new: str, kept: Sequence[str]) -> bool:
        """A likeness is no sign of a renaming if something that is known to be another has as much."""
        peers = [name for name in kept if self._now.kinds[name] == self._now.kinds[new]]
        likeness = self._likeness(old, new)
        if likeness == 1 and self._has_its_place(old, new):
            return True
        return all(other < likeness for other, _, _ in self._likenesses([old], peers))

    def _has_its_place(self, old: str, new: str) -> bool:
        """A card has its letter, a `once` its number, and a declaration its place in each list."""
        if parent_of(old):
            return _own_name(old) == _own_name(new)
        return self._marks[old].place == self._now.mark(new).place

    def _follow_parts(self, owner: str) -> None:
        if not (parts := self._parts.get(owner)):
            return
        now = self.paths.get(owner, owner)
        candidates = self._now.parts(now) if now else []
        pairs = self._paired(parts, candidates)
        self._found.update(pairs.values())
        kinds = {self._now.mark(path).kind for path in candidates if path not in self._found}
        for path in parts:
            if pairs.get(path) != path:
                self.paths[path] = pairs.get(path)
            if path not in pairs and (owner in self.doubtful or self._marks[path].kind in kinds):
                self.doubtful.add(path)
            self._follow_parts(path)

    def _doubt_what_may_have_moved(self, content: Content) -> None:
        """A `once` that has left its card may stand on another."""
        if gone := [path for path, now in self.paths.items() if now is None and " " in path]:
            names = (one.name for one in content.variables if one.name.startswith("once "))
            others = [name for name in names if name not in self._found and self._now.has(name)]
            self.doubtful.update(old for likeness, old, _ in self._likenesses(gone, others) if likeness > 0.3)

    def _likeness(self, old: str, new: str) -> float:
        return max((likeness for likeness, _, _ in self._likenesses([old], [new])), default=0)

    def _likenesses(self, olds: Sequence[str], news: Sequence[str]) -> Iterator[tuple[float, str, str]]:
        for new in news:
            mark = self._now.mark(new, self._aliases)
            for old in olds:
                if likeness := self._marks[old].likeness(mark, by_words=self.in_same_language):
                    yield likeness, old, new

    def _paired(self, olds: Sequence[str], news: Sequence[str]) -> dict[str, str]:
        """The likest first. Two are paired only if no other could as well be meant."""
        pairs: dict[str, str] = {}
        free = sorted(
            self._likenesses(olds, news), key=lambda one: (-one[0], not self._has_its_place(*one[1:]))
        )
        while free:
            likeness, old, new = free[0]
            rivals = [one for one in free[1:] if one[1] == old or one[2] == new]
            if likeness == 1 and self._has_its_place(old, new):
                rivals = [one for one in rivals if self._has_its_place(*one[1:])]
            lead = likeness - (rivals[0][0] if rivals else 0)
            if _own_name(old) == _own_name(new):
                # With nothing added or taken away around it, its place is reason enough.
                is_alone = {_own_name(one[1]) for one in free} == {_own_name(one[2]) for one in free}
                is_meant = likeness == 1 or (likeness > _REWRITTEN and (is_alone or lead > _LEAD))
            else:
                is_twin = likeness == 1 and bool(parent_of(old))  # of equal cards, any will do
                is_meant = is_twin or (likeness > _MOVED and (lead > _LEAD or (likeness == 1 and lead > 0)))
            if is_meant:
                pairs[old] = new
            free = [one for one in free if one[1] != old and (one[2] != new or not is_meant)]
        return pairs


def _own_name(path: str) -> str:
    """`B` for `quay.B`, and `once 1` for `once 1 in quay.B`."""
    return path.partition(" in ")[0].rpartition(".")[2]
