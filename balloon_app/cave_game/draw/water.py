"""Draws the flood over the cave and the balloon, from the same depths that the balloon floats by."""

import moderngl
import numpy as np

from balloon_app.cave_game.draw.rock import in_view
from balloon_app.cave_game.draw.sprites import Rows, joined, sprites
from balloon_app.cave_game.rules.flood.basins import Water
from balloon_app.render.gpu import Owner
from balloon_app.render.view import View

_TEXELS = 160  # each way: more samples than the widest view shows
_ABOVE = 0.12  # m over the surface and into the rock, where foam may still be drawn
_TILE = 0.25  # m. A power of two, so that neighbours share their corners exactly and no seam shows.


class WaterField(Owner):
    """The texture that shaders/cave/shapes/water.glsl reads."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._texture = self.texture_of((_TEXELS, _TEXELS), 4, "f4")

    def use(self, water: Water | None, view: View) -> Rows:
        """Fill it for this view and bind it. Returns tiles that cover what is wet."""
        self._texture.use(0)
        if water is None:
            return joined([])
        basins, (low, high) = water.basins, in_view(view, 0.0)
        (top, bottom), (left, right) = basins.sample(np.array([low[0] + 1j * high[1], high[0] + 1j * low[1]]))
        top, left = max(top - 1, 0), max(left - 1, 0)
        window = np.s_[top : min(bottom + 2, top + _TEXELS), left : min(right + 2, left + _TEXELS)]
        places, clearance = basins.places[window], basins.clearance[window]
        sounding = water.at(places)
        wet = places[(sounding.depths > -_ABOVE) & (clearance > -_ABOVE)]
        if not len(wet):
            return joined([])
        texels = np.stack(
            [sounding.depths.clip(-2 * _ABOVE), clearance, sounding.white, sounding.run], axis=2
        )
        self._texture.write(texels.astype(np.float32), (0, 0, places.shape[1], places.shape[0]))
        tiles = np.unique(np.floor(wet.real / _TILE) + 1j * np.floor(wet.imag / _TILE))
        middles = _TILE * np.column_stack([tiles.real + 0.5, tiles.imag + 0.5, 0 * tiles.real])
        state = (places[0, 0].real, places[0, 0].imag, basins.spacing)
        return sprites(middles, _TILE / 2, _TILE / 2, _TILE / 2, colour=middles, state=state)
