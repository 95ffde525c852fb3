"""Which lines would bring a thing about, and what stands in their way. It reads content without playing it.

`finding` follows the blocks, `conditions` turns what guards them into formulas, and `needs` says what a
formula asks for.
"""

from .finding import Guard, SourceLine, is_a_step, sources_of
from .needs import Level, Needs, any_of, needs_of

__all__ = ["Guard", "Level", "Needs", "SourceLine", "any_of", "is_a_step", "needs_of", "sources_of"]
