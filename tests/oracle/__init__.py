"""An independent check of the prover. It shares no code and no bound with `analysis/proving`.

`writing` makes a small mission from a seed, `search` visits its every state in the real runtime, and
`comparing` holds a proof against what was found. To compare many: `python tests/oracle FIRST COUNT`.
`story_writing`, `story_search` and `stories` do the same for scenes and their odds, with `--scenes`.
"""
