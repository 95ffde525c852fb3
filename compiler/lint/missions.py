"""What writers of missions get wrong."""

from ...dsl.tree import Statement
from ...runtime.kernel.text import listed
from ...runtime.missions import attempts
from ...runtime.missions.hosts import Host
from ...runtime.missions.rehearsal import most_spent
from ...runtime.words.expressions import Integer, ThingName
from ...runtime.words.nodes import TypedNode
from ..unit import Unit
from ..validation import field_span


def lint(unit: Unit) -> None:
    checks = [use for key in ("check", "conflict") for use in unit.uses[key] if unit.is_sound(use[0])]
    decided = {node.text("result") for node, _ in unit.uses["decide"]}
    for node, statement in checks if "success" not in decided or "critical" in decided else ():
        _success_without_critical(unit, node, statement)
    for node, statement in unit.uses["conflict"] + unit.uses["group_conflict"]:
        _life_and_damage(unit, node, statement)
    for host, _ in unit.uses["host"]:
        _endless_flashback(unit, host)
    if missions := unit.sound_nodes("mission"):
        _attributes_left_out(unit, missions[0])
        _hopeless_checks(unit, missions[0], checks)


def _success_without_critical(unit: Unit, node: TypedNode, statement: Statement) -> None:
    outcomes = node.under("outcomes")
    results = {result for outcome in outcomes for result in outcome.names("results") or ["critical"]}
    if "success" in results and "critical" not in results and unit.is_complete(node):
        inner = [one for one in statement.block or () if isinstance(one, Statement) and one.word == "success"]
        message = "a result exactly on the difficulty is a critical success, and here it would do nothing"
        unit.warn(
            "no-critical",
            message,
            (inner or [statement])[0].head,
            "write `pass:` for both, or add `critical:`",
        )


def _life_and_damage(unit: Unit, node: TypedNode, statement: Statement) -> None:
    inside = {step.word.key for one in node.walk() for step in one.body()}
    if (
        not unit.is_complete(node)
        or unit.has_failed(node, "life")
        or not inside.isdisjoint(("conflict", "group_conflict"))
    ):
        return
    if "damage" in inside and "life" not in node and statement.word == "conflict":
        hint = "add `life:`; to hurt the agent instead, write `lose N azrak`"
        unit.warn("no-life", "`damage` hurts the foe, but this foe has no life points", statement.head, hint)
    elif "life" in node and not unit.uses["damage"] and "damage" not in unit.maybe_used:
        hint = "write `damage 1` under `pass:`"
        unit.warn("no-damage", "nothing deals damage, so this conflict cannot be won", statement.head, hint)


def _attributes_left_out(unit: Unit, mission: TypedNode) -> None:
    attributes = dict.fromkeys(
        name for node in (mission, *unit.sound_nodes("ruleset")) for name in node.names("attributes")
    )
    for name in mission.names("hosts"):
        host = unit.symbols[name].declaration
        if not (host and host.is_sound and host.node):
            continue
        if missing := [f"`{one}`" for one in attributes if one not in host.node.scores("attributes")]:
            message = f"`{name}` has no value for {listed(missing)}, so it counts as 0"
            unit.warn(
                "no-attribute",
                message,
                field_span(host.statement, "attributes"),
                "add it, even if it is 0",
            )


def _endless_flashback(unit: Unit, host: TypedNode) -> None:
    """One that stands under a condition or a choice may well come to an end."""
    lines = {id(node.data): statement for node, statement in unit.uses["flashback"]}
    routines = {routine.name: routine for routine, _ in unit.uses["routine"]}
    blocks = host.parts("flashback")
    while blocks:
        for line in blocks.pop().body():
            if not unit.is_sound(line):
                continue
            if line.word.key == "flashback":
                message = f"this would go on for ever: the flashback of `{host.name}` reads itself"
                hint = "delete this line; it belongs on the card that brings the memory back"
                unit.error("cycle", message, lines[id(line.data)].head, hint)
            elif line.word.key == "do":
                called = [one.thing.name for one in line.references() if isinstance(one.thing, ThingName)]
                blocks += [routines.pop(name) for name in called if name in routines]


def _hopeless_checks(unit: Unit, mission: TypedNode, checks: list[tuple[TypedNode, Statement]]) -> None:
    """Warn only where it is sure: no bonus can apply, and the most generous count falls short."""
    deck = unit.sound_node(mission.text("fate"))
    has_house_rules = any(key in node for node, _ in unit.uses["ruleset"] for key in ("without", "sharing"))
    if unit.is_partial or not deck or deck.names("cards") or has_house_rules:
        return
    if not all(one.is_sound for one in unit.declarations if one.word.key in ("host", "item")):
        return
    hosts = [host for name in mission.names("hosts") if (host := unit.sound_node(name))]
    guises = [item.scores("attributes") for item in unit.sound_nodes("item") if "attributes" in item]
    spent = most_spent([Host(name=one.name, azrak=one.number("azrak"), attributes={}) for one in hosts])
    best = {
        attribute: max(deck.numbers("cards"))
        + max(
            scores.get(attribute, 0) + spent[host.name]
            for host in hosts
            for scores in (host.scores("attributes"), *guises)
        )
        for attribute in set(mission.names("attributes") if spent else ()) - _open_to_a_bonus(unit, mission)
    }
    for node, statement in checks:
        difficulty, attributes = node.expression("difficulty"), node.names("attributes")
        if isinstance(difficulty, Integer) and all(one in best for one in attributes):
            most = max(best[attribute] for attribute in attributes)
            if attempts.result_of(most, difficulty.value) == "fail":
                hint = f"with every crystal, full support and the best fate, the most is {most}"
                unit.warn("impossible-check", "no host can pass this check", statement.head, hint)


def _open_to_a_bonus(unit: Unit, mission: TypedNode) -> set[str]:
    """The attributes that anything reacts to, if there is a bonus. Loops and calls can make it any size."""
    everything = mission.names("attributes")
    if unit.maybe_used & {"bonus", "on"}:
        return set(everything)
    amounts = [node.expression("amount") for node, _ in unit.uses["bonus"]]
    if all(isinstance(amount, Integer) and amount.value <= 0 for amount in amounts):
        return set()
    reactions = unit.uses["on check"] + unit.uses["on fate"]
    return {attribute for node, _ in reactions for attribute in node.names("attributes") or everything}
