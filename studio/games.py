"""Prints what can be played in this folder, as JSON. It compiles, so it is a process of its own."""

import json
from pathlib import Path

from ..compiler import compile_path
from ..runtime import QuestwrightError


def games_in(folder: Path) -> dict[str, object]:
    try:
        compilation = compile_path(folder, checks_pictures=False)
        if compilation.errors:
            return {"diagnostics": [one.to_json() for one in compilation.errors]}
        game = compilation.game()
        playables = game.main_playables() or [game.playable()]
    except QuestwrightError as error:
        return {"error": str(error)}
    return {
        "games": [
            {"name": one.name, "title": one.billing, "players": [*one.player_counts]} for one in playables
        ]
    }


if __name__ == "__main__":
    print(json.dumps(games_in(Path())))
