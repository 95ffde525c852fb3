"""People's games, for the terminal and as JSON.

Each line of a player's text stands in quotes, so that it passes neither for ours nor for a formula.
"""

from ....analysis.playtests import Playtests
from ....analysis.playtests.retracing import SavedGame, Spot
from ....analysis.simulation import PEOPLE, Simulation
from ....runtime.kernel.text import listed
from ...output import Output


def sum_up_people(output: Output, people: Playtests, bots: Simulation) -> None:
    if (visits := people.visits(bots)).rows:
        games = len(people.games)
        rows = [
            [stage.name, f"{count} of {games}", *(f"{share:.0%}" for share in shares)]
            for stage, count, shares in visits.rows
        ]
        output.table("Where they went", ["", PEOPLE, *visits.groups], rows)
    if stalls := people.stalls:
        rows = [[after, str(len(moves)), str(max(moves))] for after, moves in stalls]
        output.table("Where they stalled", ["longest with nothing new, after", "games", "most moves"], rows)
    for riddle, asked, answers in people.riddles:
        output.say(f"Answers to: {_named(riddle)}, which came up in {asked} of the games")
        for answer in answers:
            output.say(f"  {answer.games:>4}  {'yours' if answer.is_accepted else 'wrong'}  “{answer.text}”")
        output.say()
    for spot, remarks in people.notes.items():
        output.say(f"Notes on: {_named(spot)}")
        for one in remarks:
            label = f", on “{one.label}”" if one.label else ""
            output.say(f"  “{one.file}”, {one.player}, after move {one.move:,}{label}:")
            output.say("\n".join(f"    “{line}”" for line in one.lines))
        output.say()
    _list_files(output, people)


def _list_files(output: Output, people: Playtests) -> None:
    if people.games:
        output.say("The games:")
    for one in people.games:
        output.say(f"  “{one.sent.file}”: {one.ending}. {one.course}")
        if one.sent.copies:
            output.say(f"    Also sent as {_quoted(one.sent.copies)}, and counted once.")
        for doubt in one.doubts:
            output.say(f"    {doubt}")
        if one.later_answers:
            output.say(f"    Its later answers, right or wrong: {_quoted(one.later_answers)}.")
    if people.unused:
        output.say("Not used:")
    for file, cause in people.unused:
        output.say(f"  “{file}” {cause}")


def _quoted(texts: list[str]) -> str:
    return listed(f"“{text}”" for text in texts)


def _named(spot: Spot) -> str:
    return f"{spot.name} ({spot.place})" if spot.place else spot.name


def figures_of(people: Playtests, bots: Simulation) -> dict[str, object]:
    visits = people.visits(bots)
    return {
        "games": 0,
        "saves": list(map(_about, people.games)),
        "unused": [one._asdict() for one in people.unused],
        "went": [
            {"path": stage.path, "games": games, "bots": dict(zip(visits.groups, shares, strict=True))}
            | _located(Spot(stage.name, stage.place))
            for stage, games, shares in visits.rows
        ],
        "stalls": [one._asdict() for one in people.stalls],
        "riddles": [
            _located(riddle) | {"asked": asked, "answers": [one._asdict() for one in answers]}
            for riddle, asked, answers in people.riddles
        ],
        "notes": [
            {"on": _located(spot), **one._asdict()}
            for spot, remarks in people.notes.items()
            for one in remarks
        ],
    }


def _about(saved: SavedGame) -> dict[str, object]:
    return {
        "file": saved.sent.file,
        "copies": saved.sent.copies,
        "party": list(saved.party),
        "bots": saved.sent.history.bots,
        "ending": saved.ending,
        "moves": saved.moves,
        "moves_followed": saved.moves_followed,
        "doubts": saved.doubts,
        "later_answers": saved.later_answers,
    }


def _located(spot: Spot) -> dict[str, object]:
    return {"what": spot.name, **(spot.place._asdict() if spot.place else {})}
