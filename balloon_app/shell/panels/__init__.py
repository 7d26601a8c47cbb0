"""The sheets that every mode can open."""
