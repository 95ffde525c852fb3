"""Which things a local may stand for. A book has no card on which to read what a picked thing does."""

from ....runtime.words.expressions import ListOf, ThingName, things_named
from ....runtime.words.nodes import TypedNode
from ..names import PrintedNames

_NAMING = ("pick", "pick at random", "for each")


def things_behind(local: str, take: TypedNode, names: PrintedNames) -> list[TypedNode]:
    """Only those about which there is more to say than their name."""
    things = [*names.declared["item"], *names.declared["token"]]
    lines = [line for node in names.nodes.values() for line in node.walk()]
    picks = [line for line in lines if line.word.key in _NAMING]
    own = [one for one in picks if one.text("one") == local and take.place in (at.place for at in one.walk())]
    named = set[str]()
    if not own:  # it is a routine's parameter
        own = [one for one in picks if any(at.word.key == "do" for at in one.walk())]
        calls = (line.each_expression("routine")[1:] for line in lines if line.word.key == "do")
        named.update(name for arguments in calls for name in things_named(*arguments))
    for pick in own:
        match pick.expression("list"):
            case ListOf(items) if all(isinstance(one, ThingName) for one in items):
                named.update(things_named(*items))
            case _:
                named.update(one.name for one in things)
    return [one for one in things if one.name in named and (one.body() or "use" in one or "copies" in one)]
