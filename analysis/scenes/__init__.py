"""Prove scenes and gamebooks, and work out their chance of a win.

`learning` runs the runtime's own steps on a `probe`, and makes a `chart` of them, which `reducing` makes
small. `regions` searches a chart with sets of states, and `odds` with the states one by one. Where outcome
decks make too many states, the chart is of a `sketch` without them. `inquiry` says what is asked when,
`games` plays the real ones that bear it out, and `blaming` words a fatal step.
"""
