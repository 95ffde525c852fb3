"""The situations in which a check or conflict is offered, and the range of its odds over them.

From within: `survey` collects situations that play really leads to, by a `tour` of the story and, in a small
mission, an `exhaustive` search. From without: `variations` makes up every situation that the odds could tell
apart, but for what `readers` and `acts` rule out. `arranging` steers real play towards those with other odds,
by the `legs` of the tours. `ranges` calls a range complete where the two meet.
"""
