"""The fixed meshes that the painter draws once for each instance. shaders/balloon/skin.vert bends them.

A template's vertex is no place, but a recipe for one: three vertices of the balloon's skin, and the share
of each. So one template serves every balloon of a shape, and may be much finer than their skin.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from balloon_app.draw.topology import Floats, Indices, Topology

LAYOUT = ("3f 3f 3f", ("corners", "shares", "hem"))
# The rings of a hem, the flat margin outside a sewn skin's rim. For each: its distance out in mean radii,
# and 1 if it is a pixel further still and has faded away.
_HEM_RINGS = ((-0.01, 0), (0.032, 0), (0.032, 1))


class Template(NamedTuple):
    vertices: Floats  # rows of LAYOUT
    triangles: Indices


def skin_template(topology: Topology, cuts: int, side: int = 0, hemmed: bool = False) -> Template:
    """Each edge cut into `cuts` pieces, and so each face into the square of that.

    With a `side`, the faces are in order from far to near, for an eye along +x, -x, +y... for 1, 2, 3...
    """
    faces, (weights, pieces) = topology.faces, _cut_face(cuts)
    numbers = _shared_numbers(topology, weights, cuts)
    vertices = np.zeros((max(numbers.max() + 1, len(topology.rest)), 9), np.float32)
    vertices[:, :3], vertices[:, 3] = np.arange(len(vertices))[:, None], 1  # The skin's own come first.
    for point in np.flatnonzero(weights.max(axis=1) < cuts):
        vertices[numbers[:, point], :3], vertices[numbers[:, point], 3:6] = faces, weights[point] / cuts
    if side:
        axis, backwards = divmod(side - 1, 2)
        numbers = numbers[np.argsort(topology.rest[faces, axis].sum(axis=1) * (-1 if backwards else 1))]
    triangles = numbers[:, pieces].reshape(-1, 3)
    for hem in (_hem(topology, cuts, 1), _hem(topology, cuts, -1)) if hemmed else ():
        triangles = np.vstack([triangles, hem.triangles + len(vertices)])
        vertices = np.vstack([vertices, hem.vertices])
    return Template(vertices, np.ascontiguousarray(triangles, np.int32))


def outline_template(pieces: int) -> Template:
    """A strip along the part of an outline that crosses one face.

    Its corners are -1, as they differ for each instance. Its shares say how far along a vertex lies, and
    whether on the outer side.
    """
    vertices = np.zeros((pieces + 1, 2, 9), np.float32)
    vertices[..., :3], vertices[..., 3], vertices[..., 4] = -1, np.linspace(0, 1, pieces + 1)[:, None], (0, 1)
    triangles = 2 * np.arange(pieces)[:, None, None] + np.array([(0, 1, 2), (2, 1, 3)])
    return Template(vertices.reshape(-1, 9), triangles.reshape(-1, 3).astype(np.int32))


@cache
def _cut_face(cuts: int) -> tuple[Indices, Indices]:
    """The points of one face, as whole weights of its corners that add up to `cuts`; and its triangles."""
    number = {
        point: n for n, point in enumerate((i, j) for i in range(cuts + 1) for j in range(cuts + 1 - i))
    }
    upward = [((i, j), (i + 1, j), (i, j + 1)) for i, j in number if i + j < cuts]
    downward = [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in number if i + j < cuts - 1]
    triangles = [[number[point] for point in triangle] for triangle in upward + downward]
    return np.array([(cuts - i - j, i, j) for i, j in number], np.int32), np.array(triangles, np.int32)


def _shared_numbers(topology: Topology, weights: Indices, cuts: int) -> Indices:
    """(faces, points): a number for each point, which is the same in all the faces that meet there."""
    faces, hinges = topology.faces, topology.hinges
    numbers = np.empty((len(faces), len(weights)), np.int32)
    following = len(topology.rest) + len(hinges) * (cuts - 1)
    for point, weight in enumerate(weights.tolist()):
        if cuts in weight:
            numbers[:, point] = faces[:, weight.index(cuts)]
        elif 0 in weight:
            start = (weight.index(0) + 1) % 3
            hinge = topology.face_hinges[:, start]
            along = np.where(hinges[hinge, 0] == faces[:, start], weight[start], cuts - weight[start])
            numbers[:, point] = len(topology.rest) + hinge * (cuts - 1) + along - 1
        else:
            numbers[:, point] = following + np.arange(len(faces))
            following += len(faces)
    return numbers


def _hem(topology: Topology, cuts: int, facing: int) -> Template:
    """The front of the hem if `facing` is 1, and its back if -1."""
    rim, rings = topology.rim, len(_HEM_RINGS)
    along = np.arange(cuts)[:, None] / cuts
    vertices = np.zeros((len(rim), cuts, rings, 9), np.float32)
    vertices[..., :2], vertices[..., 3], vertices[..., 4] = rim[:, None, None], 1 - along, along
    vertices[..., 6:8], vertices[..., 8] = _HEM_RINGS, facing
    edge_from = np.zeros(len(topology.rest), np.int64)
    edge_from[rim[:, 0]] = np.arange(len(rim))
    here = np.arange(len(rim) * cuts).reshape(-1, cuts)
    ahead = np.column_stack([here[:, 1:], cuts * edge_from[rim[:, 1]]])
    a, b = (rings * points[..., None] + np.arange(rings - 1) for points in (here, ahead))
    triangles = np.stack([b, a, a + 1, b, a + 1, b + 1], axis=-1).reshape(-1, 3)[:, ::facing]
    return Template(vertices.reshape(-1, 9), triangles.astype(np.int32))
