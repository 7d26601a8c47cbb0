"""The lab: a balloon in real units, and six experiments."""
