"""Names that nothing uses, and things that nothing brings into play."""

from ...dsl.tree import Statement
from ..unit import Declaration, Unit


def lint(unit: Unit) -> None:
    if unit.is_partial:
        return
    holders = _likely_holders(unit)
    for symbol in (*unit.symbols.values(), *unit.parts["interaction"].values()):
        kind = symbol.kind
        if symbol.name in unit.maybe_used or (symbol.declaration and symbol.declaration.is_guess):
            continue
        if kind.never_given and not symbol.is_given and (symbol.is_used or kind.name != "flag"):
            verb = {"flag": "set", "location": "reveal"}.get(kind.name, "take")
            hint = f"write `{verb} {symbol.name}` on some card" + ("" if symbol.is_used else ", or delete it")
            unit.warn("never-given", kind.never_given.format(symbol.name), symbol.span, hint)
        elif (
            kind.must_be_used
            and not symbol.is_used
            and symbol.declaration
            and (holder := holders.get(symbol.declaration.statement))
        ):
            whose = f"the {holder.word.key} `{holder.name}`"
            message = f"the {kind.name} `{symbol.name}` stands at the margin, so it is no part of {whose}"
            unit.warn(
                "indentation", message, symbol.span, "indent it, with its lines; as it is, nothing uses it"
            )
        elif kind.must_be_used and not symbol.is_used:
            unit.warn(
                "unused",
                f"the {kind.name} `{symbol.name}` is never used",
                symbol.span,
                "use it, or delete it",
            )


def _likely_holders(unit: Unit) -> dict[Statement, Declaration]:
    """For each declaration that could be a part of the one above it, that one."""
    holders: dict[Statement, Declaration] = {}
    above: Declaration | None = None
    for one in unit.declarations:
        is_below = above and above.statement.source.name == one.statement.source.name
        members = unit.vocabulary.members[above.word].values() if above and is_below else ()
        if above and any(word.role == "part" and one.word.key in word.first_words for word in members):
            holders[one.statement] = above
        else:
            above = one
    return holders
