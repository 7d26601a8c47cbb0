"""Coloured metal film."""

from balloon_app.balloon.look import Look

LOOK = Look("foil", "Shiny metal film", order=40, transmission=0.05, ink_cover=0.72, taper=0.35)
