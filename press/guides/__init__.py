"""The rules on a screen: an aim, a help sheet and hints, in the words that are printed."""
