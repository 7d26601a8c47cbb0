"""What a player has made of one balloon, such as a drawing on it, outlasts a new layout of its piece."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import UP
from balloon_app.scene.decor.home import face_place
from balloon_app.scene.definition import BalloonDef, Pose
from balloon_app.toy.features.garlands.rules.packing import turned_to
from balloon_app.toy.features.garlands.rules.plans import TOPPER_KEY, Member


def is_personal(own: BalloonDef, planned: BalloonDef) -> bool:
    return (own.decoration, own.regions, own.kind) != (planned.decoration, planned.regions, planned.kind)


def heirs(
    leaving: Mapping[int, BalloonDef],
    members: Mapping[int, Member],
    taken: Collection[int],
    resized: Collection[int],
) -> dict[int, BalloonDef]:
    """Each of those `leaving`, by the key of the nearest member of about its size that is not `taken`.

    Those that were `resized` by hand keep their keys.
    """
    found: dict[int, BalloonDef] = {}
    for key, own in leaving.items():
        costs = {
            other: -1.0 if other == key and key in resized else _cost(own, member.definition)
            for other, member in members.items()
            if other not in taken and other not in found and (other == TOPPER_KEY) == (key == TOPPER_KEY)
        }
        if costs:
            found[min(costs, key=costs.__getitem__)] = own
    return found


def _cost(own: BalloonDef, planned: BalloonDef) -> float:
    """In m. Another size, or pointing another way, counts as a long way."""
    ours, theirs = (
        UP if one.posture.rotation is None else one.posture.rotation[:, 1] for one in (own, planned)
    )
    way = np.linalg.norm(np.subtract(own.posture.center, planned.posture.center))
    return float(way + 4 * abs(own.form.width - planned.form.width) + 0.5 * np.linalg.norm(ours - theirs))


def in_place_of(planned: BalloonDef, own: BalloonDef) -> BalloonDef:
    """Where that would be, and as large. It shows the side that it showed."""
    made = replace(
        planned,
        kind=own.kind,
        inflation=planned.inflation if own.kind == planned.kind else own.inflation,
        regions=own.regions,
        decoration=own.decoration,
        look=own.look,
        colour=own.colour,
    )
    if not planned.form.pear or planned.posture.rotation is None or own.posture.rotation is None:
        return made
    rotation = turned_to(own.posture.rotation, planned.posture.rotation[:, 1])
    form = replace(own.form, scale=float(np.clip(planned.form.scale, *own.form.scale_range)))
    face = own.decoration.face and (face_place(form.skin, rotation) if planned.stem else own.decoration.face)
    return replace(
        made,
        form=form,
        decoration=replace(own.decoration, face=face),
        held_at=planned.held_at and Pose.at(np.array(planned.held_at.position), rotation),
        posture=planned.posture._replace(rotation=rotation),
    )
