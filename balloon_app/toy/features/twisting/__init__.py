"""Balloon animals: long balloons, twisted into bubbles and locked together. See docs/twisting.md."""
