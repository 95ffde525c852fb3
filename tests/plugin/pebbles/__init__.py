"""Pebbles: take turns to take from a heap. Whoever takes the last one wins."""

from pathlib import Path

from questwright.runtime import RuleSystem

from .rules import words

SYSTEM = RuleSystem(
    name="pebbles",
    words=words,
    context="heap",
    board="pebbles.terminal:HeapDrawer",
    page="pebbles:page.html",
    bot="pebbles.bot:Counter",
    printer="pebbles.paper:pack",
    locale=Path(__file__).parent / "locale",
)
