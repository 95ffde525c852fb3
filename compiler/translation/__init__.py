"""A project's text as a gettext catalogue, and back."""
