"""Expressions for tracing. Each part is a derived value, so a long condition costs no more than its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ....runtime.kernel.events import PUBLIC
from ....runtime.kernel.flows import LOCALS, YOU, Env, Getter
from ....runtime.missions.agents import allowance
from ....runtime.missions.items import Item
from ....runtime.words import expressions as trees
from ....runtime.words.operators import COMPARISONS
from .state import Story
from .survey import AZRAK, values_in

if TYPE_CHECKING:
    from .linking import StoryLinker

_STANDINGS = range(-20, 61)  # of a check

# What is set aside may be anything that it can be in a game.
_SET_ASIDE: dict[str, Callable[[Story], Iterable[int]]] = {
    "vortex": lambda story: range(story.rules.box + 1),
    "return_card": lambda story: range(story.rules.box + 1),
    "free_updates": lambda story: range(allowance(story).free_updates + 1),
    "fate": lambda story: dict.fromkeys(story.rules.fate.cards),
    "total": lambda story: _STANDINGS,
    "difficulty": lambda story: _STANDINGS,
}


def as_lists(tree: trees.Expr) -> Any:
    """An expression as a bundle has it."""
    parts = [as_lists(part) for part in tree.parts]
    match tree:
        case trees.Integer(value) | trees.Boolean(value):
            return value
        case trees.ThingName(name):
            return name
        case trees.Quote(text):
            return ["text", text]
        case trees.LocalName(name):
            return ["local", name]
        case trees.BuiltIn(key):
            return ["value", key]
        case trees.MemberOf(of, key):
            return ["member", of, key, *parts]
        case trees.AmountOf(name):
            return ["read", name, *parts]
        case trees.Holds():
            return ["has", *parts, tree.least]
        case trees.RuleCall(name):
            return ["rule", name, *parts]
        case trees.Loop(how):
            return [how, parts[0], tree.local, parts[1]]
        case trees.ListOf():
            return ["list", *parts]
        case trees.Arithmetic(how, line=line) if line:
            return [how, *parts, line]
    return [tree.how, *parts]


def for_tracing(link: StoryLinker, data: Any, get: Any) -> Any:
    """`get` is the runtime's own closure for the data."""
    match data:
        case ["has", ["value", "group"], *_]:
            pass
        case ["has", holder, str(name), _] if link.is_for_several or holder != ["value", "you"]:
            link.linked.compared.add(name)
        case ["read", name, *player] if link.is_for_several or player not in ([], [["value", "you"]]):
            link.linked.compared.add(name)
    match data:
        case ["value", str(key)] if key.split()[0] in _SET_ASIDE:
            return lambda story, env: story.tracer.fork(_SET_ASIDE[key.split()[0]](story))
        case ["read", name, *_] if name == AZRAK:
            return lambda story, env: story.tracer.fork(range(get(story, env) + 1))
        case [str(how), *sides] if how in COMPARISONS and values_in(sides) & {"total", "difficulty"}:
            return lambda story, env: story.tracer.fork((False, True))
        case ["member", *_] if is_list_of_items(data):
            return lambda story, env: _listed(story, env, get)
        case ["count" | "sum" | "some" | "all" as how, items, *_] | ["in" as how, _, items] if (
            is_list_of_items(items)
        ):
            return _item_by_item(how, get)
        case ["+" | "-" | "*", *_] if len(link.survey.names(data)) == 1 and not values_in(data):
            return get  # it has no more values than the one thing that it reads
        case ["local" | "text", *_] | ["value", "you" | "group"] | int() | str():
            return get
    if is_list_of_items(data):
        return get
    written = repr(data), link.locals
    return lambda story, env: story.known((written, _bare(env)), lambda: get(story, _bare(env)))


def _bare(env: Env) -> Env:
    return env[YOU], PUBLIC, *env[LOCALS:]


def is_list_of_items(data: Any) -> bool:
    match data:
        case ["where" | "each", items, *_]:
            return is_list_of_items(items)
        case ["member", _, str(key), _]:
            return key.split()[0] == "items"
    return False


def _listed(story: Story, env: Env, get: Getter) -> Any:
    with story.minding([story.focus] if story.focus else story.items, only=True):
        return get(story, env)


def _with_only(story: Story, env: Env, get: Getter, item: Item) -> Any:
    outer, story.focus = story.focus, item
    try:
        return get(story, env)
    finally:
        story.focus = outer


def _item_by_item(how: str, get: Getter) -> Any:
    """A list of items can be any of 2^80. What each item adds to its count or sum is told by itself."""

    def over_all(story: Story, env: Env) -> Any:
        def term(item: Item) -> int:
            value = _with_only(story, env, get, item)
            return int(not value if how == "all" else value)

        total = story.total((get, _bare(env)), story.items, term)
        return total if how in ("count", "sum") else (total > 0) != (how == "all")

    return over_all


def one_of_the_items(get: Getter) -> Any:
    """For `pick`: each run is offered one member of the list."""
    count = _item_by_item("count", lambda story, env: len(get(story, env)))

    def sample(story: Story, env: Env) -> Any:
        if get not in story.memo:
            item = story.tracer.fork([None, *story.items])
            members = _with_only(story, env, get, item)[:1] if item else ()
            story.require(members or (item is None and not count(story, env)))
            story.memo[get] = members
        return story.memo[get]

    return sample
