"""A crowd of latex balloons, knots and all, in two instanced calls: the near and the far."""

from functools import cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import kernel
from balloon_app.draw.knot import FAR_KNOT
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.render.gpu import Owner, Uniforms, refill, set_uniforms
from balloon_app.render.view import View, linear
from balloon_app.toy.draw.shapes import lathe
from balloon_app.toy.rules.scenery import CrowdView

SURFACES_UNIT = 4
MOST_BALLOONS = 512
FINE_ABOVE = 40.0  # px of radius: each face of a nearer balloon is drawn as sixteen, not four
SHADING_REACH = 7.0  # radii within which balloons shade each other
TAPER = 0.24  # radii by which the skin is drawn out at the neck
KNOT_SCALE = 0.8e-3  # m for each mm of its profile


@cache
def _template(skin: Skin, radius: float, fine: bool) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Each vertex is a mix of three of the skin's, and is offset in that place's axes, with z outwards."""
    mixes, faces, neck = np.eye(len(skin.vertices)), skin.faces, neck_vertex(skin)
    for _ in range(1 + fine):
        sides = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2), axis=2).reshape(-1, 2)
        edges, numbers = np.unique(sides, axis=0, return_inverse=True)
        middles = len(mixes) + numbers.reshape(-1, 3)
        corners = np.stack([faces, middles, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 3)
        mixes, faces = np.vstack([mixes, mixes[edges].mean(axis=1)]), np.vstack([corners, middles])
    parents, ways = np.argsort(-mixes, axis=1)[:, :3], mixes @ skin.vertices
    angles = np.arccos(np.clip(ways @ skin.vertices[neck] / (radius * np.linalg.norm(ways, axis=1)), -1, 1))
    rows = np.zeros((len(parents), 12))
    rows[:, :3], rows[:, 3:6] = parents, np.take_along_axis(mixes, parents, axis=1)
    rows[:, 8], rows[:, 11] = TAPER * radius * np.maximum(1 - angles / 1.05, 0) ** 2, 1
    knot = lathe(np.array(FAR_KNOT) * KNOT_SCALE, (1, 1, 1), sides=8 if fine else 4)
    tied = np.tile(rows[neck], (len(knot.vertices), 1))
    tied[:, 6:9] = knot.vertices[:, [2, 0, 1]] + (0, 0, TAPER * radius - 0.003)
    tied[:, 9:] = knot.vertices[:, [5, 3, 4]]
    return (
        np.vstack([rows, tied]).astype(np.float32),
        np.vstack([faces, knot.faces + len(rows)]).astype(np.int32),
    )


@kernel
def _crowding(centers: NDArray[np.float32], radius: float, sums: NDArray[np.float32]) -> None:
    """Add up the ways to each one's neighbours, weighted by how much they hide, and then the weights."""
    for one in range(len(centers)):
        for other in range(one):
            x, y = centers[other, 0] - centers[one, 0], centers[other, 1] - centers[one, 1]
            z = centers[other, 2] - centers[one, 2]
            apart = max(x * x + y * y + z * z, 3 * radius * radius)
            if apart < (SHADING_REACH * radius) ** 2:
                weight = 8 * radius**3 / (apart * apart) - 8 / (SHADING_REACH**4 * radius)
                for row, share in ((one, weight), (other, -weight)):
                    sums[row, 0] += share * x
                    sums[row, 1] += share * y
                    sums[row, 2] += share * z
                    sums[row, 3] += 2 * radius * weight


class CrowdPainter(Owner):
    def __init__(self, ctx: moderngl.Context, skin: Skin, radius: float) -> None:
        super().__init__(ctx)
        self._surfaces = self.texture_of((2 * len(skin.vertices), MOST_BALLOONS), 3, "f4")
        self._surfaces.filter = moderngl.NEAREST, moderngl.NEAREST
        self._program = self.program("room/crowd.vert", "room/crowd.frag")
        self._levels = {}
        for fine in (False, True):
            vertices, faces = (self.own(ctx.buffer(part)) for part in _template(skin, radius, fine))
            instances = self.stream()
            content = [
                (vertices, "3f 3f 3f 3f", "parents", "shares", "offset", "facing"),
                (instances, "4f 4f/i", "dye", "crowding"),
            ]
            self._levels[fine] = instances, self.own(ctx.vertex_array(self._program, content, faces))

    def draw(self, crowd: CrowdView, view: View, uniforms: Uniforms) -> None:
        """Opaque and nearest first, so that hidden ones are not shaded. Depth testing must be on."""
        count = len(crowd.centers)
        self._surfaces.write(crowd.surfaces, viewport=(0, 0, self._surfaces.width, count))
        self._surfaces.use(SURFACES_UNIT)
        crowding = np.zeros((count, 4), np.float32)
        _crowding(crowd.centers.astype(np.float32), crowd.radius, crowding)
        rows = np.hstack([linear(crowd.colours), np.arange(count)[:, None], crowding], dtype=np.float32)
        distances = np.linalg.norm(crowd.centers - view.eye, axis=1)
        order = np.argsort(distances)
        near = np.count_nonzero(crowd.radius > FINE_ABOVE * view.pixel_angle * distances)
        set_uniforms(self._program, {**uniforms, "surfaces": SURFACES_UNIT, "radius": crowd.radius})
        self.ctx.enable(moderngl.CULL_FACE)
        for fine, chosen in ((True, order[:near]), (False, order[near:])):
            if len(chosen):
                instances, array = self._levels[fine]
                refill(instances, rows[chosen])
                array.render(instances=len(chosen))
        self.ctx.disable(moderngl.CULL_FACE)
