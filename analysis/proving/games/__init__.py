"""Stage 3: single games, as evidence.

`walking` follows the traced rows from one state. With that, `plans` turns a search into a game of the story,
and `wandering` plays at random. `replays` makes a plan a game under the full rules, which `sighting` finds in
a set.
"""
