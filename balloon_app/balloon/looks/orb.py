"""A ball of light in a glassy shell."""

from balloon_app.balloon.look import Look

LOOK = Look(
    "orb", "A ball of light; night falls round it", order=30, transmission=1.0, knot_size=0.0, glows=True
)
