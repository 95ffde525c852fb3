"""The shape of source text: lines, blocks, terms and prose. It knows no verbs."""
