"""Expression trees, and what a subclass of the linker can rely on."""

import pytest

from questwright.compiler import compile_text
from questwright.runtime import ContentError
from questwright.runtime.kernel.state import State
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words.expressions import read_expression, things_named, walk
from questwright.runtime.words.linker import Linker
from questwright.runtime.words.nodes import all_within

MISSION = """
mission m:
  hosts: ada, bo
  attributes: wits
  fate: luck
  map: yard
deck luck:
  cards: 0
host ada:
  azrak: 6
  attributes: wits 2
host bo:
  azrak: 6
  attributes: wits 2
item key
counter n:
  range: 0..99
rule over(limit):
  require n > limit
rule twice_over:
  require over(1) and over(2)
rule halved:
  require 2 / n == 1
rule by_halves:
  require halved
rule again(limit):
  require over(limit)
rule every_way(limit):
  require all a in 1..40: all b in 1..40: all c in 1..40: all d in 1..40: again(limit)
location yard:
  card B:
    if CONDITION: take key
"""


def compiled(condition):
    bundle = compile_text(MISSION.replace("CONDITION", condition)).game().bundle
    (node,) = [one["if"] for one in all_within(bundle) if "if" in one]
    return bundle["declarations"], read_expression(node["condition"])


def test_trees_are_equal_only_if_they_say_the_same():
    forms = [1, True, "a", ["text", "a"], ["local", "a"], ["value", "a"], ["read", "a"], ["list", "a"]]
    assert len({read_expression(form) for form in forms * 2}) == len(forms)


def test_the_walker_names_things_in_the_order_of_the_source():
    _, condition = compiled("bo has key and over(n + 1)")
    assert list(things_named(condition)) == ["bo", "key", "over", "n"]


@pytest.mark.parametrize(
    "condition",
    ["you has key", "over(3)", "n == 2", "you.azrak > 1", "count(you.items) < 1", "count(party.items) > 1"],
)
def test_a_subclass_wraps_every_part_of_an_expression(condition):
    declarations, tree = compiled(condition)
    ran = set()

    class Watching(Linker):
        def getter(self, expression):
            get = super().getter(expression)
            return lambda state, env: ran.add(expression) or get(state, env)

    results = []
    for linker in Linker(VOCABULARY), Watching(VOCABULARY):
        content = linker.link(declarations)
        state = State.at_start(content, content.things["m"], ("ada", "bo"), 0)
        results.append(linker.getter(tree)(state, (0, 0)))
    assert ran >= set(walk(tree))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("condition", "fails"),
    [
        ("you has key and n + 1 > run", False),
        ("twice_over", False),
        ("all a in 1..50: a > 0", False),
        ("all a in 1..51: a > 0", True),
        ("all a in 1..n + 60: a > 0", True),
        ("3 % n == 0", True),
        ("(n + 999999999) * 999999999 * 9 > 0", True),
        ("by_halves", True),
        ("every_way(-1)", True),
    ],
)
def test_whether_an_expression_can_fail(condition, fails):
    declarations, tree = compiled(condition)
    linker = Linker(VOCABULARY)
    content = linker.link(declarations)
    assert linker.can_fail(tree, "missions") is fails
    state = State.at_start(content, content.things["m"], ("ada", "bo"), 0)
    if fails:
        with pytest.raises(ContentError):
            linker.getter(tree)(state, (0, 0))
