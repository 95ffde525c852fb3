"""A gamebook on paper: its rules, an adventure sheet, and numbered sections."""
