"""No test reads or writes the user's own cache of proofs, nor does a process that it starts."""

import os

os.environ["QUESTWRIGHT_CACHE"] = "off"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of hundreds of processes compiles the package anew

from chromium import browser, visit  # noqa: F401
