"""A `Drawer` for each rule system."""
