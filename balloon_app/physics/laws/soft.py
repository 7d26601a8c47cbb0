"""The law of a `Material`: linear springs, with the rest shape and the gas set by eased controls."""

import numpy as np

from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume
from balloon_app.mesh.regions import displaced
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.physics.kernels import state
from balloon_app.physics.laws import coefficients
from balloon_app.physics.material import Material
from balloon_app.physics.soft_body import SoftBody

# The controls are six bumps, six spikes, and then:
TAPER, INFLATION, FILL, _MEMORY = range(2 * REGION_COUNT, 2 * REGION_COUNT + 4)
_STAY_SLACK = 0.96  # of the length in the rest shape
_EASE_SHARE = 0.16  # of the way that is left, per tick...
_EASE_STEP = (0.002, 0.07)  # ...within these bounds, so that it starts gently and does arrive
_MEMORY_STEP = 0.015  # per tick: gas that came all at once would blast a thin model into a tangle


class SoftLaw:
    lengths: Floats  # m, of the rest shape's edges

    def __init__(self, body: SoftBody, material: Material, air: bool, inflation: float) -> None:
        self._body, self._air = body, air
        self.controls = np.zeros(_MEMORY + 1)
        self.controls[[INFLATION, FILL, _MEMORY]] = inflation, 1, 1
        self.targets = self.controls.copy()
        self.dress(material)

    def dress(self, material: Material) -> None:
        self.material = material
        self.aim(_MEMORY, 1.0 if self._memory() is None else material.memory)
        self._body.spread_inertia(coefficients.fabric_of(self._body.layout, material).shares)
        self._reshape()
        self._configure()

    def aim(self, control: int, value: float) -> None:
        self.targets[control] = value
        if value != self.controls[control]:
            self._body.ease = self._ease

    def finish_easing(self) -> None:
        self.controls[:] = self.targets
        self.controls[_MEMORY] = 1  # The rest shape holds only this much gas.
        self.dress(self.material)

    def _memory(self) -> float | None:
        """How far shape memory has eased, or None where it plays no part."""
        if coefficients.has_memory(self._body.layout, self.material):
            return float(self.controls[_MEMORY])
        return None

    def _ease(self) -> None:
        left = self.targets - self.controls
        step = np.clip(np.abs(left) * _EASE_SHARE, *_EASE_STEP)
        step[INFLATION] = min(step[INFLATION], 0.5 * _EASE_STEP[1] * self.controls[INFLATION])
        step[_MEMORY] = min(step[_MEMORY], _MEMORY_STEP)
        if np.all(np.abs(left) <= step):
            self._body.ease = None
        self.controls = np.where(np.abs(left) <= step, self.targets, self.controls + np.copysign(step, left))
        if left[:INFLATION].any():
            self._reshape()
        elif left[_MEMORY]:
            self._recall()
        self._configure()

    def _reshape(self) -> None:
        """Take the rest lengths from a copy of the skin with its features raised."""
        body, layout, heights = self._body, self._body.layout, self.controls[:INFLATION]
        body.set_shape(displaced(layout.skin, layout.features, heights))
        self.lengths = edge_lengths(body.shape, layout.skin.edges)
        self._volume = enclosed_volume(body.shape, layout.skin.faces)
        weights = coefficients.fabric_of(layout, self.material).weights
        body.storage["film.table"] = layout.shared_table(
            (self.material.nrt is None, heights.tobytes()),
            lambda: [layout.by_ring(weights), layout.by_ring(self.lengths)],
        )
        ends = body.shape[layout.spike_vertices]
        raised = heights[REGION_COUNT:TAPER, None] > 0
        stays = np.linalg.norm(ends[:, 1:] - ends[:, :1], axis=2)
        body.record["form"]["stay_lengths"] = _STAY_SLACK * raised * stays
        self._recall()

    def _recall(self) -> None:
        body = self._body
        if not body.layout.round:
            body.write(
                state.RECALL,
                coefficients.recall_field(body.layout, self.material, body.shape, self._memory()),
            )

    def _configure(self) -> None:
        coefficients.configure(
            self._body.record,
            self._body.layout,
            self.material,
            self._air,
            inflation=float(self.controls[INFLATION]),
            shape_volume=self._volume,
            fill=float(self.controls[FILL]),
            memory=self._memory(),
        )
