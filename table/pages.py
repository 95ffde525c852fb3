"""Turn a table into HTML. A page is a few named parts, each a template, and the story.

The templates of a player or an onlooker are given views and events, never the state.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from jinja2 import TemplateError
from markupsafe import Markup

from ..press.guides.guide import Guide, Guides
from ..runtime import Choice, ContentError, Event, Move, QuestwrightError, RuleSystem, SetupError, view
from ..runtime.kernel.events import last_reading, since_last_move
from ..runtime.kernel.things import Thing
from ..runtime.kernel.views import choice
from ..runtime.language import SYSTEMS
from ..runtime.notes import LONGEST_NOTE
from .art import Art, Icons, has_sounds
from .hands import Hand, hands
from .inspection import variables
from .rendering import environment, remembered
from .seating import ORGANISER, Link
from .table import RefusedError, Table

STYLE_SHEETS = ("page", "layout", "boards", "missions", "clocks", "scenes", "races", "art")

_OF_A_SYSTEM = ("front", "board", "purse", "controls", "again")
_MOST_NEWS = 200  # events. One who is out of the game never moves again
_OF_THE_GAME = ("status", "vitals", "board", "latest", "hints", "moves")


class Invitation(NamedTuple):
    label: str
    holder: int | None  # `None` is a bot
    url: str
    is_online: bool


class Referred(NamedTuple):
    """A bot's decision, as it is put to people."""

    hand: Hand
    wish: Choice
    others: Sequence[Choice]
    reading: Sequence[Event]


class DeviceControls(NamedTuple):
    """What a page has besides, where one device is the whole table."""

    menu: Markup
    hand_over: Markup
    sending: Markup


