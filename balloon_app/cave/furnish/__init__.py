"""What stands in the rock."""
