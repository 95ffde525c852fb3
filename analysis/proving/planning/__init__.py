"""Find a real game that comes to a goal: plan it in the sketch, and carry the plan out in the runtime.

`graph` has the sketch's states one by one, `estimating` says what is left to do from each, and `planner`
searches them. `pursuit` plays a plan, with `handling` for the single deeds. To fail here proves nothing.
"""
