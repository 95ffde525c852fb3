"""Solve a clock's deals, and count those that can be solved."""
