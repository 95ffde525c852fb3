"""Declarations from CSV and YAML tables."""
