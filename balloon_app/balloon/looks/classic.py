"""The glossy rubber balloon that the toy opens on."""

from balloon_app.balloon.look import Look

LOOK = Look(
    "classic", "Round, glossy rubber", order=10, transmission=0.3, taper=0.75, knot_size=1.1, knot_sink=0.001
)
