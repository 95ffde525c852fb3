"""What writers of spells get wrong."""

from collections import Counter
from collections.abc import Iterator

from ...dsl.diagnostics import Note
from ...runtime.kernel.piles import Cards, unordered
from ...runtime.words.expressions import THE_READER, AmountOf, Expr, Holds, ThingName, walk
from ...runtime.words.nodes import TypedNode
from ...runtime.words.vocabulary import Word
from ..unit import Declaration, Unit
from ..validation import field_span

_NEVER_KEPT = ("personal_event", "group_event")


def lint(unit: Unit) -> None:
    for key in ("deal from", "rob", "select"):
        for node, statement in unit.uses[key]:
            deck = unit.sound_node(node.text("deck"))
            if deck and not isinstance(deck.cards("cards")[0], str):
                message = f"`{deck.name}` is a deck of numbers, and a hand holds named cards"
                unit.error("bad-value", message, statement.head, "declare each with `card`")
    spells = [
        (one, one.node) for one in unit.declarations if one.word.key == "spell" and one.is_sound and one.node
    ]
    if not spells:
        return
    _same_ingredients(unit, spells)
    _words_of_other_games(unit, [node for _, node in spells])
    _never_offered(unit, spells)
    _peeking(unit, spells)
    stock = _Stock(unit)
    for spell, node in spells:
        for name, count in Counter(map(str, node.cards("needs"))).items():
            if shortage := stock.shortage(name, count):
                message = f"`{spell.name}` can never be cast: {shortage[0]}"
                unit.warn("impossible-spell", message, field_span(spell.statement, "needs"), shortage[1])
            elif node.text("afterwards") == "removed" and _kind(unit, name) == "token":
                hint = f"write `remove {name}` in the spell's block"
                message = "a token that is used up always goes back to its pile"
                unit.error("bad-value", message, field_span(spell.statement, "afterwards"), hint)


def _kind(unit: Unit, name: str) -> str:
    declaration = unit.declaration_of(name)
    return declaration.word.key if declaration else ""


def _same_ingredients(unit: Unit, spells: list[tuple[Declaration, TypedNode]]) -> None:
    firsts: dict[Cards, Declaration] = {}
    for spell, node in spells:
        first = firsts.setdefault(unordered(node.cards("needs")), spell)
        if first is not spell:
            message = f"`{spell.name}` needs the same ingredients as `{first.name}`"
            hint = "change one of them, or write one spell with a `choose`"
            note = Note(field_span(first.statement, "needs"), f"`{first.name}` needs these")
            unit.warn("same-ingredients", message, field_span(spell.statement, "needs"), hint, note)


def _never_offered(unit: Unit, spells: list[tuple[Declaration, TypedNode]]) -> None:
    """A mission offers every spell by itself. Any other game must say `cast`."""
    games = {one.word.key for one in unit.declarations if _is_playable(one.word)}
    if (
        games
        and "mission" not in games
        and not (unit.uses["cast"] or "cast" in unit.maybe_used or unit.is_partial)
    ):
        hint = "write `cast` on a field, or wherever a player may cast one"
        unit.warn("impossible-spell", "no spell can ever be cast", spells[0][0].statement.head, hint)


def _peeking(unit: Unit, spells: list[tuple[Declaration, TypedNode]]) -> None:
    if not any(node.text("hands") == "hidden" for key in ("race", "variant") for node, _ in unit.uses[key]):
        return
    for spell, node in spells:
        condition = node.expression("only_if")
        if condition and any(_kind(unit, name) == "card" for name in _held_by_others(condition)):
            message = "this looks into a hidden hand, so the offer of the spell would give a card away"
            hint = "ask it with an `if` in the spell's block instead"
            unit.error("hidden-value", message, field_span(spell.statement, "only_if"), hint)


def _held_by_others(expression: Expr) -> Iterator[str]:
    for part in walk(expression):
        match part:
            case Holds(holder, ThingName(name)) | AmountOf(name, holder) if holder not in (None, THE_READER):
                yield name


def _is_playable(word: Word) -> bool:
    return bool(word.kind and word.kind.fits(("playable",)))


def _words_of_other_games(unit: Unit, spells: list[TypedNode]) -> None:
    """A spell stands in no game, so any word passes in it at first. It must suit a game of this project."""
    present = {context for one in unit.declarations if _is_playable(one.word) for context in one.word.opens}
    absent = {
        c for word in unit.vocabulary.declarations.values() if _is_playable(word) for c in word.opens
    } - present
    if not present or unit.is_partial:
        return
    inside = {id(node.data) for spell in spells for node in spell.walk()}
    for word in unit.vocabulary.instructions.values():
        if word.where and absent.issuperset(word.where):
            for node, statement in unit.uses[word.key]:
                if id(node.data) in inside:
                    message = f"`{word.key}` only works {unit.vocabulary.contexts[word.where[0]]}"
                    unit.error(
                        "misplaced", message, statement.head, "this project has none; use another word"
                    )


class _Stock:
    """How many of each ingredient a player could come to hold, on the most generous count."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        decks = [one for one in unit.declarations if one.word.key == "deck"]
        self.is_known = not unit.is_partial and all(one.is_sound for one in decks)
        self.has_game = any(_is_playable(one.word) for one in unit.declarations)
        dealt = {node.text("deck") for node, _ in unit.uses["deal from"]}
        dealt_out = {name for node, _ in unit.uses["race"] for name in node.names("dealt_out")}
        cards = {deck.name: deck.cards("cards") for deck in unit.sound_nodes("deck")}
        self.copies = Counter(card for deck in cards.values() for card in deck)
        self.dealt = {card for name, deck in cards.items() if name in dealt | dealt_out for card in deck}
        self.unlimited = {card for name in dealt_out for card in cards.get(name, ())}

    def shortage(self, name: str, count: int) -> tuple[str, str] | None:
        """What is wrong, and a hint."""
        node, symbol = self.unit.sound_node(name), self.unit.symbols.get(name)
        if not (node and symbol and self.is_known) or name in self.unit.maybe_used:
            return None
        is_card = symbol.kind.name == "card"
        copies = self.copies[name] if is_card else node.number("copies", 1)
        if not copies:
            return f"no deck holds `{name}`", "add it to a deck's `cards:`"
        if copies < count:
            hint = "add more to a deck's `cards:`" if is_card else f"give it `copies: {count}`"
            return f"it needs {count} of `{name}`, but the game has only {copies}", hint
        if (limit := node.number("limit", count)) < count and name not in self.unlimited:
            return (
                f"it needs {count} of `{name}`, but a hand holds only {limit}",
                "raise its `limit:`",
            )
        if node.text("kind") in _NEVER_KEPT:
            return f"`{name}` is an event, which nobody keeps", "give it another `kind:`"
        if self.has_game and not (symbol.is_given or name in self.dealt):
            hint = (
                "write `deal 1 from` its deck somewhere" if is_card else f"write `take {name}` on some card"
            )
            return f"nothing gives `{name}`", hint
        return None
