"""Clocks: cards placed face down around a dial, so that its segments ascend."""

from ..words.vocabulary import Vocabulary

WORDS = Vocabulary.of()