class Pages:
    def __init__(self, table: Table, art: Art, origin: str = "") -> None:
        """`origin` is what links begin with."""
        self.table = table
        self.art = art
        self.origin = origin
        self._icons: Icons | None = None
        self._guides: Guides | None = None
        self._sheet = ("", "")  # of help, and the revision that it is for
        self.templates = environment(art)
        self.templates.globals |= {
            "tr": lambda template, *values: self.table.state.tr(template, *values),
            "plural": lambda one, many, count: self.table.state.tr.plural(one, many, count),
            "guide": lambda: self.guide,
            "listed": self.listed,
        }

    @property
    def guide(self) -> Guide:
        if not self._guides or self._guides.game is not self.table.game:
            self._guides = Guides(self.table.game)
        return self._guides.to(self.table.state)

    def listed(self, seats: Sequence[str]) -> str:
        state, bots = self.table.state, self.table.playthrough.bots
        labels = {seat: state.labels[state.seat_numbers[seat]] for seat in seats}
        return state.tr.listed(
            state.tr("{} (a bot)", label) if seat in bots else label for seat, label in labels.items()
        )

    def device_controls(self, link: Link) -> DeviceControls | None:
        return None

    def page_of(self, system: RuleSystem) -> dict[str, Any]:
        """What its template defines."""
        if not system.page:
            raise SetupError(f"The rule system `{system.name}` has no page for the browser.")
        try:
            module = self.templates.get_template(system.page).module
            vitals = getattr(module, "vitals", None)
            return {name: getattr(module, name) for name in _OF_A_SYSTEM} | {"vitals": vitals}
        except (ImportError, OSError, TemplateError, AttributeError) as error:
            raise system.broken(f"its page `{system.page}`", error) from error

    def render(self, template: str, **values: object) -> str:
        if (icons := self.art.icons()) is not self._icons:
            self._icons = icons
            remembered.cache_clear()
        return icons.put_into(self.templates.get_template(f"{template}.html").render(values))

    def _theme(self) -> Markup:
        links = Markup('<link rel="stylesheet" href="/static/themed.css"><link rel="stylesheet" href="{}">')
        return links.format(sheet) if (sheet := self.art.sheet()) else Markup()

    def whole(self, link: Link) -> str:
        """The frame, which the page fills through its socket."""
        language = self.table.game.bundle.get("language", "en")
        return self.render(
            "page",
            title=self.table.title,
            role=link.role,
            sheets=STYLE_SHEETS,
            language=language,
            direction=direction(language),
            theme=self._theme(),
        )

    def parts(self, link: Link, online: Collection[Link]) -> dict[str, str]:
        table, state = self.table, self.table.state
        shown: dict[str, Any] = {
            "role": link.role,
            "is_writer": table.is_writer(link),
            "title": table.title,
            "system": SYSTEMS[state.stage.system],
            "labels": dict(zip(state.seats, state.labels, strict=True)),
            "bots": table.playthrough.bots,
            "device": self.device_controls(link),
            "has_sounds": has_sounds(table.game),
        }
        fault = ""
        try:
            parts = self._game(link, shown)
        except ContentError as error:
            parts, fault = dict.fromkeys(_OF_THE_GAME, ""), str(error)
        parts["notices"] = self.render(
            "notices",
            **shown,
            fault=fault,
            errors=table.errors,
            warnings=table.warnings,
            setback=table.setback,
            losses=table.losses,
            is_outdated=table.is_outdated,
        )
        if table.is_watched:
            parts["theme"] = self._theme()
        if link == ORGANISER:
            parts["seats"] = self.render("seats", **shown, **self._seats(online))
        if table.is_writer(link):
            test = "" if fault else table.playthrough.as_test("A game as it was played")
            parts["state"] = self.render("state", seed=state.seed, values=list(variables(state)), test=test)
        return parts

    def notebook(self, link: Link) -> str:
        playthrough, seats = self.table.playthrough, self.table.seats_of(link)
        return self.render(
            "notebook",
            topics=playthrough.topics(seats),
            notes=playthrough.notes_of(seats),
            longest=LONGEST_NOTE,
            device=self.device_controls(link),
        )

    def story(self, link: Link, events: Sequence[Event]) -> str:
        return self._told(self._for(link, events))

    def _for(self, link: Link, events: Sequence[Event]) -> list[Event]:
        seats = self.table.state.seats if self.table.is_writer(link) else (None, *self.table.seats_of(link))
        return [event for event in events if event.kind != "move" and any(map(event.is_for, seats))]

    def _told(self, events: Sequence[Event]) -> Markup:
        labels = dict(zip(self.table.state.seats, self.table.state.labels, strict=True))
        return Markup(self.render("story", events=events, labels=labels) if events else "")

    def refusal(self, error: QuestwrightError, *, is_trusted: bool) -> str:
        """Only the organiser is told the names of files on this computer."""
        reason = str(error) if isinstance(error, RefusedError) else type(error).__name__
        return self.render("refusal", reason=reason, message=str(error), is_trusted=is_trusted)

    def _game(self, link: Link, shown: dict[str, Any]) -> dict[str, str]:
        table, state, seats = self.table, self.table.state, self.table.seats_of(link)
        own = list(hands(state, seats))
        acting = [hand for hand in own if hand.choices]
        latest = self._for(link, since_last_move(table.events[-_MOST_NEWS:], seats)) if seats else []
        shown = shown | {
            "hands": own,
            "acting": acting,
            "view": (acting or own)[0].view if own else view(state, None),
            "undo": table.move_to_undo(link),
            "rules": self.page_of(shown["system"]),
            "referred": [self._referred(one.move) for one in table.referrals_to(link)],
            "left_to_people": [one.move.seat for one in table.referrals],
            "latest": self._told(latest),
            "aim": self.guide.aim(state),
            "has_begun": table.has_begun,
            "hints": {hint.topic: hint for hand in own for hint in self.guide.hints(state, hand.view)},
            "score": self.guide.score(state),
        }
        return {name: self.render(name, **shown) for name in _OF_THE_GAME} | {"sheet": self._help_sheet()}

    def _referred(self, move: Move) -> Referred:
        """The bot tells the table what it has read, as a player would."""
        (hand,) = hands(self.table.state, [move.seat])
        wish = choice(self.table.state, move)
        others = [one for one in hand.choices if one != wish]
        reading = last_reading(self.table.events, move.seat) if hand.view.private else []
        return Referred(hand, wish, others, reading)

    def _help_sheet(self) -> str:
        """It is the same for every link."""
        if self._sheet[0] != self.table.revision:
            state = self.table.state
            sheet = self.render("help", aim=self.guide.aim(state), rules=self.guide.rules(state))
            self._sheet = self.table.revision, sheet
        return self._sheet[1]

    def _seats(self, online: Collection[Link]) -> dict[str, object]:
        table, state = self.table, self.table.state
        invitations = []
        for seat, label, number in zip(state.seats, state.labels, table.seating.holders, strict=False):
            link, holder = Link("player", number), None if seat in table.playthrough.bots else number
            invitations.append(
                Invitation(label, holder, self.origin + table.seating.path(link), link in online)
            )
        things: dict[str, list[Thing]] = defaultdict(list)
        for thing in table.game.content.things.values():
            things[thing.kind.name].append(thing)
        return {
            "invitations": invitations,
            "origin": self.origin,
            "playing": state.rules.name,
            "playables": table.game.playables.values(),
            "things": things,
        }


def direction(language: str) -> str:
    from babel import Locale, UnknownLocaleError  # an export's frame is made beforehand

    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(language.replace("-", "_")).text_direction
    return "ltr"
