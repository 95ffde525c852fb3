"""Questwright: a language, compiler and interpreter for tabletop scenarios."""
