"""What is drawn of a popped skin."""

from dataclasses import replace

import numpy as np

from balloon_app.balloon.draw.kernels import NORMAL, STRETCH
from balloon_app.balloon.draw.knot import knot_surface
from balloon_app.balloon.draw.surface import SLACK, Surface
from balloon_app.balloon.views import ScrapView
from balloon_app.render.view import View


def torn_surfaces(scrap: ScrapView, surface: Surface, view: View) -> list[Surface]:
    """Shade `surface` as the scraps are stretched, and add the knot that stays on one of them."""
    vertices = surface.vertices
    vertices[:, STRETCH] = 1.0 if scrap.stretches is None else np.maximum(scrap.stretches, SLACK)
    if scrap.normals is not None:
        vertices[:, NORMAL : NORMAL + 3] = scrap.normals
    whole = scrap.whole
    if whole is None or scrap.size <= 0:
        return [surface]
    pixels = whole.radius / (view.pixel_angle * max(float(np.linalg.norm(whole.center - view.eye)), 1e-3))
    stump = replace(whole, neck=scrap.neck, pressure=0.0, radius=whole.radius * scrap.size)
    knot = knot_surface(stump, surface, pixels, 0.0)
    return [knot, surface] if knot else [surface]
