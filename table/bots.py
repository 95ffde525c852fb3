"""The bots at a table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random

from ..analysis.bots import Bot, make_bots
from ..runtime import Event, FileError, Move, QuestwrightError
from .referrals import Referral, decide
from .room import Room

_COURTESY = 5  # a bot takes this many times as long where a person could move instead
_RETRY = 1.0  # seconds, after a move that could not be saved


async def play_bots(room: Room, pause: float, prepare: Callable[[], None] = lambda: None) -> None:
    """They wait before each move, so that people can follow, and do not play to an empty room.

    `prepare` brings what they need, and is called only once one is about to think.
    """
    table = room.table
    bots: dict[str, Bot] = {}
    events: list[Event] | None = None
    heard, considered = 0, ""
    with room.bell() as bell:
        while await bell.wait():
            bell.clear()
            state, revision, seats = table.state, table.revision, table.free_bots
            is_attended = any(table.seats_of(visitor.link) for visitor in room.visitors)
            has_turn = not table.losses and any(move.seat in seats for move in state.moves())
            if revision == considered or not (is_attended and has_turn):
                continue
            considered = revision
            is_rivalled = any(move.seat not in seats for move in state.moves())
            if await _changes_within(room, pause * (_COURTESY if is_rivalled else 1)):
                continue
            try:
                if events is not table.events:
                    prepare()
                    bots = make_bots("purposeful", state, table.playthrough.bots, ())
                    events, heard = table.events, 0
                for bot in bots.values():
                    bot.overhear(table.events[heard:])
                heard = len(table.events)
                rng = Random(f"{state.seed} {len(table.playthrough.moments)}")
                free = {seat: bots[seat] for seat in seats}
                decision = await asyncio.to_thread(
                    decide, state.copy(), free, table.people, rng, table.settled
                )
                if revision == table.revision and isinstance(decision, Referral):
                    table.referrals.append(decision)
                    considered = ""  # another bot may have something to do
                elif revision == table.revision and isinstance(decision, Move):
                    table.make(decision)
            except FileError as error:
                table.setback, considered = str(error), ""
                room.ring()
                await _changes_within(room, _RETRY)
            except QuestwrightError as error:
                table.setback = str(error)
            room.ring()


async def _changes_within(room: Room, seconds: float) -> bool:
    revision = room.table.revision
    with room.bell() as bell, suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while await bell.wait() and revision == room.table.revision:
                bell.clear()
    return revision != room.table.revision
