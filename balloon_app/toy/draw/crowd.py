"""The drop's balloons as rows beside the toy's own, for as long as its rules keep them apart."""

from dataclasses import fields, replace
from functools import lru_cache

import numpy as np

from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.scene.frame import BalloonArrays, BalloonView
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.rules.frame import Frame


@lru_cache(maxsize=1)
def _alike(skin: Skin, radius: float, count: int) -> BalloonArrays:
    one = BalloonView(
        key=0,
        skin=skin,
        rest_lengths=np.ones(len(skin.edges)),
        neck=neck_vertex(skin),
        look=LOOKS["latex"],
        positions=skin.vertices.astype(np.float32),
        center=(0, 0, 0),
        radius=radius,
        rotation=np.eye(3),
        colour=(0, 0, 0),
        funnel=0.8,
    )
    return BalloonArrays.of([one] * count)


def with_crowd(frame: Frame) -> Frame:
    if not (crowd := frame.scenery.crowd):
        return frame
    own, alike = frame.balloons, _alike(crowd.skin, crowd.radius, len(crowd.centers))
    vertices = (crowd.surfaces[:, :, 0] - crowd.centers[:, None]).astype(np.float32).reshape(-1, 3)
    rows = replace(alike, centers=crowd.centers, colours=crowd.colours, vertices=vertices)
    rows = replace(
        rows, starts=alike.starts + len(own.vertices), revisions=alike.revisions + hash(frame.time)
    )
    rows = replace(rows, earlier_vertices=vertices)
    names = [field.name for field in fields(own)][1:-1]
    arrays = [np.concatenate([getattr(own, name), getattr(rows, name)]) for name in names]
    return replace(frame, balloons=BalloonArrays(own.appearances + rows.appearances, *arrays))
