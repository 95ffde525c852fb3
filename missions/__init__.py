"""The shipped content. Each folder is a project, which commands find by its name."""
