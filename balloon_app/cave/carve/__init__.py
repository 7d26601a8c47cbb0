"""From a grid of cells to rock with a way through it."""
