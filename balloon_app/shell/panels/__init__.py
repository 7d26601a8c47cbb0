"""What is drawn over every mode."""
