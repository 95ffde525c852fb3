"""`questwright print`."""

from pathlib import Path

import click

from ..options import file_option, language_option
from ..output import Output, with_output


@click.command()
@click.argument("path")
@file_option("The PDF to write.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
@click.option("--start", metavar="NAME", help="Print only this mission, chapter, clock, scene or race.")
@click.option(
    "--tts",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write card sheets for Tabletop Simulator here.",
)
@click.option(
    "--fonts",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="More fonts, beside those in the project's `fonts` folder.",
)
@language_option
@with_output
def command(
    output: Output, path: str, file: Path, paper: str, start: str | None, tts: Path | None, fonts: Path | None
) -> None:
    """Make a print-and-play PDF: cards, tokens, boards and rules."""
    from ...press.cards import packed
    from ...press.cards.tabletop import tabletop_files
    from ...press.cards.typesetting import Typesetter
    from ...runtime import FileError, SetupError
    from ...runtime.kernel.text import harmless
    from ..content import load_game
    from ..paths import locate, root_of
    from ..products import CARD_SHEET, PRINTED_BOX, SAVED_OBJECT

    if file.resolve().suffix.lower() not in (".pdf", ""):
        raise SetupError(f"{file} is no name for a PDF. Choose another, such as {file.stem}.pdf.")
    PRINTED_BOX.check(file)
    source = locate(path)
    box, root = (
        packed(load_game(output, path, for_players=True), start, source.resolve().stem),
        root_of(source),
    )
    typesetter = Typesetter(box, root, [root / "fonts", *([fonts] if fonts else [])])
    PRINTED_BOX.write(file, typesetter.pdf(paper))
    stacks = [
        {"title": title, "pieces": len(cards), "millimetres": size[:2]}
        for title, size, cards, _ in typesetter.stacks
    ]
    output.data(pdf=str(file), stacks=stacks, passages=len(box.passages))
    rows = [
        (title, len(cards), f"{size.width} × {size.height}") for title, size, cards, _ in typesetter.stacks
    ]
    if rows:
        output.table(box.title, ("Stack", "Pieces", "Millimetres"), rows)
    for card in dict.fromkeys(stack.enlarged_by for stack in typesetter.stacks if stack.enlarged_by):
        output.say(harmless(f"{card} is long, so its whole stack has larger cards."))
    if rows:
        output.say(f"Wrote {file}. Print it at actual size, on both sides, flipped on the long edge.")
    else:
        output.say(f"Wrote {file}, a book of {len(box.passages)} sections with an adventure sheet.")
    if tts and not rows:
        output.say("It has no cards, so there is nothing for Tabletop Simulator.")
    elif tts:
        files = tabletop_files(typesetter, tts)
        products = {name: CARD_SHEET if name.suffix == ".png" else SAVED_OBJECT for name in files}
        for name, product in products.items():  # all or none, since they belong together
            product.check(name)
        try:
            tts.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"{tts} cannot be made: {error.strerror}.") from None
        for name, content in files.items():
            products[name].write(name, content)
        output.data(tts=[str(name) for name in files])
        output.say(f"Wrote {len(files) - 1} sheets, and the saved object {list(files)[-1]}.")
