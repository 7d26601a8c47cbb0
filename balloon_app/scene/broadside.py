"""Turns a model so that it can be recognised from the front."""

import math

import numpy as np

from balloon_app.mesh.skin import Skin

END_ON = 1.4  # A model that is this much deeper than it is wide is turned.
LYING_FLAT = 0.4  # One whose height is less than this share of its depth is stood up.
_STAND_UP = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])  # its top to the viewer


def broadside(skin: Skin) -> Skin:
    """The skin itself if it already shows a fair side. Up stays up, unless it is lying flat."""
    points = skin.vertices - skin.vertices.mean(axis=0)
    (narrow, long), ways = np.linalg.eigh(np.cov(points[:, ::2].T))  # variances, in the floor's plane
    turn = np.eye(3)
    if math.sqrt(long) > END_ON * points[:, 0].std():
        x, z = ways[:, 1] * np.sign(ways[1, 1])  # The end that was nearer goes to the right.
        turn = np.array([(x, 0, -z), (0, 1, 0), (z, 0, x)])
    if points[:, 1].std() < LYING_FLAT * math.sqrt(narrow):
        turn = turn @ _STAND_UP
    return (
        skin
        if np.array_equal(turn, np.eye(3))
        else Skin(skin.vertices @ turn, skin.faces, skin.colours, skin.texture)
    )
