"""Print-and-play cards."""
