"""Stage 1: run the runtime on every state at once, and trace each action into a graph.

`survey` reads the bundle, and `linking` and `expressions` link it with pauses and marks. It runs on the
`state`, whose values fork when they are read (`tracing`). `actions` lists what can be done, `turns` and
`seats` say when, and `answers`, `checking` and `fights` go through every answer to a question. `graph` drives
them all.
"""
