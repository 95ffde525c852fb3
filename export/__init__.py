"""A game as one web page. `player/` runs in that page, and the rest puts it together."""
