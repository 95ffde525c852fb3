"""Time Questwright beside its peers, and print Markdown tables: `python -m benchmarks [PART…]`."""

import argparse
import compileall
import importlib
import os
import platform
import re
from itertools import chain, groupby
from pathlib import Path

PARTS = sorted(file.stem for file in Path(__file__).parent.glob("*.py") if "\ndef rows(" in file.read_text())

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="WORD",
        help="just those rows of `commands` that have all these words, such as `odds clocks`",
    )
    options = parser.parse_args()
    os.environ["QUESTWRIGHT_CACHE"] = "off"  # every proof is from cold
    # An installed package has its bytecode, so a clone must not be timed without.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(
        Path(__file__).parent.parent, quiet=2, rx=re.compile("/(node_modules/|tests/|[.])")
    )
    print(f"{platform.machine()}, Python {platform.python_version()}, seed {options.seed}")
    parts, narrowed = (["commands"], [options.only]) if options.only else (options.parts or PARTS, [])
    modules = (importlib.import_module(f".{part}", __package__) for part in parts)
    every = chain.from_iterable(module.rows(options.seed, *narrowed) for module in modules)
    for heads, rows in groupby(every, lambda row: row.heads):
        print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
        for row in rows:
            print(row, flush=True)
