"""Small helpers for the sentences of diagnostics."""

from ..runtime.kernel.text import listed
from ..runtime.words.vocabulary import Vocabulary


def article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" and not noun.startswith("use") else f"a {noun}"


def kind_names(vocabulary: Vocabulary, wanted: tuple[str, ...]) -> list[str]:
    """The kinds that have these names or traits, with built-in things by their own name."""
    built_in = [thing.kind for thing in vocabulary.things]
    known = [kind for kind in vocabulary.kinds if kind not in built_in]
    traits = {trait for kind in vocabulary.kinds for trait in kind.traits}
    names = [kind.name for kind in known if kind.fits(wanted)]
    return list(dict.fromkeys([*names, *(name for name in wanted if name not in traits)]))


def one_of(words: list[str] | tuple[str, ...]) -> str:
    return listed((f"`{word}`" for word in words), "or")


def aside(sentence: str) -> str:
    """A line of help, made to stand as a hint."""
    return sentence[:1].lower() + sentence[1:].removesuffix(".")
