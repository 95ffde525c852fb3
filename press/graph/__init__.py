"""The story map: what unlocks what.

`unlocks` reads it from a bundle, `outline` chooses what to show, `dot` says that in Graphviz's language,
and `pictures` has it drawn.
"""
