"""The records that the painter's kernels share with one another and with its shaders.

A *row* is one thing to draw: a balloon, or a loose piece such as a popped skin or a puddle.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import record_type
from balloon_app.draw.topology import LOBES, Floats, Indices
from balloon_app.scene.frame import MOST_TOUCHES

Records = NDArray[Any]

# Columns of a vertex's state. Its position is from its row's centre. Its hollowness is -1 on a sphere.
POSITION, STRETCH, NORMAL, HOLLOW = 0, 3, 4, 7
# Columns of a vertex at rest. PAINT is 8 bits each of sRGB red, green and blue, as one whole number.
HOME, PAINT, SEAM = 0, 3, 4
COLUMNS = 8  # of either
LINE = 1024  # texels in a line of a texture of vertices, or of the list of instances
LINE_VERTICES = LINE * 4 // COLUMNS
SLACK = 0.35  # the stretch of rubber that holds no gas
NEIGHBOURS = 16  # that shade each balloon one by one
NEIGHBOUR_REACH = 2.5  # Two balloons shade each other within this many times the sum of their radii.
RIPPLES = 4  # touches that show at once
ENDS = 2  # knots or twists on one balloon

# Rows are drawn layer by layer.
OPAQUE, BLENDED, WATER = range(3)


def _texels(*shape: int) -> np.dtype[Any]:
    return np.dtype((np.float32, (*shape, 4)))


# One mesh's share of `Meshes`.
MESH = record_type(
    first_vertex=int, vertices=int, first_face=int, faces=int, first_hinge=int, hinges=int,
    ring_width=int, round=bool, rest_edge=float, rest_reach=float,
)  # fmt: skip

ROW = record_type(
    # Set when the rows are sorted into batches.
    mesh=int,
    first_vertex=int,  # in the state
    batch=int,  # Rows of one batch can be one draw call.
    trim_batch=int,  # the same for their knots and outlines
    layer=int,
    crowded=bool,  # drawn the cheap way, as one of many
    loose=bool,  # not a balloon
    given=bool,  # Python writes its state, not `shape_skins`.
    see_through=bool,
    glows=bool,
    transmission=float,
    own_colour=(float, 3),  # linear: the mean of its painted vertices
    phase=float,  # rad, of an open neck's flapping
    neck=int,
    end_vertices=(int, ENDS),
    end_meshes=(int, ENDS),  # -1: nothing is drawn there
    knot_size=float,
    knot_growth=float,
    knot_sink=float,  # m
    # Copied from each frame.
    start=int,
    revision=int,
    center=(float, 3),
    radius=float,
    colour=(float, 3),  # sRGB
    inflation=float,
    pressure=float,
    funnel=float,
    touches=(float, (MOST_TOUCHES, 3)),
    ball_radius=float,  # m, of the ball that shades or lights what is near it; 0 for none
    # Found from its vertices, when those change.
    shaped_revision=int,
    shaped_funnel=float,
    settled=bool,  # Its last two ticks were alike, so that blending them changes nothing.
    changed=bool,  # Its state is new, and has not been surveyed.
    version=int,  # the number of the frame in which it last was
    extent=float,  # m from its centre to its furthest vertex
    facet=float,  # m between the middle of an edge and the curve that it stands for
    dented=bool,
    lobes=(float, (LOBES, 4)),  # centres and radii of balls that together have about its shape and area
    # Found from each point of view.
    cuts=int,  # pieces that each edge is drawn in; 0 if it is out of sight
    buried=bool,  # so little of it shows that it can do with half the cuts
    side=int,  # see templates.skin_template
    facet_pixels=float,
    drawn_ends=(int, ENDS),  # meshes, or -1
)

# What the shaders read of a row. Each field is whole texels; shaders/balloon/table.glsl is told where.
TABLE = record_type(
    # For the skin and then each end, three texels that take its vertices to the world, and a fourth with its
    # first vertex in the state, its first at rest, the stretch where an end joins the skin, and its flapping.
    parts=_texels(1 + ENDS, 4),
    ball=_texels(),  # centre, and the radius that holds most of it
    colour=_texels(),  # linear; then 1 if its vertices have colours of their own
    mood=_texels(),  # warning, a seed from 0 to 1, how limp it is, and the slope of its water
    kind=_texels(),  # 1 if it is torn; its mean radius at rest if it is sewn
    rotation=_texels(3),  # its own axes in the world
    presence=_texels(2),  # to its neighbours: its centre and radius; its colour and the light that it stops
    neighbours=_texels(NEIGHBOURS // 4),  # their rows, the nearest first
    # Of the others within reach, the weighted sum of the ways to them, and of the weights; then their mean
    # colour, and how many `neighbours` there are.
    crowding=_texels(2),
    touches=_texels(RIPPLES),  # where each lies at rest, and its age
    touch_strengths=_texels(),
    expression=_texels(4),
    to_face=_texels(3),
    gathers=_texels(),  # how tightly each end's rubber is gathered; then each one's place along the tube
)
TABLE_DEFINES = {f"{name.upper()}_AT": field[1] // 16 for name, field in (TABLE.fields or {}).items()}


class Meshes(NamedTuple):
    """The topologies of all the rows, end to end. A mesh numbers its own vertices and faces from 0."""

    records: Records  # MESH
    faces: NDArray[np.uint32]
    hinges: Indices
    rest: Floats  # (vertices, COLUMNS)
    # For each vertex. Loose pieces come last, and have none of these.
    rings: NDArray[np.uint32]
    rest_areas: Floats
    funnels: Floats
    lobes: Indices


class Lens(NamedTuple):
    """A View, as kernels take it."""

    eye: NDArray[np.float64]
    axes: NDArray[np.float64]
    half_width: float
    half_height: float
    pixel_angle: float
    time: float
