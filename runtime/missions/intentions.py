"""What a writer tells `questwright prove`. None of it changes how a mission plays."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..common.control import CONDITION
from ..kernel.errors import Place
from ..kernel.flows import Env, Flow, Getter
from ..kernel.state import State
from ..words.slots import Label
from ..words.vocabulary import Body, Vocabulary

words = Vocabulary()

_SLOTS = {**CONDITION, "title": Label()}
_CLAIM: dict[str, Any] = {"where": ("mission",), "into": "claims", "many": True}


class Claim(NamedTuple):
    is_always: bool
    condition: Getter
    title: str
    place: Place


@words.part("always <condition> [<title>]", _SLOTS, **_CLAIM)
def always(condition: Getter, place: Place, title: str = "") -> Claim:
    """A claim for `prove`: in every game, this holds whenever no card is being dealt with."""
    return Claim(True, condition, title, place)


@words.part("possibly <condition> [<title>]", _SLOTS, **_CLAIM)
def possibly(condition: Getter, place: Place, title: str = "") -> Claim:
    """A claim for `prove`: in some game, this comes to hold."""
    return Claim(False, condition, title, place)


@words.instruction("fateful", body=Body.INLINE)
@dataclass(eq=False)
class Fateful:
    """Run the block. It may cost the players their win, and `prove` is not to warn of that."""

    body: Flow

    def __call__(self, state: State, env: Env) -> Flow:
        return self.body
