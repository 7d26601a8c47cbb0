"""Draws a state and never changes it."""
