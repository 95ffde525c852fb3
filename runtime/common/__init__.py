"""The words that every rule system shares."""

from ..words.vocabulary import Vocabulary
from . import control, counters, decks, endings, pictures, prices, questions, riddles, routines, testing

WORDS = Vocabulary.of(
    *(
        module.words
        for module in (
            control,
            counters,
            questions,
            prices,
            riddles,
            routines,
            decks,
            pictures,
            endings,
            testing,
        )
    )
)
