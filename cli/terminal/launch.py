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
)
from ...runtime.clocks.campaign import Course
from ...runtime.saves import SaveFile
from ...runtime.setup import GameRequest, seat_people
from ..autosaves import autosave_file
from ..content import load_game
from ..output import FAULT, Output
from ..paths import locate
from .commands import COMMANDS
from .drawer import ask_number, drawer_for
from .save_files import SaveLocks, make_room, unused_name
from .screen import Screen
from .session import Session


@dataclass(frozen=True)
class PlayOptions:
    setup: GameRequest
    save: Path | None
    resume: Path | None
    resting_point: bool


def launch(output: Output, path: str, options: PlayOptions) -> None:
    game = load_game(output, path, for_players=True)
    screen = Screen(game.content.tr, silent=output.is_json)
    with SaveLocks(screen.tr) as claims:
        try:
            playthrough, save = (
                _resume(game, screen, claims, options)
                if options.resume
                else _begin(game, screen, claims, path, options)
            )
        except (EOFError, KeyboardInterrupt):
            screen.show("")
            return
        if save:
            save.write(playthrough)
        screen.tell(screen.tr("Type a move or its number. `help` lists what else you can do."), "dim")
        session = Session(game, playthrough, screen, save, claims)
        session.run(COMMANDS)
    state = playthrough.state
    if session.save and session.is_saved:
        again = (
            screen.tr("play again")
            if session.save == save and not (options.save or options.resume)
            else screen.tr("add --resume {}", session.save.path)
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


def _begin(
    game: Game, screen: Screen, claims: SaveLocks, path: str, options: PlayOptions
) -> tuple[Playthrough, SaveFile | None]:
    setup, earlier = options.setup, None
    rules = game.playable(setup.start or _ask_what_to_play(game, screen))
    rules.seat(setup.party, setup.players)  # a wrong call is refused before any question
    save = claims.claim(options.save) if options.save else None
    if screen.is_interactive:
        if save is None:
            save = claims.claim(autosave_file(locate(path), game, rules.name))
            earlier, outdated = _unfinished(game, screen, save.path) if setup.seed is None else (None, None)
            # Whoever types the same command again may well mean the same game.
            if earlier and setup.fits(earlier) and screen.confirm(_offer(screen, outdated)):
                if outdated:
                    make_room(save.path, screen)
                return earlier, save
        screen.tell(rules.billing, "bold yellow")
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
        make_room(save.path, screen)
    return playthrough, save


def _ask_what_to_play(game: Game, screen: Screen) -> str | None:
    if not screen.is_interactive or len(choices := game.main_playables()) < 2:
        return None
    for number, playable in enumerate(choices, 1):
        screen.tell(f"{number:>4}  {playable.label} ({playable.kind.name})")
    return choices[ask_number(screen, screen.tr("Which one"), range(1, len(choices) + 1)) - 1].name


def _unfinished(
    game: Game, screen: Screen, save: Path
) -> tuple[Playthrough | None, OutdatedSaveError | None]:
    """The game in the autosave, if it can go on, and what that would lose."""
    if not save.exists():
        return None, None
    try:
        playthrough = load_playthrough(game, save)
    except OutdatedSaveError as error:
        if error.fallback.state.outcome:
            return None, None
        _tell_losses(screen, error)
        return error.fallback, error
    except FileError as error:
        screen.tell(str(error), "red")
        screen.tell(screen.tr("It is kept, unchanged, as {}.", save.rename(unused_name(save, "old"))))
        return None, None
    return None if playthrough.state.outcome else playthrough, None


def _tell_losses(screen: Screen, error: OutdatedSaveError) -> None:
    is_shared = screen.is_interactive and error.fallback.players > 1
    screen.tell(error.for_all if is_shared else str(error), "red")


def _offer(screen: Screen, outdated: OutdatedSaveError | None) -> str:
    if outdated is None:
        return screen.tr("There is an unfinished game. Go on with it?")
    if outdated.is_set_back:
        return screen.tr("Go on from the start of that round?")
    return screen.tr("Go on all the same?")


def _resume(
    game: Game, screen: Screen, claims: SaveLocks, options: PlayOptions
) -> tuple[Playthrough, SaveFile]:
    assert options.resume
    save = claims.claim(options.save or options.resume)
    is_same_file = save.path.resolve() == options.resume.resolve()
    try:
        playthrough = load_playthrough(game, options.resume)
    except OutdatedSaveError as error:
        if not (options.resting_point or screen.is_interactive):
            offer = (
                screen.tr("The file is unchanged. Add --resting-point to go on from the start of that round.")
                if error.is_set_back
                else screen.tr("The file is unchanged. Add --resting-point to go on all the same.")
            )
            raise FileError(f"{error}\n{offer}") from None
        _tell_losses(screen, error)
        if not (options.resting_point or screen.confirm(_offer(screen, error))):
            raise FileError(screen.tr("{} is unchanged.", options.resume)) from None
        playthrough = error.fallback
        if is_same_file:
            save, is_same_file = claims.claim(unused_name(save.path, "resumed")), False
    state, setup = playthrough.state, options.setup
    if not GameRequest(party=setup.party, seed=setup.seed).fits(playthrough):
        raise SetupError(
            screen.tr("A saved game keeps its party and its seed. Leave out --party and --seed.")
        )
    if setup.players is not None or setup.bots is not None:
        state.rules.seat(state.seats, setup.players)
        bots = len(playthrough.bots) if setup.bots is None else setup.bots
        seat_people(playthrough, setup.players or playthrough.players + len(playthrough.bots), bots)
    if not is_same_file:
        make_room(save.path, screen)
    return playthrough, save
