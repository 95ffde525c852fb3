"""Print-and-play cards, and the story map."""
