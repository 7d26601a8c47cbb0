"""A balloon's face: what it feels, and the expression that follows. shaders/balloon/face.glsl draws that."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.scene.decor.decoration import Footprint

FLINCH_SECONDS = 0.3
GIGGLE_SECONDS = 1.1  # after the flinch, or the last tickle
BLINK_SECONDS = 0.16
BLINK_GAP, BLINK_JITTER = 3.85, 1.65  # s between blinks on average, and by how much less or more
GLANCE_GAP, GLANCE_SECONDS = 4.4, 0.9
KEEN = 1.5  # The eyes turn this much further than they need, so that it shows.
_EASING = 0.3  # of the way that is left, per tick


@dataclass(frozen=True)
class Feelings:
    """Of one face, or of each of several. Each runs from 0 to 1, and later ones show over earlier ones."""

    watching: ArrayLike | None = None  # m, in the world; with nothing to watch, it glances about
    joy: ArrayLike = 0.0
    drowsiness: ArrayLike = 0.0
    fear: ArrayLike = 0.0
    strain: ArrayLike = 0.0  # holding its breath
    wince: ArrayLike = 0.0


class Expression(NamedTuple):
    """In the order in which the shader reads them."""

    gaze_x: float = 0.0  # -1..1
    gaze_y: float = 0.0
    wide: float = 0.0  # the eyes, with small pupils
    lids: float = 0.0  # 1 is shut
    screwed: float = 0.0  # the eyes are shut tight, > <
    beaming: float = 0.0  # the eyes are arches
    worry: float = 0.0  # the brows' inner ends go up; negative for down
    smile: float = 1.0  # -1..1
    gape: float = 0.0
    width: float = 1.0  # of the mouth
    quiver: float = 0.0  # of the lips
    teeth: float = 0.0  # gritted
    puff: float = 0.0  # the cheeks
    sweat: float = 0.0
    shake_x: float = 0.0  # the whole face, in halves of its width
    shake_y: float = 0.0


CONTENT = Expression()
_JOY = Expression(beaming=1, gape=0.9, width=1.1, puff=0.25, worry=0.3)
_DROWSINESS = Expression(lids=0.8, worry=0.6, smile=-0.2, gape=0.2, width=0.45)
_FEAR = Expression(wide=1, worry=1, smile=-0.75, gape=0.4, width=0.85, quiver=1, sweat=1)
_STRAIN = Expression(wide=0.7, worry=0.7, smile=-0.15, width=0.5, quiver=0.7, puff=1, sweat=0.8)
_WINCE = Expression(screwed=1, worry=-0.7, smile=-0.25, gape=0.5, width=1.15, teeth=1, puff=0.3)
_FLINCH = Expression(screwed=1, worry=0.8, smile=0, gape=0.62, width=0.42)
_MOODS = np.array([_JOY, _DROWSINESS, _FEAR, _STRAIN, _WINCE, _FLINCH])
_AT = {name: index for index, name in enumerate(Expression._fields)}

FACE = np.dtype(
    [
        ("seed", float),
        ("vertex", np.int64),  # between the eyes
        ("axes", float, (2, 3)),  # across and up the face, in the skin's axes
        ("watching", float, 3),  # NaN for nothing
        ("moods", float, len(_MOODS)),  # the feelings, and then whether it is flinching
        *((name, float) for name in ("seconds", "flinch_ends", "giggle_ends", "laughed_at")),  # s
        ("eased", float, len(CONTENT)),
        ("expression", float, len(CONTENT)),  # that, with blinks and trembling
    ]
)
Faces = NDArray[np.void]  # of FACE


def reset(face: Any, seed: int) -> None:
    face["seed"], face["watching"], face["laughed_at"] = seed, np.nan, -np.inf
    face["eased"] = face["expression"] = CONTENT


def place(face: Any, footprint: Footprint | None, points: Floats) -> None:
    """`points` are the skin's, in home space."""
    if footprint is None:
        face["expression"] = CONTENT
    else:
        axes = np.array([footprint.right, footprint.up])
        face["vertex"] = np.linalg.norm(points - footprint.center, axis=1).argmin()
        face["axes"] = axes / np.linalg.norm(axes, axis=1, keepdims=True)


