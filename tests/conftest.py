"""No test reads or writes the user's own cache of proofs, nor does a process that it starts."""

import os

os.environ["QUESTWRIGHT_CACHE"] = "off"

from chromium import browser, visit  # noqa: F401
