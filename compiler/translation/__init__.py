"""Translate a project's text through gettext PO files.

It works on the bundle, and finds texts by their slots, so it knows no rule system.
"""

from .applying import translated, with_rules_in
from .catalogue import Catalogue, read_catalogue
from .updating import Completeness, updated

__all__ = ["Catalogue", "Completeness", "read_catalogue", "translated", "updated", "with_rules_in"]
