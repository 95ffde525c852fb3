"""Warnings: what compiles, but is probably not what the writer meant. Each module here has a `lint`."""

import importlib
import pkgutil

from ..unit import Unit


def lint(unit: Unit) -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f".{module.name}", __name__).lint(unit)
