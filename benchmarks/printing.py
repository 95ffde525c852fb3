"""Printing, as a whole process. It has no peer: the goal is seconds, or with pictures yardsticks."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from .compiling import inkjs
from .measure import QUESTWRIGHT, Matchup, measured, usage_of
from .stories import story

BUDGET = 10
CARDS, PIXELS = 150, (4_000, 3_000)


def _photographs(folder: Path, rng: Random) -> None:
    """With detail at every scale, so that each is as hard to read as a camera's of about 4 MB."""
    scene = Image.new("RGB", PIXELS)
    for step, share in ((200, 1), (20, 0.3), (4, 0.15), (1, 0.05)):
        size = PIXELS[0] // step, PIXELS[1] // step
        layer = Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))
        scene = Image.blend(scene, layer.resize(PIXELS, Image.Resampling.BICUBIC), share)
    for number in range(CARDS):
        photograph = scene.copy()
        ImageDraw.Draw(photograph).text((400, 400), str(number), font_size=1_500)
        photograph.save(folder / f"{number}.jpg", quality=92)


def illustrated_mission(folder: Path, seed: int) -> Path:
    """Returns its source."""
    rng = Random(seed)
    _photographs(folder, rng)
    lines = [
        "mission gallery:\n  hosts: ann, bob\n  attributes: wits\n  fate: luck\n  map: hall0",
        "deck luck:\n  cards: -1, 0, +1",
        *(f"host {name}:\n  azrak: 5\n  attributes: wits 2" for name in ("ann", "bob")),
    ]
    for number in range(CARDS):
        hall, place = divmod(number, 6)
        lines += [f"location hall{hall}:"] * (not place)
        words = " ".join(rng.choices(["a", "painted", "door", "opens", "on", "the", "long", "gallery"], k=40))
        lines.append(
            f'  card {"ABCDEF"[place]} "Frame {number}":\n    picture: "{number}.jpg"\n    > {words}'
        )
        lines += [f"    check wits 3:\n      pass:\n        > Behind frame {number}, dust."] * (place > 0)
    (source := folder / "gallery.qw").write_text("\n".join(lines) + "\n")
    return source


def _with_pictures(folder: Path, seed: int) -> Iterator[Matchup]:
    source, yardstick = illustrated_mission(folder, seed), inkjs(10_000, seed).seconds
    environment = os.environ | {"QUESTWRIGHT_CACHE": str(folder / "cache")}
    for work, goal in (
        (f"Print {CARDS} cards with a 12-megapixel JPEG each", 20),
        ("All again, after an edit to one", 4),
    ):
        command = [*QUESTWRIGHT, "print", source, "-o", folder / "gallery.pdf"]
        with measured(command, env=environment, stdout=subprocess.DEVNULL) as run:
            pass
        seconds, megabytes = run.usage
        yield Matchup(work, f"{seconds:.2f} s", f"{goal} yardsticks", goal * yardstick / seconds, 1)
        yield Matchup("Its memory", f"{megabytes:.0f} MB", "1 GB", 1_024 / megabytes, 1)
        source.write_text(source.read_text().replace("Frame 77", "The empty frame"))


def rows(seed: int) -> Iterator[Matchup]:
    with TemporaryDirectory() as folder:
        generated = Path(folder, "story.qw")
        generated.write_text("\n".join(story(10_000, seed).qw))
        jobs: dict[str, list[str | Path]] = {
            "Print the tutorial": ["tutorial"],
            "Print The Salt Archive": ["salt_archive"],
            "Print The Salt Archive, with Tabletop Simulator sheets": ["salt_archive", "--tts", folder],
            "Print a mission of 10,000 lines": [generated],
        }
        for work, arguments in jobs.items():
            usage = usage_of([*QUESTWRIGHT, "print", *arguments, "-o", Path(folder, "cards.pdf")])
            ours = f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB"
            yield Matchup(work, ours, f"a budget of {BUDGET} s", BUDGET / usage.seconds, 1)
        yield from _with_pictures(Path(folder), seed)
