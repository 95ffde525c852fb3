"""The studio: one window in which to write, prove, play and publish. It knows no word and no rule."""
