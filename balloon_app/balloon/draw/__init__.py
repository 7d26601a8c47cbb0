"""Draws balloons and their scraps, in any surroundings."""
