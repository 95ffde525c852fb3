"""One module for each command, or a package whose `run.py` does the work.

`--help` imports them all, so each imports what it works with only when it is run.
"""
