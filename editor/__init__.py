"""The language server. What it knows of words comes from the vocabulary and from the compiler's readings."""
