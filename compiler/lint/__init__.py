"""Warnings: what compiles, but is probably not what the writer meant."""

from ..unit import Unit
from . import missions, names


def lint(unit: Unit) -> None:
    names.lint(unit)
    missions.lint(unit)
