"""A number that the writer chooses for paper. Play on a screen has no use for it."""

from ..words.slots import Whole
from ..words.vocabulary import Vocabulary, Word

PIN = "number"

_HOLDERS = ("item kind", "mystery", "location", "flag", "counter", "scene")
_HELP = 'The number that it goes by in print, as in "marker 14". Without it, `print` gives one.'

words = Vocabulary([Word("field", PIN, {PIN: Whole(1, 9_999)}, _HELP, dict, _HOLDERS)])
