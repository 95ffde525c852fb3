"""Prove that a mission can be won, and that nobody can get stuck."""
