"""Translate a project's text through gettext PO files.

It works on the bundle, and finds texts by their slots, so it knows no rule system.
"""

from ..driver import Compilation
from .applying import translated, with_rules_in
from .catalogue import Catalogue, read_catalogue
from .updating import Completeness, updated

__all__ = [
    "Catalogue",
    "Completeness",
    "in_its_own_language",
    "read_catalogue",
    "translated",
    "updated",
    "with_rules_in",
]


def in_its_own_language(compilation: Compilation) -> Compilation:
    """A project that is written in German gets the standard library in German."""
    if compilation.bundle is None or "language" not in compilation.bundle:
        return compilation
    return Compilation(
        compilation.diagnostics, with_rules_in(compilation.bundle, compilation.bundle["language"])
    )
