"""From a painted sample to a grid of cells."""
