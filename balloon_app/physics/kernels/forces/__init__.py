"""What acts on a skin from within, and from the air."""
