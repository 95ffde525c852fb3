"""Stage 2: answer a question about all games at once, with binary decision diagrams.

`effects` and `trading` sum up each action as a relation between `sets` of states, in the `ordering` of their
variables. A `model` hides most variables, lets readers `overlap` only where that matters, and sums up whole
`visits`, by `stages`. `search` works back from a goal, and shows more variables where it must.
"""
