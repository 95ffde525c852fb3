"""Run the runtime itself on every state at once.

`linking` makes content that can be traced. Its steps run on a `probe`, whose `values` fork when they are read
(`tracer`), and whose agents can always pay (`ideal`). `program` follows the steps into a graph.
"""
