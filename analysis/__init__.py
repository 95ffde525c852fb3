"""Proofs, odds, solutions and simulations. They drive the runtime, and restate none of its rules."""
