"""Questwright timed beside its peers. It is no part of the installed package."""
