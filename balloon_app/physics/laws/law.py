"""What every law does for its balloon: it eases the controls, and keeps the kernels' coefficients in step."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from balloon_app.base.records import address_of
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import displaced
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.kernels.forces.shape_matching import brace_spikes
from balloon_app.physics.layout import Layout

# The controls are six bumps, six spikes, and then:
TAPER, INFLATION, FILL, MEMORY, SCULPT = range(2 * REGION_COUNT, 2 * REGION_COUNT + 5)
_STAY_SLACK = 0.96  # of the length in the rest shape
_EASE_SHARE = 0.16  # of the way that is left, per tick
_EASE_STEP = (0.002, 0.07)  # the bounds on a tick's step, so that a control starts gently and does arrive
_MEMORY_STEP = 0.015  # per tick: gas that came all at once would blast a thin model into a tangle


def lumps_of(layout: Layout, offsets: Floats) -> Floats:
    """Sculpted offsets without their dents: these have the edges of lumps, so gas would turn them out."""
    return offsets - layout.normals * np.minimum(np.sum(offsets * layout.normals, axis=1, keepdims=True), 0)


class Law(ABC):
    material: Any

    def __init__(self, collider: BalloonCollider) -> None:
        self.collider = collider
        self.controls = np.zeros(SCULPT + 1)
        self.controls[INFLATION:] = 1
        self.targets = self.controls.copy()
        collider.ease, collider.link = None, self._link
        collider.set("membrane", firmness=1, tangent=1, strain=0)
        collider.set("firming", peak_strain=0)
        collider.set("stepping", peak_stiffness=0)
        collider.set("pressure", allowance=0)
        collider.set("gas", pump=0)
        collider.set("liquid", head=0)
        collider.set("frame", on_centroid=False)
        collider.set("pose", scale=1, fill=1, tearing_stretch=0, tearing_tension=0)

    @abstractmethod
    def set_material(self, material: Any) -> None:
        """Take on a material of this law's kind."""

    @abstractmethod
    def finish_easing(self) -> Floats | None:
        """Jump to the targets. Returns the shape to stand the skin in, if that is known."""

    @abstractmethod
    def refusal(self, control: int, value: float) -> str | None:
        """Why this value of a control has no meaning here."""

    @abstractmethod
    def _follow(self, moved: Floats) -> None:
        """The controls that are not 0 in `moved` have just been eased."""

    def aim(self, control: int, value: float) -> None:
        if value == self.targets[control] == self.controls[control]:
            return
        self.targets[control] = value
        if value != self.controls[control]:
            self.collider.ease = self._ease
        self.collider.wake()

    def sculpt(self, offsets: Floats) -> None:
        """Ease towards a rest shape whose vertices are moved this far."""
        now = self._sculpted()
        self.collider.sculpting = np.array([0 * offsets if now is None else now, offsets])
        self.controls[SCULPT] = 0
        self.aim(SCULPT, 1)

    def _sculpted(self) -> Floats | None:
        if self.collider.sculpting is None:
            return None
        offsets = np.tensordot((1 - self.controls[SCULPT], self.controls[SCULPT]), self.collider.sculpting, 1)
        return offsets if offsets.any() else None

    def _link(self) -> None:
        """Tell the record where its kernels are, compiling them if need be."""
        record = self.collider.record
        if record["stays"]["any"]:
            record["stays"]["kernel"] = address_of(brace_spikes, record, 0.0)

    def _ease(self) -> None:
        left = self.targets - self.controls
        step = np.clip(np.abs(left) * _EASE_SHARE, *_EASE_STEP)
        step[INFLATION] = min(step[INFLATION], 0.5 * _EASE_STEP[1] * self.controls[INFLATION])
        step[MEMORY] = min(step[MEMORY], _MEMORY_STEP)
        if np.all(np.abs(left) <= step):
            self.collider.ease = None
        self.controls = np.where(np.abs(left) <= step, self.targets, self.controls + np.copysign(step, left))
        self._follow(left)

    def _raise_features(self, height: float = 1.0, dents: bool = False) -> bytes:
        """Make the rest shape a copy of the skin with its features raised. Returns a key to that shape."""
        collider, layout, heights = self.collider, self.collider.layout, self.controls[:INFLATION].copy()
        heights[:TAPER] *= height
        shape = displaced(layout.skin, layout.features, heights) if heights.any() else layout.skin.vertices
        key = heights.tobytes()
        if (sculpted := self._sculpted()) is not None:
            offsets = height * (sculpted if dents else lumps_of(layout, sculpted))
            shape, key = shape + offsets, key + offsets.tobytes()
        collider.set_shape(shape, key)
        raised = heights[REGION_COUNT:TAPER, None] > 0
        collider.set("stays", any=raised.any())
        if raised.any():
            ends = collider.shape[layout.spike_vertices]
            lengths = _STAY_SLACK * raised * np.linalg.norm(ends[:, 1:] - ends[:, :1], axis=2)
            collider.set("stays", slots=layout.slot_of[layout.spike_vertices], lengths=lengths)
        collider.relink()
        return key
