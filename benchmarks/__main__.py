"""Time Questwright beside its peers, and print a Markdown table: `python -m benchmarks [PART…]`."""

import argparse
import compileall
import importlib
import platform
import re
from pathlib import Path

PARTS = sorted(file.stem for file in Path(__file__).parent.glob("*.py") if "\ndef rows(" in file.read_text())

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # An installed package has its bytecode, so a clone must not be timed without.
    compileall.compile_dir(Path(__file__).parent.parent, quiet=2, rx=re.compile("node_modules|tests|/[.]"))
    print(f"{platform.machine()}, Python {platform.python_version()}, seed {options.seed}\n")
    print("| Work | Questwright | Peer | Times better | Goal |\n|---|---|---|---|---|")
    for part in options.parts or PARTS:
        for row in importlib.import_module(f".{part}", __package__).rows(options.seed):
            print(row, flush=True)
