"""Answer a question about all games at once, with binary decision diagrams.

`effects` sums up what a stack does until it waits, as a relation in a `space` of states whose variables have
an `ordering`. `machine` says which stack goes next. A `model` hides most variables, and a `search` shows more
where it must.
"""
