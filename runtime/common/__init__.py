"""The words that every rule system shares."""

from ..words.vocabulary import Vocabulary
from . import (
    control,
    counters,
    decks,
    dice,
    endings,
    giving,
    loops,
    lots,
    pictures,
    pins,
    prices,
    questions,
    riddles,
    rolling,
    routines,
    rulesets,
    testing,
)

WORDS = Vocabulary.of(
    *(
        module.words
        for module in (
            control,
            loops,
            counters,
            questions,
            lots,
            prices,
            giving,
            riddles,
            routines,
            decks,
            dice,
            rolling,
            pictures,
            pins,
            endings,
            rulesets,
            testing,
        )
    )
)
