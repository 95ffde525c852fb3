"""The situations in which a check or conflict is offered, and the range of its odds over them.

`survey` collects situations that play really leads to, by a `tour` of the story and an `exhaustive` search.
`ranges` measures each, and calls the range complete only if nothing can lie outside it: because the search
has ended, or because no value of the variables that the odds read gives anything else (`variations`).
"""
