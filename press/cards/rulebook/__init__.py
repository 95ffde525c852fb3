"""The pages that explain each rule system. Its printer fills in their gaps."""
