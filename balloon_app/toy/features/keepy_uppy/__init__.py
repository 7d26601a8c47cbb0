"""The game of keeping a balloon off the floor."""
