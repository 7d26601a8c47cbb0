"""The round rubber icosphere that the toy opens on."""

from balloon_app.balloon.look import Look

LOOK = Look("classic", "Round, glossy rubber", order=10, transmission=0.3)
