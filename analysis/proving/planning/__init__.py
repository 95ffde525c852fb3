"""Find a real game that comes to a goal: plan it in the sketch, and carry the plan out in the runtime.

`graph` has the sketch's states one by one, and `estimating` says what is left to do from each. A `problem` is
one goal among them, and the `planner` searches for a way to it: by single dives, or by `scanning` many
states at once, which `packing` and `gauging` make quick. `pursuit` plays a plan, with `handling` for the
single deeds. To fail here proves nothing.
"""
