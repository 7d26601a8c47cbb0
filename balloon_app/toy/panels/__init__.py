"""What floats over the toy."""
