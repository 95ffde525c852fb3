"""What writers of races get wrong."""

from ...runtime.words.expressions import ThingName
from ..unit import Unit


def lint(unit: Unit) -> None:
    races = [one for one in unit.declarations if one.word.key == "race"]
    if not races or not all(one.is_sound for one in races):
        return
    boards = unit.sound_nodes("race")
    on_a_board = {name for race in boards for key in ("ring", "pentagram") for name in race.names(key)}
    for node, statement in unit.uses["jump to"]:
        field = node.expression("field") if unit.is_sound(node) else None
        if isinstance(field, ThingName) and field.name not in on_a_board:
            message = f"no board has the field `{field.name}`, so this does nothing"
            unit.warn("never-given", message, statement.head, "put it on a race's ring or pentagram")
