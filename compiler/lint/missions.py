"""What writers of missions get wrong."""

from ...dsl.tree import Statement
from ...runtime.kernel.text import listed
from ...runtime.missions.agents import MOST_SUPPORT
from ...runtime.words.linker import unkeyed
from ...runtime.words.nodes import all_within
from ...runtime.words.vocabulary import Node
from ..unit import Unit
from ..validation import field_span


def lint(unit: Unit) -> None:
    checks = [
        use for key in ("check", "conflict") for use in unit.uses[key] if id(use[0]) not in unit.unsound
    ]
    for node, statement in checks:
        _success_without_critical(unit, node, statement)
    for node, statement in unit.uses["conflict"] + unit.uses["group_conflict"]:
        _life_and_damage(unit, node, statement)
    if missions := _sound(unit, "mission"):
        _attributes_left_out(unit, missions[0])
        _hopeless_checks(unit, missions[0], checks)


def _sound(unit: Unit, *keys: str) -> list[Node]:
    return [one.node for one in unit.declarations if one.word.key in keys and one.is_sound and one.node]


def _success_without_critical(unit: Unit, node: Node, statement: Statement) -> None:
    outcomes = [outcome for _, outcome in map(unkeyed, node.get("outcomes", ()))]
    results = {result for outcome in outcomes for result in outcome.get("results", ["critical"])}
    if "success" in results and "critical" not in results and id(node) not in unit.incomplete:
        inner = [one for one in statement.block or () if isinstance(one, Statement) and one.word == "success"]
        message = "a result exactly on the difficulty is a critical success, and here it would do nothing"
        unit.warn(
            "no-critical",
            message,
            (inner or [statement])[0].head,
            "write `pass:` for both, or add `critical:`",
        )


def _life_and_damage(unit: Unit, node: Node, statement: Statement) -> None:
    inside = {word for one in all_within(node) for step in one.get("body", ()) for word in step}
    if (
        id(node) in unit.incomplete
        or (id(node), "life") in unit.failed_fields
        or not inside.isdisjoint(("conflict", "group_conflict"))
    ):
        return
    if "damage" in inside and "life" not in node and statement.word == "conflict":
        hint = "add `life:`; to hurt the agent instead, write `lose N azrak`"
        unit.warn("no-life", "`damage` hurts the foe, but this foe has no life points", statement.head, hint)
    elif "life" in node and not unit.uses["damage"] and "damage" not in unit.maybe_used:
        hint = "write `damage 1` under `pass:`"
        unit.warn("no-damage", "nothing deals damage, so this conflict cannot be won", statement.head, hint)


def _attributes_left_out(unit: Unit, mission: Node) -> None:
    for name in mission["hosts"]:
        host = unit.symbols[name].declaration
        if not (host and host.is_sound and host.node):
            continue
        if missing := [f"`{one}`" for one in mission["attributes"] if one not in host.node["attributes"]]:
            message = f"`{name}` has no value for {listed(missing)}, so it counts as 0"
            unit.warn(
                "no-attribute",
                message,
                field_span(host.statement, "attributes"),
                "add it, even if it is 0",
            )


def _hopeless_checks(unit: Unit, mission: Node, checks: list[tuple[Node, Statement]]) -> None:
    """Warn only where even the most generous count falls short."""
    deck = unit.declaration_of(mission["fate"])
    bonuses = [node.get("amount") for node, _ in unit.uses["bonus"]]
    holders = [one for one in unit.declarations if one.word.key in ("host", "item")]
    if not (deck and deck.is_sound and deck.node) or any(
        type(one) is not int for one in (*bonuses, *deck.node["cards"])
    ):
        return
    if not all(one.is_sound for one in holders):
        return
    boost = max(host["azrak"] for host in _sound(unit, "host"))
    extra = boost + MOST_SUPPORT + max(deck.node["cards"]) + sum(max(0, bonus or 0) for bonus in bonuses)
    best: dict[str, int] = {}
    for holder in _sound(unit, "host", "item"):
        for attribute, value in holder.get("attributes", {}).items():
            best[attribute] = max(value, best.get(attribute, 0))
    for node, statement in checks:
        reach = max(best.get(attribute, 0) for attribute in node["attributes"]) + extra
        if type(node["difficulty"]) is int and node["difficulty"] > reach:
            hint = f"with every crystal, full support and the best fate, the most is {reach}"
            unit.warn("impossible-check", "no host can pass this check", statement.head, hint)
