"""What writers of races get wrong."""

from ..unit import Unit


def lint(unit: Unit) -> None:
    races = [one for one in unit.declarations if one.word.key == "race"]
    if not races or not all(one.is_sound for one in races):
        return
    lists = [value for race in races for value in (race.node or {}).values() if isinstance(value, list)]
    on_a_board = {name for names in lists for name in names if isinstance(name, str)}
    for node, statement in unit.uses["jump to"]:
        is_named = id(node) not in unit.unsound and isinstance(node["field"], str)
        if is_named and node["field"] not in on_a_board:
            message = f"no board has the field `{node['field']}`, so this does nothing"
            unit.warn("never-given", message, statement.head, "put it on a race's ring or pentagram")
