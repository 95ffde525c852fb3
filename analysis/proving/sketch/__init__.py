"""A model of the story that does not say who sits where, or who holds what. It settles most missions.

`legs` sums up a solo program between the posts where it waits, and `agents` takes the seats out of that.
`rooms` joins the legs into rooms and threads. `reach` has all that may happen, `sure` and `entering` what
the group can be sure to bring about, and `relaxed` a quick look at what can still be had.
"""
