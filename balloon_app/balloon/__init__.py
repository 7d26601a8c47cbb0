"""One balloon as both modes see and draw it."""
