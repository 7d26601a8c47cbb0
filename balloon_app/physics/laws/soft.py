"""The law of a `Material`: linear springs, with the rest shape and the gas set by eased controls."""

from balloon_app.base.records import address_of
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.forces.shape_matching import recall_shape
from balloon_app.physics.kernels.laws.springs import pull_springs
from balloon_app.physics.laws import coefficients
from balloon_app.physics.laws.law import FILL, INFLATION, MEMORY, SCULPT, Law
from balloon_app.physics.laws.sculpted import SCULPTED_MEMORY, added_imbalance
from balloon_app.physics.material import Material
from balloon_app.physics.soft_body import SoftBody


class SoftLaw(Law):
    material: Material

    def __init__(self, body: SoftBody, inflation: float) -> None:
        super().__init__(body)
        self._filled_at = body.air_pressure  # Pa: the gas that it holds is reckoned from this for good
        self.controls[INFLATION] = self.targets[INFLATION] = inflation

    def dress(self, material: Material) -> None:
        self.material = material
        self.aim(MEMORY, material.memory if coefficients.has_memory(self.body.layout, material) else 1.0)
        self.body.spread_inertia(coefficients.fabric_of(self.body.layout, material).shares)
        self._reshape()
        self._configure()

    def finish_easing(self) -> Floats:
        self.controls[:] = self.targets
        self.controls[MEMORY] = 1  # The rest shape holds only this much gas.
        self.dress(self.material)
        return self.body.shape * self.controls[INFLATION]

    def refusal(self, control: int, value: float) -> None:
        return None

    def _follow(self, moved: Floats) -> None:
        if moved[:INFLATION].any() or moved[SCULPT]:
            self._reshape()
        elif moved[MEMORY]:
            self._recall()
        self._configure()

    def _link(self) -> None:
        super()._link()
        record = self.body.record
        record["film"]["kernel"] = address_of(pull_springs, record, 0)
        if self._memory() is not None:
            record["form"]["recall_kernel"] = address_of(recall_shape, record, 0, 0.0)

    def _memory(self) -> float | None:
        """How far shape memory has eased, or None where it plays no part."""
        if coefficients.has_memory(self.body.layout, self.material):
            return float(self.controls[MEMORY])
        return SCULPTED_MEMORY if self._holds_dents() else None

    def _holds_dents(self) -> bool:
        return self._sculpted() is not None and self.material.nrt is None

    def _reshape(self) -> None:
        body, layout = self.body, self.body.layout
        key = Material, self.material.nrt is None, self._raise_features(dents=self._holds_dents())
        weights = coefficients.fabric_of(layout, self.material).weights
        body.storage["film.table"] = layout.shared_table(
            key, lambda: [layout.by_ring(weights), layout.by_ring(weights * body.lengths)]
        )
        self._volume = body.shape_volume()
        self._recall()

    def _recall(self) -> None:
        body = self.body
        if (memory := self._memory()) is not None:
            field = coefficients.recall_field(body.layout, self.material, body.shape, memory)
            if (sculpted := self._sculpted()) is not None:
                stretch = 1 / coefficients.slackening(body.layout, self.material) - 1
                field -= (
                    stretch * min(memory / SCULPTED_MEMORY, 1) ** 2 * added_imbalance(body.layout, sculpted)
                )
            body.write(state.RECALL, field)

    def _configure(self) -> None:
        coefficients.configure(
            self.body.record,
            self.body.layout,
            self.material,
            self._filled_at,
            inflation=float(self.controls[INFLATION]),
            shape_volume=self._volume,
            fill=float(self.controls[FILL]),
            memory=self._memory(),
        )
        pose = self.body.record["pose"]
        pose["scale"], pose["fill"] = self.controls[INFLATION], self.controls[FILL]
        self.body.weigh()
