"""Real games, played by the runtime itself: as evidence, and where the diagrams cannot tell.

`lines` makes `moves` and notes what they come by. `exploring` plays as curious players would, and a `guide`
carries a game over to another party, or shortens it. `census` tries every game, and `ways_out` every way out.
"""
