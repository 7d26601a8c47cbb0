"""Unsaved work, kept on disk and offered again."""
