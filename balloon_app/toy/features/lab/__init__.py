"""The lab: a balloon in real units, and five experiments."""
