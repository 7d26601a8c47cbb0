"""One file for each law of a skin. Each is compiled apart, when a balloon first uses it."""
