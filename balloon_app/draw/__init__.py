"""Draws balloons, their strings and their scraps."""
