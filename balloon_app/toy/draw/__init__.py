"""Draws a frame of the toy and never changes it."""