def feel(faces: Faces, rows: Indices | int, feelings: Feelings) -> None:
    faces["watching"][rows] = np.nan if feelings.watching is None else feelings.watching
    amounts = feelings.joy, feelings.drowsiness, feelings.fear, feelings.strain, feelings.wince
    for mood, amount in enumerate(amounts):
        faces["moods"][rows, mood] = amount


def flinch(faces: Faces, rows: Indices | int) -> None:
    faces["flinch_ends"][rows] = faces["seconds"][rows] + FLINCH_SECONDS


def tickle(faces: Faces, rows: Indices | int) -> None:
    """It giggles once it has finished flinching."""
    faces["giggle_ends"][rows] = (
        np.maximum(faces["seconds"][rows], faces["flinch_ends"][rows]) + GIGGLE_SECONDS
    )


def burst_out_laughing(faces: Faces) -> NDArray[np.bool_]:
    """Which did so in the last tick."""
    return faces["laughed_at"] == faces["seconds"]


def advance(faces: Faces, rows: Indices, eyes: Floats, rotations: Floats) -> None:
    """One tick of these faces, whose eyes are at these points of balloons that are so turned."""
    some = faces[rows]
    some["seconds"] += TICK
    now, moods = some["seconds"], some["moods"].clip(0, 1)
    flinching = now < some["flinch_ends"]
    giggling = ~flinching & (now < some["giggle_ends"])
    np.copyto(some["laughed_at"], now, where=giggling & (now > some["laughed_at"] + GIGGLE_SECONDS + TICK))
    moods[:, 0], moods[:, -1] = np.maximum(moods[:, 0], giggling), flinching
    wanted = np.tile(CONTENT, (len(rows), 1))
    for mood in np.flatnonzero(moods.any(axis=0)):
        wanted += moods[:, mood, None] * (_MOODS[mood] - wanted)
    wanted[:, :2] = _gazes(some, eyes, rotations)
    eased = some["eased"]
    eased += (_EASING * (1 + flinching))[:, None] * (wanted - eased)

    shown = some["expression"]
    laugh = eased[:, _AT["beaming"]] * np.sin(36 * now)
    shown[:] = eased
    shown[:, _AT["lids"]] = np.maximum(eased[:, _AT["lids"]], _blinks(some) * (1 - eased[:, _AT["wide"]]))
    shown[:, _AT["gape"]] *= 1 + 0.2 * laugh
    shown[:, _AT["shake_x"]] = 0.012 * moods[:, 2:5].max(axis=1) ** 2 * np.sin(71 * now)
    shown[:, _AT["shake_y"]] = 0.022 * laugh
    faces[rows] = some


def _chance(faces: Faces, turns: Floats) -> Floats:
    """From 0 to 1, the same for one face throughout one turn."""
    return np.sin(12.9898 * faces["seed"] + 78.233 * turns) * 43758.5453 % 1


def _gazes(faces: Faces, eyes: Floats, rotations: Floats) -> Floats:
    """Across and up each face. One with nothing to watch looks ahead, and now and then glances aside."""
    ways = faces["watching"] - eyes
    ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12
    gazes = KEEN * np.einsum("nak,njk,nj->na", faces["axes"], rotations, ways)
    gazes /= np.maximum(np.hypot(gazes[:, :1], gazes[:, 1:]), 1)
    if (idle := np.isnan(ways[:, 0])).any():
        turns, within = np.divmod(faces["seconds"] + _chance(faces, np.zeros(1)), GLANCE_GAP)
        glances = np.column_stack([2 * _chance(faces, turns + 0.3) - 1, _chance(faces, turns + 0.6) - 0.3])
        gazes[idle] = (glances * (within > GLANCE_GAP - GLANCE_SECONDS)[:, None])[idle]
    return gazes


def _blinks(faces: Faces) -> Floats:
    """From 0, open, to 1."""
    turns, within = np.divmod(faces["seconds"], BLINK_GAP)
    starts = BLINK_GAP - BLINK_SECONDS - BLINK_JITTER * _chance(faces, turns)
    return np.minimum(1.3 * np.sin(np.pi * ((within - starts) / BLINK_SECONDS).clip(0, 1)), 1)
