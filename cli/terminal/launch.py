"""`questwright play`: start or resume a game, and say how it stands at the end."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ...runtime import (
    FileError,
    Game,
    OutdatedSaveError,
    Playthrough,
    SetupError,
    load_playthrough,
    save_playthrough,
)
from ...runtime.clocks.campaign import Course
from ...runtime.setup import Setup, seat_people
from ..content import load_game
from ..output import FAULT, Output
from ..paths import locate
from .boards import ask_number, drawer_for
from .save_files import autosave_file, make_room, unused_name
from .screen import Screen
from .session import Session


@dataclass(frozen=True)
class Options:
    setup: Setup
    save: Path | None
    resume: Path | None
    resting_point: bool


def launch(output: Output, path: str, options: Options) -> None:
    game = load_game(output, path, for_players=True)
    screen = Screen(game.content.tr, silent=output.is_json)
    try:
        playthrough, save = (
            _resume(game, screen, options) if options.resume else _begin(game, screen, path, options)
        )
    except (EOFError, KeyboardInterrupt):
        screen.show("")
        return
    if save:
        save_playthrough(playthrough, save)
    screen.tell(screen.tr("Type a move or its number. `help` lists what else you can do."), "dim")
    session = Session(playthrough, screen, save)
    session.run()
    state = playthrough.state
    if session.save and session.is_saved:
        again = (
            screen.tr("play again")
            if session.save == save and not (options.save or options.resume)
            else screen.tr("add --resume {}", session.save)
        )
        screen.tell(
            screen.tr("The game is saved.")
            + ("" if state.outcome else " " + screen.tr("To go on, {}.", again))
        )
    output.status = FAULT if session.has_failed or not session.is_saved else 0
    output.data(
        moves=playthrough.moves(),
        refused=session.refused,
        legal=[str(move) for move in state.moves()],
        outcome=state.outcome and asdict(state.outcome),
    )


def _begin(game: Game, screen: Screen, path: str, options: Options) -> tuple[Playthrough, Path | None]:
    setup, save, earlier = options.setup, options.save, None
    rules = game.playable(setup.start or _ask_what_to_play(game, screen))
    rules.seat(setup.party, setup.players)  # a wrong call is refused before any question
    if screen.is_interactive:
        if save is None:
            save = autosave_file(locate(path), rules.name)
            earlier, question = _unfinished(game, screen, save) if setup.seed is None else (None, "")
            # Whoever types the same command again may well mean the same game.
            if earlier and setup.fits(earlier) and screen.confirm(question):
                return earlier, save
        screen.tell(rules.label, "bold yellow")
        setup = drawer_for(rules, screen.tr).ask_seating(screen, rules, setup)
    state = setup._replace(start=rules.name).first_state(game)
    if (
        earlier
        and isinstance(rules, Course)
        and screen.confirm(screen.tr("Keep the progress of the earlier campaign?"))
    ):
        rules.take_over(state, earlier.state)
    playthrough = Playthrough(state)
    seat_people(playthrough, setup.players or 1, setup.bots or 0)
    if save:
        make_room(save, screen)
    return playthrough, save


def _ask_what_to_play(game: Game, screen: Screen) -> str | None:
    if not screen.is_interactive or len(choices := game.main_playables()) < 2:
        return None
    for number, playable in enumerate(choices, 1):
        screen.tell(f"{number:>4}  {playable.label} ({playable.kind.name})")
    return choices[ask_number(screen, screen.tr("Which one"), range(1, len(choices) + 1)) - 1].name


def _unfinished(game: Game, screen: Screen, save: Path) -> tuple[Playthrough | None, str]:
    """The game in the autosave, if it can go on, and the question that offers it."""
    if not save.exists():
        return None, ""
    question = screen.tr("There is an unfinished game. Go on with it?")
    try:
        playthrough = load_playthrough(game, save)
    except FileError as error:
        screen.tell(str(error), "red")
        kept = save.rename(unused_name(save, "old"))
        screen.tell(screen.tr("It is kept, unchanged, as {}.", kept))
        if not isinstance(error, OutdatedSaveError):
            return None, ""
        playthrough, question = error.fallback, screen.tr("Go on from the start of that round?")
    return None if playthrough.state.outcome else playthrough, question


def _resume(game: Game, screen: Screen, options: Options) -> tuple[Playthrough, Path]:
    assert options.resume
    save = options.save or options.resume
    is_same_file = save.resolve() == options.resume.resolve()
    try:
        playthrough = load_playthrough(game, options.resume)
    except OutdatedSaveError as error:
        if not (options.resting_point or screen.is_interactive):
            offer = screen.tr(
                "The file is unchanged. Add --resting-point to go on from the start of that round."
            )
            raise FileError(f"{error}\n{offer}") from None
        screen.tell(str(error), "red")
        if not (options.resting_point or screen.confirm(screen.tr("Go on from the start of that round?"))):
            raise FileError(screen.tr("{} is unchanged.", options.resume)) from None
        playthrough = error.fallback
        if is_same_file:
            save, is_same_file = unused_name(save, "resumed"), False
    state, setup = playthrough.state, options.setup
    if not Setup(party=setup.party, seed=setup.seed).fits(playthrough):
        raise SetupError(
            screen.tr("A saved game keeps its party and its seed. Leave out --party and --seed.")
        )
    if setup.players is not None or setup.bots is not None:
        state.rules.seat(state.seats, setup.players)
        bots = len(playthrough.bots) if setup.bots is None else setup.bots
        seat_people(playthrough, setup.players or playthrough.players + len(playthrough.bots), bots)
    if not is_same_file:
        make_room(save, screen)
    return playthrough, save
