"""Names that nothing uses, and things that nothing brings into play."""

from ..unit import Unit


def lint(unit: Unit) -> None:
    if unit.is_partial:
        return
    for symbol in (*unit.symbols.values(), *unit.parts["interaction"].values()):
        kind = symbol.kind
        if symbol.name in unit.maybe_used or (symbol.declaration and symbol.declaration.is_guess):
            continue
        if kind.never_given and not symbol.is_given and (symbol.is_used or kind.name != "flag"):
            verb = {"flag": "set", "location": "reveal"}.get(kind.name, "take")
            hint = f"write `{verb} {symbol.name}` on some card" + ("" if symbol.is_used else ", or delete it")
            unit.warn("never-given", kind.never_given.format(symbol.name), symbol.span, hint)
        elif kind.must_be_used and not symbol.is_used:
            unit.warn(
                "unused",
                f"the {kind.name} `{symbol.name}` is never used",
                symbol.span,
                "use it, or delete it",
            )
