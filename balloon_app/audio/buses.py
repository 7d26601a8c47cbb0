"""The buses that sounds are mixed on, and how loud each starts."""

BUSES = ("music", "effects", "ambience")

# Slider positions from 0 to 1. The gain is the square, which the ear hears as an even scale.
DEFAULT_VOLUMES = {"master": 1.0, "music": 0.5, "effects": 1.0, "ambience": 1.0}
