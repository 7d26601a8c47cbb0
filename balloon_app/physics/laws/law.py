"""What every law does for its balloon: it eases the controls, and keeps the kernels' coefficients in step."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from balloon_app.base.records import address_of
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import displaced
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.physics.kernels.forces.shape_matching import brace_spikes
from balloon_app.physics.laws.sculpted import lumps_of
from balloon_app.physics.soft_body import SoftBody

# The controls are six bumps, six spikes, and then:
TAPER, INFLATION, FILL, MEMORY, SCULPT = range(2 * REGION_COUNT, 2 * REGION_COUNT + 5)
_STAY_SLACK = 0.96  # of the length in the rest shape
_EASE_SHARE = 0.16  # of the way that is left, per tick...
_EASE_STEP = (0.002, 0.07)  # ...within these bounds, so that it starts gently and does arrive
_MEMORY_STEP = 0.015  # per tick: gas that came all at once would blast a thin model into a tangle


class Law(ABC):
    material: Any

    def __init__(self, body: SoftBody) -> None:
        self.body = body
        self.controls = np.zeros(SCULPT + 1)
        self.controls[INFLATION:] = 1
        self.targets = self.controls.copy()
        body.ease, body.link = None, self._link
        film, gas = body.record["film"], body.record["gas"]
        film["firmness"] = film["tangent"] = body.record["pose"]["scale"] = body.record["pose"]["fill"] = 1
        film["strain"] = film["peak_strain"] = film["peak_stiffness"] = gas["allowance"] = gas["pump"] = 0

    @abstractmethod
    def dress(self, material: Any) -> None:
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
            self.body.ease = self._ease
        self.body.wake()

    def sculpt(self, offsets: Floats) -> None:
        """Ease towards a rest shape whose vertices are moved this far."""
        now = self._sculpted()
        self.body.sculpting = np.array([0 * offsets if now is None else now, offsets])
        self.controls[SCULPT] = 0
        self.aim(SCULPT, 1)

    def _sculpted(self) -> Floats | None:
        if self.body.sculpting is None:
            return None
        offsets = np.tensordot((1 - self.controls[SCULPT], self.controls[SCULPT]), self.body.sculpting, 1)
        return offsets if offsets.any() else None

    def _link(self) -> None:
        """Tell the body where its kernels are, compiling them if need be."""
        record = self.body.record
        if record["form"]["spiked"]:
            record["form"]["stay_kernel"] = address_of(brace_spikes, record, 0.0)

    def _ease(self) -> None:
        left = self.targets - self.controls
        step = np.clip(np.abs(left) * _EASE_SHARE, *_EASE_STEP)
        step[INFLATION] = min(step[INFLATION], 0.5 * _EASE_STEP[1] * self.controls[INFLATION])
        step[MEMORY] = min(step[MEMORY], _MEMORY_STEP)
        if np.all(np.abs(left) <= step):
            self.body.ease = None
        self.controls = np.where(np.abs(left) <= step, self.targets, self.controls + np.copysign(step, left))
        self._follow(left)

    def _raise_features(self, height: float = 1.0, dents: bool = False) -> bytes:
        """Make the rest shape a copy of the skin with its features raised. Returns a key to that shape."""
        body, layout, heights = self.body, self.body.layout, self.controls[:INFLATION].copy()
        heights[:TAPER] *= height
        shape = displaced(layout.skin, layout.features, heights) if heights.any() else layout.skin.vertices
        key = heights.tobytes()
        if (sculpted := self._sculpted()) is not None:
            offsets = height * (sculpted if dents else lumps_of(layout, sculpted))
            shape, key = shape + offsets, key + offsets.tobytes()
        body.set_shape(shape)
        form, raised = body.record["form"], heights[REGION_COUNT:TAPER, None] > 0
        form["spiked"] = raised.any()
        if raised.any():
            ends = body.shape[layout.spike_vertices]
            form["spike_slots"] = layout.slot_of[layout.spike_vertices]
            form["stay_lengths"] = _STAY_SLACK * raised * np.linalg.norm(ends[:, 1:] - ends[:, :1], axis=2)
        body.relink()
        return key
