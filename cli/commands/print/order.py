"""One run of `print`, from its options to its files."""

from pathlib import Path
from typing import NamedTuple

from ....compiler.project import check_inside
from ....press.cards import packed
from ....press.cards.numbers import Followed, follow_edits
from ....press.cards.phrases import Phrases
from ....press.cards.record import RECORD_NAME, Record, read_record, write_record
from ....press.cards.reprint import Inventory
from ....press.cards.typesetting import Contents, Typesetter
from ....runtime import FileError, SetupError
from ....runtime.kernel.text import harmless, listed
from ....themes.typefaces import damaged
from ...cargo import media_folder
from ...content import load_game
from ...output import Output
from ...paths import SHIPPED, locate
from ...products import PRINTED_BOX
from .folders import write_images, write_tabletop


class Order(NamedTuple):
    path: str
    file: Path
    paper: str
    start: str | None
    changed: bool
    since: int | None
    draft: bool
    record: Path | None
    images: Path | None
    tts: Path | None
    fonts: Path | None


def carry_out(output: Output, order: Order) -> None:
    _check_names(order)
    source = locate(order.path)
    game = load_game(output, order.path, for_players=True)
    root = media_folder(source, game)
    record_file = order.record or _own_record(source)
    record = read_record(record_file) if record_file else Record()
    edition, start = record.edition(game), order.start or ""
    since = _earlier_printing(order, len(edition.printings[start]))

    followed = follow_edits(record, game)
    box = packed(game, order.start, source.resolve().stem, record)
    for font in damaged(root):
        output.say(harmless(f"The font {font} is damaged, or is no font. Copy it there again."))
    typesetter = Typesetter(box, root, [root / "fonts", *([order.fonts] if order.fonts else [])])
    inventory, held = Inventory(typesetter, Phrases(game.content.tr)), edition.box_after(start, since)
    printing = 0 if order.draft or not record_file else edition.note_printing(start, inventory.parts)
    output.data(printing=printing or None, since=since or None, renamed=followed.renamed)
    _tell_edits(output, followed)

    if inventory.parts == held:
        contents = Contents([], [], [], [])
        hint = f" For the changes that it brought, use --since {since - 1}." * (since > 1)
        output.say(f"Nothing has changed since printing {since}, so no PDF is written.{hint}")
        output.data(pdf=None, stacks=[], passages=0)
    else:
        contents = inventory.reprint(held, since) if since else typesetter.whole
        PRINTED_BOX.write(order.file, typesetter.pdf(contents, order.paper, printing))
        _tell_contents(output, box.title, contents, order.file, since)
    if since:
        outdated = (held - inventory.parts).items()
        output.data(outdated=[{"of": part.group, "label": part.label, "count": n} for part, n in outdated])
    if order.images:
        write_images(output, order.images, typesetter, contents.stacks)
    if order.tts:
        write_tabletop(output, order.tts, typesetter)
    if record_file and printing:  # last, so that an order that was refused can be given again
        _keep(output, record_file, record, printing)


def _check_names(order: Order) -> None:
    file, record = order.file, order.record
    if file.resolve().suffix.lower() not in (".pdf", ""):
        raise SetupError(f"{file} is no name for a PDF. Choose another, such as {file.stem}.pdf.")
    if record and record.resolve().suffix.lower() != ".json":
        raise SetupError(f"{record} is no name for a record. Choose another, such as {record.stem}.json.")
    PRINTED_BOX.check(file)


def _own_record(source: Path) -> Path | None:
    """Shipped content has none, since its folder is not the user's."""
    if source.resolve().is_relative_to(SHIPPED.resolve()):
        return None
    file = source / RECORD_NAME if source.is_dir() else source.with_suffix(f".{RECORD_NAME}")
    check_inside(file.parent, file)
    return file


def _earlier_printing(order: Order, last: int) -> int:
    """The one whose box is to be brought up to date, or 0."""
    if (order.changed or order.since) and not last:
        raise SetupError(
            "There is no earlier printing to compare with. Print the whole box first. "
            "Each language and each --start has printings of its own."
        )
    if order.since and order.since > last:
        raise SetupError(f"There is no printing {order.since}. The last one was printing {last}.")
    return order.since or last * order.changed


def _tell_edits(output: Output, followed: Followed) -> None:
    for old, new in followed.renamed.items():
        output.say(f"`{old}` seems to be called `{new}` now, which keeps its number.")
    if followed.lost:
        gone = listed(f"`{name}` (number {number})" for name, number in followed.lost.items())
        output.say(
            f"No longer found: {gone}. If one is only renamed, give it its number back with `number:`."
        )


def _tell_contents(output: Output, title: str, contents: Contents, file: Path, since: int) -> None:
    stacks, passages = contents.stacks, len(contents.passages)
    sizes = [{"title": one.title, "pieces": len(one.cards), "millimetres": one.size[:2]} for one in stacks]
    output.data(pdf=str(file), stacks=sizes, passages=passages)
    if stacks:
        rows = [(one.title, len(one.cards), f"{one.size.width} × {one.size.height}") for one in stacks]
        output.table(title, ("Stack", "Pieces", "Millimetres"), rows)
    for card in dict.fromkeys(stack.enlarged_by for stack in stacks if stack.enlarged_by):
        output.say(harmless(f"{card} is long, so its whole stack has larger cards."))
    how = " Print it at actual size, on both sides, flipped on the long edge." * bool(stacks)
    if since:
        output.say(f"Wrote {file}, with what has changed since printing {since}, and what to take out.{how}")
    elif stacks:
        output.say(f"Wrote {file}.{how}")
    else:
        output.say(f"Wrote {file}, a book of {passages} sections with an adventure sheet.")


def _keep(output: Output, file: Path, record: Record, printing: int) -> None:
    """A project that cannot be written to can still be printed."""
    try:
        write_record(file, record)
    except FileError as error:
        output.say(f"{error} So this printing's numbers will not last: name another place with --record.")
        output.data(printing=None)
    else:
        output.say(f"This is printing {printing}. Keep {file}: it makes the numbers last through your edits.")
        output.data(record=str(file))
