"""Eight vertices at once."""
