"""The player's balloon."""
