"""The puzzle rooms: one screen each, in which nothing steers and nothing aims."""
