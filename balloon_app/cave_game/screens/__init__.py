"""What floats over the cave."""
