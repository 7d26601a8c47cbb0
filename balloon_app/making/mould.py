"""The plump form of an outline: all the balls that fit it, as one solid."""

import numpy as np
from scipy.spatial import Voronoi

from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.mesh.geometry import Floats, unit_rows

_SAMPLING = 0.015  # along the outline, which is of about unit size


class Mould:
    def __init__(self, shape: Shape) -> None:
        rim = outline.rim_points(shape, _SAMPLING)
        cells = Voronoi(rim, qhull_options="Qbb QJ")
        ends = np.array(cells.ridge_vertices)
        touched = np.zeros(len(cells.vertices) + 1, int)  # The last stands for infinity.
        touched[ends] = cells.ridge_points[:, :1]
        inside = outline.contains(shape, cells.vertices)
        centers, touched = cells.vertices[inside], touched[:-1][inside]
        apart = np.unique(np.rint(2 * centers / _SAMPLING), axis=0, return_index=True)[1]
        self._centers = np.pad(centers[apart], ((0, 0), (0, 1)))
        self._radii = np.linalg.norm(centers - rim[touched], axis=1)[apart]

    def heights(self, points: Floats) -> Floats:
        """Of its front, over (n, 2) points."""
        squares = self._radii**2 - self._squared_distances(np.pad(points, ((0, 0), (0, 1))))
        return np.asarray(np.sqrt(squares.max(axis=1).clip(0)))

    def nearest(self, points: Floats) -> Floats:
        """On its surface, to (n, 3) points."""
        balls = (np.sqrt(self._squared_distances(points)) - self._radii).argmin(axis=1)
        centers = self._centers[balls]
        return np.asarray(centers + self._radii[balls, None] * unit_rows(points - centers))

    def _squared_distances(self, points: Floats) -> Floats:
        centers = self._centers
        return np.asarray(
            abs((points**2).sum(axis=1)[:, None] + (centers**2).sum(axis=1) - 2 * points @ centers.T)
        )
