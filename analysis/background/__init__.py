"""Prove in another process, which can be ended whatever it is doing, and keep what it has found.

What is proved is the `skeleton` of a bundle: its rules, without `prose` or line numbers. One of the `jobs`
looks it up in the `cache`, or else sends `messages` to one of the `processes`, which runs `worker`, and holds
that to its limits. `waiting` runs a job to its end, and `verdicts` words a proof.
"""
