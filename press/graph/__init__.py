"""The story map: what unlocks what."""
