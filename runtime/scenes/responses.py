"""`on …:` blocks and special uses: how talents, deeds, wounds, characters and scenes change play."""

from typing import NamedTuple

from ..common.offers import TERMS, Offer
from ..common.reactions import Reaction, reacting
from ..kernel.flows import Env, Flow, Result
from ..kernel.state import State
from ..kernel.things import Thing
from ..words.slots import Label, Many, OneOf, Reference
from ..words.vocabulary import Body, Vocabulary
from .attempts import ATTEMPT
from .cards import FAILURES, LADDER, SUCCESSES

words = Vocabulary(
    contexts={
        "on action": "in `on action` or `on threat`",
        "on result": "in `on result`",
        "on suffer": "in `on suffer`",
        "result": "once a card has been played",
    }
)

_RESPONSE = reacting("responses", "card")
_SUBJECTS = {"subjects": Many(Reference("outcome deck", "skill"), separator="or")}


@words.part(
    "<results>",
    {"results": Many(OneOf(LADDER, {"pass": SUCCESSES, "miss": FAILURES}))},
    key="result",
    where=("results",),
    into="outcomes",
    many=True,
    distinct="results",
    body=Body.INLINE,
    opens=("result",),
    printed="{results}",
)
class ResultBlock(NamedTuple):
    """`fumble`, `fail`, `fail_but` (together `miss`), `success_but`, `success`, `critical` (`pass`)."""

    results: tuple[str, ...]
    body: Flow


def by_result(blocks: tuple[ResultBlock, ...]) -> dict[str, Flow]:
    return {result: block.body for block in blocks for result in block.results}


@words.part(
    "on scene",
    **_RESPONSE,
    printed={"": "As each scene begins:", "of scene": "As the scene begins, for each character:"},
)
def on_scene(body: Flow) -> Reaction:
    """Runs as each scene begins."""
    return Reaction.to("scene", body)


@words.part(
    "on action [<subjects>]",
    _SUBJECTS,
    opens=("on action",),
    **_RESPONSE,
    printed="Before you draw for an action[ ({subjects})]:",
)
def on_action(body: Flow, subjects: tuple[Thing, ...] = ()) -> Reaction:
    """Runs before you draw for an action with one of these decks or skills, or with any."""
    return Reaction.to("action", body, subjects)


@words.part(
    "on threat [<decks>]",
    {"decks": Many(Reference("outcome deck"), separator="or")},
    opens=("on action",),
    **_RESPONSE,
    printed="Before you draw against a threat[ ({decks})]:",
)
def on_threat(body: Flow, decks: tuple[Thing, ...] = ()) -> Reaction:
    """Runs before you draw against a threat."""
    return Reaction.to("threat", body, decks)


@words.part(
    "on result [<subjects>]",
    _SUBJECTS,
    holds=("results",),
    opens=("on result", "result"),
    **_RESPONSE,
    printed="When you have played a card[ ({subjects})]:",
)
def on_result(
    body: Flow, subjects: tuple[Thing, ...] = (), outcomes: tuple[ResultBlock, ...] = ()
) -> Reaction:
    """Runs when you have played a card, before it counts. It can have a block for each result."""
    blocks = by_result(outcomes)

    def for_the_result(state: State, env: Env) -> Result:
        return blocks.get(state.values[ATTEMPT].result)

    return Reaction.to("result", Flow(body.name, for_the_result, lambda state, env: body), subjects)


@words.part(
    "on suffer [<harms>]",
    {"harms": Many(Reference("harm"), separator="or")},
    opens=("on suffer",),
    **_RESPONSE,
    printed="When you suffer harm[ ({harms})], before resistance:",
)
def on_suffer(body: Flow, harms: tuple[Thing, ...] = ()) -> Reaction:
    """Runs when an action's harm of one kind has been added up, before resistance."""
    return Reaction.to("suffer", body, harms)


@words.part(
    "use <title> [if <only_if>]",
    {"title": Label(), **TERMS},
    key="special use",
    into="use",
    where=("special use",),
    body=Body.WHOLE,
    printed="Spend this card on “{title}”[, if {only_if}]:",
)
class SpecialUse(Offer):
    """Another way to spend the card. It is offered before its holder draws, and in free play."""
