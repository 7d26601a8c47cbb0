"""A party balloon: thin enough to see through, and tapered to the neck."""

from balloon_app.balloon.look import Look

LOOK = Look(
    "latex",
    "A see-through party balloon",
    order=20,
    transmission=0.75,
    taper=1.0,
    knot_size=1.1,
    knot_sink=0.003,  # so that the flare at the top of the knot stays inside the pointed neck
    see_through=True,
    trails_string=True,
)
