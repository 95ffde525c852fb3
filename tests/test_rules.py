"""The rules are tested in the language: by the `test` blocks under `rules/`, `examples/` and `missions/`."""

import pytest

from questwright.compiler import render
from support import EXAMPLES, RULE_FILES, SHIPPED, compiled, game_of, short_name, with_cast


@pytest.mark.parametrize("path", [*RULE_FILES, *EXAMPLES, *SHIPPED], ids=short_name)
def test_its_test_blocks_pass(path):
    results = game_of(path).run_tests()
    assert [f"{result.place}: {result.title}: {result.failure}" for result in results if result.failure] == []
    assert results or path not in RULE_FILES


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED], ids=short_name)
def test_it_has_no_diagnostic(path):
    assert [render(diagnostic) for diagnostic in compiled(path).diagnostics] == []


FAILING = """
flag open
location hall:
  card B:
    set open to 1 / vortex == 0
  card C

test "An illegal move":
  start trial with ann, bob
  ann: go hall
  bob: read B
test "A false expectation":
  start trial with ann, bob
  expect ann.azrak == 3 and vortex == 12 and open
test "A move that is legal after all":
  start trial with ann, bob
  expect illegal ann: go hall
test "A slip proves nothing":
  start trial with ann, bob
  expect illegal ann: og hall
test "No draw is pending":
  start trial with ann, bob
  chance: 0
test "A party of one":
  start trial with ann
test "An impossible given":
  start trial with ann, bob
  given ann.azrak == 9
test "A given that is no fact":
  start trial with ann, bob
  given vortex > 99
test "Division by zero":
  start trial with ann, bob, cy, dee
  given at hall
  ann: read B
  bob: read C
"""


def test_a_failure_says_where_and_why(snapshot):
    results = with_cast(FAILING).game().run_tests()
    assert all(result.failure for result in results)
    assert "\n\n".join(f"{title} ({place})\n{failure}" for title, place, failure in results) == snapshot
