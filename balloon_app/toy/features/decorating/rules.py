"""What the tools that decorate share: their options, their actions, and where a ray meets a skin at rest."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from balloon_app.base.vectors import UP, Ray, as_vector, axes_round, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.raycast import face_hit
from balloon_app.physics.spring import Spring
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.art import photo_of
from balloon_app.scene.decor.decoration import Footprint, Photo
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.needs import Need
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.options import PictureOption, TextOption
from balloon_app.toy.rules.tool import ToolPress

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon

STEADYING, SPIN_DAMPING = Spring.of(12.0, 0.9, limit=40.0), 10.0  # The last is in 1/s.
_NEIGHBOURS = 12  # vertices, at least, that tell how the skin is stretched


@dataclass(frozen=True)
class Kit:
    """What has been chosen for these tools. Sizes run from 0 to 1."""

    ink: Colour = (1.0, 1.0, 1.0)
    nib: float = 0.45
    erasing: bool = False
    sticker: str = "star"
    sticker_size: float = 0.45
    lettering_size: float = 0.85
    photo_size: float = 0.8
    face_size: float = 0.8
    pushing: bool = False
    thumb: float = 0.5


class PrintedWords(TextOption):
    """What the Print tool puts on a balloon."""


class PrintedPhoto(PictureOption):
    @cached_property
    def art(self) -> Photo | None:
        return photo_of(self.image) if self.image else None


def between(bounds: tuple[float, float], share: float) -> float:
    """Sizes look evenly spaced when their ratios are."""
    return float(bounds[0] * (bounds[1] / bounds[0]) ** share)


@dataclass(frozen=True)
class ToggleFace(Edit):
    need, sets_example = Need.BALLOON, True

    def apply(self, rules: Any) -> None:
        if balloon := rules.room.selected:
            balloon.toggle_face()


@dataclass(frozen=True)
class Wipe(Edit):
    need = Need.BALLOON

    part: str  # of the decoration: "marks" or "pulls"

    def apply(self, rules: Any) -> None:
        if balloon := rules.room.selected:
            balloon.decoration = replace(balloon.decoration, **{self.part: ()})


class SkinSpot:
    """A point of a balloon's skin: `place` and `normal` are in home space, and `point` in the world."""

    def __init__(self, balloon: LiveBalloon, face: int, weights: Floats) -> None:
        self._home, self._positions = home_skin(balloon.skin), balloon.positions
        self.point = weights @ balloon.positions[self._home.faces[face]]
        place, normal = (weights @ self._home.corner_spots[face]).reshape(2, 3)
        self.place, self.normal = place, unit(normal)

    def stretching(self, reach: float) -> tuple[Floats, Floats]:
        """Two unit rows along the skin in home space, and what they have become in the world, about here."""
        tangents = axes_round(self.normal)[:2]
        offsets = self._home.points - self.place
        gaps = np.linalg.norm(offsets, axis=1) + 1e3 * (self._home.normals @ self.normal < -0.2)
        near = gaps <= max(reach, np.partition(gaps, _NEIGHBOURS)[_NEIGHBOURS])
        flat = np.column_stack([offsets[near] @ tangents.T, np.ones(near.sum())])
        return tangents, np.linalg.lstsq(flat, self._positions[near])[0][:2]

    def footprint(self, ray: Ray, reach: float) -> Footprint:
        """One that looks square and upright along the ray, however the skin is turned and stretched."""
        tangents, stretched = self.stretching(0.7 * reach)
        outward, sight = unit(np.cross(*stretched)), np.array(ray.direction)
        right = unit(np.cross(UP - sight * (UP @ sight), outward))
        axes = np.array([right, np.cross(outward, right)]) @ np.linalg.pinv(stretched) @ tangents
        area = norm(np.cross(*axes))
        axes = axes / np.sqrt(area) if area > 1e-9 else tangents
        return Footprint(as_vector(self.place), *map(as_vector, reach * axes))


class SkinPress(ToolPress):
    """Works on the first balloon that it meets, and holds that still."""

    balloon: LiveBalloon | None = None

    @property
    def kit(self) -> Kit:
        return self.room.options[Kit]

    def begin(self, balloon: LiveBalloon, ray: Ray) -> None:
        """The press has met a balloon."""

    def work(self, balloon: LiveBalloon, ray: Ray) -> None:
        """On every tick from then on."""

    def act(self, ray: Ray) -> None:
        if self.balloon is None and (picked := self.room.balloons.pick(ray)):
            self.balloon = self.room.selected = self.room.refined(picked.balloon)
            if not self.balloon.held_at:
                self._carry([self.balloon], STEADYING, SPIN_DAMPING).aim(self.balloon.center)
            self.begin(self.balloon, ray)
        if (balloon := self.balloon) and balloon in self.room.balloons:
            self.work(balloon, ray)

    @staticmethod
    def spot_on(balloon: LiveBalloon, ray: Ray) -> SkinSpot | None:
        hit = face_hit(ray.origin, ray.direction, balloon.positions, balloon.physics.skin.faces)
        return SkinSpot(balloon, hit.face, hit.weights) if hit else None
