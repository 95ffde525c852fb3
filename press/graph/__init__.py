"""The story map: what unlocks what.

`unlocks` gathers it from `analysis/sources`, `outline` chooses what to show, `remarks` words each row's
conditions, `dot` says it all in Graphviz's language, `pictures` has that drawn, and `page` sets a drawing
beside the rows in HTML.
"""
