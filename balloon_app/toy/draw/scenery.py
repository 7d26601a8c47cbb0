"""Draws a Scenery. Its shaders are compiled when a scene first needs them."""

import moderngl
import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.render.gpu import Owner, Uniforms
from balloon_app.render.view import View, linear
from balloon_app.toy.draw import props
from balloon_app.toy.draw.crowd import CrowdPainter
from balloon_app.toy.rules.scenery import Scenery

SHADING_HEIGHT = 2.2  # radii: of a crowd, only those below this darken the floor


def shading_balls(scenery: Scenery) -> Floats:
    """Rows of centre, radius, linear colour and the share of light that it lets through."""
    balls = np.array(props.footprints(scenery.props)).reshape(-1, 8)
    if crowd := scenery.crowd:
        low = crowd.centers[:, 1] < SHADING_HEIGHT * crowd.radius
        rows = np.empty((np.count_nonzero(low), 8))
        rows[:, :3], rows[:, 3] = crowd.centers[low], 0.8 * crowd.radius
        rows[:, 4:7], rows[:, 7] = linear(crowd.colours[low]), 0.9
        balls = np.vstack([balls, rows])
    return balls


class SceneryPainter(Owner):
    _props: props.PropPainter | None = None
    _crowd: CrowdPainter | None = None

    def draw(self, scenery: Scenery, view: View, uniforms: Uniforms) -> None:
        if scenery.props or scenery.cloth:
            self._props = self._props or self.own(props.PropPainter(self.ctx))
            self._props.draw(scenery.props, view, uniforms)
            if scenery.cloth:
                self._props.draw_cloth(scenery.cloth, view)
        if (crowd := scenery.crowd) and len(crowd.centers):
            self._crowd = self._crowd or self.own(CrowdPainter(self.ctx, crowd.skin, crowd.radius))
            self.ctx.disable(moderngl.BLEND)
            self._crowd.draw(crowd, view, uniforms)
            self.ctx.enable(moderngl.BLEND)

    def draw_glass(self, scenery: Scenery, view: View, uniforms: Uniforms) -> None:
        if self._props and scenery.props:
            self._props.draw(scenery.props, view, uniforms, glass=True)
