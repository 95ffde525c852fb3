"""Bots for missions.

`newcomers` play by what they have been shown, which is in their `memory`, and weigh `offers` by it.
`veterans` know the scenario:
they follow a route, a list of `errands` that `routes` finds by trying things out. `tactics` spends the
crystals of both.
"""

from .newcomers import Newcomers as Purposeful

__all__ = ["Purposeful"]
