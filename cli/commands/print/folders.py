"""The folders of files that `print` writes beside its PDF. It writes all of one or none."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ....press.cards.shop import OWN_NAME, ShopFiles
from ....press.cards.tabletop import tabletop_files
from ....press.cards.typesetting import FittedStack, Typesetter
from ....runtime import FileError
from ...output import Output
from ...products import CARD_SHEET, SAVED_OBJECT, SHOP_FILE, Product


def write_tabletop(output: Output, folder: Path, typesetter: Typesetter) -> None:
    if not typesetter.whole.stacks:
        output.say("It has no cards, so there is nothing for Tabletop Simulator.")
        return
    files = tabletop_files(typesetter, folder)
    products = {name: CARD_SHEET if name.suffix == ".png" else SAVED_OBJECT for name in files}
    _make_ready(folder, products)
    for name, content in files.items():
        products[name].write(name, content)
    output.data(tts=[str(name) for name in files])
    output.say(f"Wrote {len(files) - 1} sheets, and the saved object {list(files)[-1]}.")


def write_images(output: Output, folder: Path, typesetter: Typesetter, stacks: Sequence[FittedStack]) -> None:
    if not stacks:
        output.say("There are no cards to print, so there is nothing for a shop.")
        return
    files = ShopFiles(typesetter, stacks)
    _make_ready(folder, {folder / name: SHOP_FILE for name in files.names})
    for earlier in folder.glob(
        "*"
    ):  # or a card that is no longer in the game would be uploaded with the rest
        if OWN_NAME.fullmatch(earlier.name):
            SHOP_FILE.remove(earlier)
    with output.progress("Drawing the cards", len(files.names)) as advance:
        for name, content in files:
            SHOP_FILE.write(folder / name, content)
            advance(1)
    output.data(images=[str(folder / name) for name in files.names])
    output.say(f"Wrote {len(files.names) - len(stacks)} pictures, and a PDF for each stack, into {folder}.")


def _make_ready(folder: Path, products: Mapping[Path, Product]) -> None:
    for name, product in products.items():
        product.check(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder} cannot be made: {error.strerror}.") from None
