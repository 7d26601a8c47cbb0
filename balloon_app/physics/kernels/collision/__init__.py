"""What a skin meets."""
