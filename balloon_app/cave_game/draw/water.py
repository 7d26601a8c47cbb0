"""Draws the flood over the cave and the balloon, from the same depths that the balloon floats by."""

import moderngl
import numpy as np

from balloon_app.cave_game.draw.rock import in_view
from balloon_app.cave_game.draw.sprites import Rows, joined, sprites
from balloon_app.cave_game.rules.flood.basins import Water
from balloon_app.render.gpu import Owner
from balloon_app.render.view import View

_TEXELS = 160  # each way: more samples than the widest view shows
_ABOVE = 0.12  # m over the surface, where foam is still drawn


class WaterField(Owner):
    """The texture that shaders/cave/shapes/water.glsl reads."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._texture = self.texture_of((_TEXELS, _TEXELS), 4, "f4")

    def use(self, water: Water | None, view: View) -> Rows:
        """Fill it for this view and bind it. Returns the sprite that covers what is wet, if anything is."""
        self._texture.use(0)
        if water is None:
            return joined([])
        basins, (low, high) = water.basins, in_view(view, 0.0)
        (top, bottom), (left, right) = basins.sample(np.array([low[0] + 1j * high[1], high[0] + 1j * low[1]]))
        top, left = max(top - 1, 0), max(left - 1, 0)
        window = np.s_[top : min(bottom + 2, top + _TEXELS), left : min(right + 2, left + _TEXELS)]
        places, clearance = basins.places[window], basins.clearance[window]
        sounding = water.at(places)
        rows, columns = np.nonzero((sounding.depths > -_ABOVE) & (clearance > -_ABOVE))
        if not len(rows):
            return joined([])
        texels = np.stack(
            [sounding.depths.clip(-2 * _ABOVE), clearance, sounding.white, sounding.run], axis=2
        )
        self._texture.write(texels.astype(np.float32), (0, 0, places.shape[1], places.shape[0]))
        first, last = places[rows.min(), columns.min()], places[rows.max(), columns.max()]
        middle, half, corner = (first + last) / 2, (last - first) / 2, places[0, 0]
        state = (corner.real, corner.imag, basins.spacing)
        place = (middle.real, middle.imag, 0)
        return sprites(place, half.real, -half.imag, -half.imag, colour=place, state=state)
