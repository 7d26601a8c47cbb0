"""Measures of a skin that is sewn from two flat sheets."""

import numpy as np

from balloon_app.mesh.geometry import face_vectors, unit_rows


def circle(radius, count=200):
    turns = np.arange(count) * 2 * np.pi / count
    return radius * np.column_stack([np.sin(turns), np.cos(turns)])


def rim_of(skin):
    return skin.vertices[:, 2] == 0


def cut_area(skin):
    return np.abs(face_vectors(skin.vertices, skin.faces)[:, 2]).sum() / 2


def holes(skin):
    """By Euler's formula, for a skin in one piece."""
    return 1 - (len(skin.vertices) - len(skin.edges) + len(skin.faces)) // 2


def angles(skin):
    corners = skin.vertices[skin.faces]
    ahead, behind = (unit_rows(np.roll(corners, turn, axis=1) - corners) for turn in (1, -1))
    return np.degrees(np.arccos(np.sum(ahead * behind, axis=2)))
