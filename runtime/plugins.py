"""Rule systems that other packages add, through an entry point.

Looking for them is slow, so it waits until a source or a bundle has something that the language lacks.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from .. import schemas
from .files import BUNDLE
from .kernel.phrasebook import add_catalogues
from .kernel.things import Playable
from .language import SYSTEMS, VOCABULARY
from .words.schemas import schemas as schemas_of
from .words.systems import PluginError, RuleSystem
from .words.vocabulary import Vocabulary

ENTRY_POINTS = "questwright.systems"

PLUGINS: dict[str, RuleSystem] = {}


@cache
def load_plugins() -> dict[str, str]:
    """Add each to the language. Returns why each of the others could not be, by name."""
    from importlib.metadata import entry_points

    failures = {}
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            system = entry.load()
            fault = next(_faults(entry.name, system), "")
        except Exception as error:  # it is another package's code
            fault = repr(error)
        if fault:
            failures[entry.name] = f"the rule system `{entry.name}` ({entry.value}) cannot be loaded: {fault}"
        else:
            _add(system)
    return failures


def require(names: Iterable[str], needed_by: str) -> None:
    """Raises `PluginError` unless each of these rule systems is there."""
    for name in names:
        failure = load_plugins().get(name)
        if name not in SYSTEMS:
            raise PluginError(
                f"{needed_by} cannot be played, since {failure}."
                if failure
                else f"{needed_by} needs the rule system `{name}`. Install the package that has it."
            )


def _faults(name: str, system: object) -> Iterator[str]:
    if not isinstance(system, RuleSystem) or system.name != name:
        yield f"it is no `RuleSystem` called `{name}`"
        return
    if name in SYSTEMS:
        yield "another has that name"
    for word in sorted(_claimed(system.words) & (_claimed(VOCABULARY) | _NOT_DECLARATIONS)):
        yield f"the language already has the {word}"
    for key, declaration in system.words.declarations.items():
        make = declaration.make
        if isinstance(make, type) and issubclass(make, Playable) and make.system != name:
            yield f"the `system` of its `{key}` is not `{name}`"
    schemas_of(Vocabulary.of(VOCABULARY, system.words), BUNDLE.name, BUNDLE.version)  # it may raise


_NOT_DECLARATIONS = {f"declaration `{name}`" for name in ("block", "bundle", "manifest", "save", "table")}


def _claimed(words: Vocabulary) -> set[str]:
    """What must mean one thing in a bundle."""
    return {
        *(f"declaration `{key}`" for key in words.declarations),
        *(f"instruction `{key}`" for key in words.instructions),
        *(f"value `{value.of}{'.' if value.of else ''}{value.key}`" for value in words.values),
        *(f"name `{thing.word}`" for thing in words.things),
        *(f"context `{key}`" for key in words.contexts),
    }


def _add(system: RuleSystem) -> None:
    SYSTEMS[system.name] = PLUGINS[system.name] = system
    VOCABULARY.add(system.words)
    if system.context:
        VOCABULARY.homes[system.context] = system.name
    if system.locale:
        add_catalogues(system.locale)
    schemas.override(schemas_of(VOCABULARY, BUNDLE.name, BUNDLE.version))
