"""Find every text of a bundle that players read or type."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from ...runtime.common.pictures import FILES
from ...runtime.kernel.errors import Place
from ...runtime.kernel.things import STANDARD
from ...runtime.language import VOCABULARY
from ...runtime.words import slots
from ...runtime.words.nodes import TypedNode, typed_declarations
from ...runtime.words.vocabulary import Word
from ..bundle import Bundle
from ..project import MANIFEST
from .markup import as_markup

TEST = "test"  # its texts are the writer's own, and players never see them
KNOWN_AS = "known_as"  # the slot that names a text in moves, which must be the same in every language
SEPARATOR = "|"  # between the spellings of an answer
_NOT_READ = (KNOWN_AS, *FILES, "mark")  # quoted, but a name or a sign and not words
_ANSWER = ", answer"


class Form(Enum):
    PLAIN = "taken as it stands"
    MARKED_UP = "with the markup of prose"
    TYPED = "spellings of what a player types"


class Key(NamedTuple):
    """How a PO file knows a text: its `msgctxt` and `msgid`."""

    context: str
    original: str

    @property
    def is_answer(self) -> bool:
        return self.context.endswith(_ANSWER)


@dataclass(frozen=True)
class Text:
    key: Key
    form: Form
    placeholders: dict[str, Any]  # the expression that each stands for
    node: dict[str, Any]  # to be rewritten in place
    slot: str
    place: Place
    path: tuple[str, ...]  # what encloses it, for the translator
    word: Word | None = None
    holder: TypedNode | None = None
    is_standard: bool = False  # of the standard library

    @property
    def role(self) -> str:
        """What sort of text it is, such as a title or an offer."""
        return self.word.key if self.word and self.slot in ("text", "texts") else self.slot

    @property
    def keys(self) -> tuple[Key, ...]:
        """Each under which a file may have it, its own first: it gains and loses namesakes with edits."""
        context = self.key.context.removesuffix(f" ({self.role})")
        others = (Key(one, self.key.original) for one in (f"{context} ({self.role})", context))
        return tuple(dict.fromkeys([self.key, *others]))

    @property
    def rivals(self) -> tuple[int, str] | None:
        """Equal for texts that players must be able to tell apart, such as the options of one choice."""
        is_distinct = self.word and self.word.distinct == self.slot
        return (id(self.holder), self.word.into) if self.word and is_distinct else None


def texts_of(bundle: Bundle) -> Iterator[Text]:
    if bundle.get("title"):
        yield Text(Key("title", bundle["title"]), Form.PLAIN, {}, bundle, "title", Place(MANIFEST, 1), ())
    for node in typed_declarations(VOCABULARY, bundle["declarations"]):
        if node.word.key != TEST:
            context = f"{node.word.key} {node.name}".strip().replace(STANDARD, "")
            texts = _with_roles(list(_texts_in(node, None, context, ())))
            is_standard = node.name.startswith(STANDARD)
            yield from (replace(text, is_standard=True) for text in texts) if is_standard else texts


def _with_roles(texts: list[Text]) -> Iterator[Text]:
    """The title "Open" and the offer "Open" are two words in most languages, so each gets an entry."""
    roles: dict[Key, set[str]] = defaultdict(set)
    for text in texts:
        roles[text.key].add(text.role)
    for text in texts:
        key = Key(f"{text.key.context} ({text.role})", text.key.original)
        yield replace(text, key=key) if len(roles[text.key]) > 1 else text


def _form_of(slot: slots.Slot) -> Form | None:
    if isinstance(slot, slots.Many) and isinstance(slot.of, slots.Label):
        return Form.TYPED
    if isinstance(slot, slots.Wording):
        return Form.MARKED_UP
    return Form.PLAIN if isinstance(slot, slots.Label) else None


def _texts_in(
    node: TypedNode, holder: TypedNode | None, context: str, path: tuple[str, ...]
) -> Iterator[Text]:
    for key, slot in node.slots():
        form = _form_of(slot)
        if form is None or key in _NOT_READ:
            continue
        original, placeholders = _written(form, node.data[key])
        if original.strip():
            where = Key(context + _ANSWER if form is Form.TYPED else context, original)
            about = path if key in ("text", "texts") else (*path, key)
            yield Text(where, form, placeholders, node.data, key, node.place, about, node.word, holder)
    for inner in node.inner():
        step = " ".join([*inner.word.leading[:1], *inner.names("results"), inner.name]).strip()
        yield from _texts_in(inner, node, context, (*path, step) if step else path)


def _written(form: Form, data: Any) -> tuple[str, dict[str, Any]]:
    if form is Form.MARKED_UP:
        return as_markup(data)
    return (f" {SEPARATOR} ".join(data) if form is Form.TYPED else data), {}
