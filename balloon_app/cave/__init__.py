"""From a painted sample to a level."""
