"""The plan that a decorator prints and hands to a helper: the picture, the list, and how to build it."""
