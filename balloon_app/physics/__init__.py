"""The soft-body solver."""
