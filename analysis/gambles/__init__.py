"""Gambles: the cards, options and offers that have dice in them, and what each comes to.

`finding` has them from the text, and `meeting` the situations in which real games come to them. From one
of those, a `chain` lists what the runtime does with every roll, and `absorbing` works out where it ends.
`results` says that in the writer's terms. A `study` goes over the situations, `odds` over the plays.
"""
