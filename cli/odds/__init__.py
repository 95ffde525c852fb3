"""The tables of `questwright odds`.

Each module has `OPTIONS` of its own; `answer(output, game, options)`, which returns whether the options were
meant for it; and `overview(output, game, start)`, for everything of its kind in the project.
"""
