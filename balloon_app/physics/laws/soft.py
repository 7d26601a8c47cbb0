"""The law of a `Material`: linear springs, with the rest shape and the gas set by eased controls."""

import math

import numpy as np

from balloon_app.base.records import address_of
from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats, volume_gradient
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.forces.gas import ADDED_MASS
from balloon_app.physics.kernels.forces.shape_matching import pull_to_rest_shape
from balloon_app.physics.kernels.laws.springs import pull_springs
from balloon_app.physics.kernels.stability import LOOK_AHEAD
from balloon_app.physics.laws.law import FILL, INFLATION, MEMORY, SCULPT, Law
from balloon_app.physics.layout import Layout, Weighting
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, GAS_CONSTANT, ROOM_TEMPERATURE, Material

PRESSURE_HEADROOM = 2.0  # times the overpressure that springs of no rest length would hold
PRESSURE_STIFFENING = 5.0  # Pressure within the headroom raises the top ω² by this share over √vertices.
MEMORY_STIFFNESS = 16.0  # of an edge's, shared among all the vertices
CRUSHED = 0.25  # With less of its gas, a skin is all folds.
SUCTION = 0.03  # of a taut skin's overpressure: a crushed one bears no more, or its folds would cross
LIMP = 0.9  # With less of its gas, a skin cannot pull itself out of a tangle.
PUFF = 1.5  # With no memory, the gas would fill a sphere of the skin's area this many times.
THIN = 0.3  # of a ball's volume. At full tension, a thinner skin would need a pressure that buckles it.
LEAST_AIR = 0.09  # of a cube as long as the skin
STEADY = 0.5  # of the stretch at which the imbalance that shape memory cancels would twist the skin over
SLENDER = 0.02  # A skin that can bear less stretch than this has slivers that buckle sooner still.
SCULPTED_MEMORY = 0.45  # A sculpted ball needs this much shape memory, to know which way it is turned.
FAR = 2.5  # times its radius: a skin that is stretched further firms
FIRMING = 0.25  # Such a skin firms as its radius to the power of one over this.


def weighting_of(layout: Layout, material: Material) -> Weighting:
    return layout.even if material.nrt is None else layout.classic


def _plumpness(layout: Layout) -> float:
    return min(layout.fullness / THIN, 1.0)


def slackening(layout: Layout, material: Material) -> float:
    """A rest length over the length of its edge in the rest shape."""
    if material.nrt is not None:
        return 1.0
    steady = STEADY * MEMORY_STIFFNESS * layout.steadiness if not layout.round else math.inf
    steady *= min(steady / SLENDER, 1.0) ** 2
    return 1 / (1 + min(material.stretch * _plumpness(layout) ** 2, steady))


def has_memory(layout: Layout, material: Material) -> bool:
    """Shape memory plays no part for a sphere, or in the classic model."""
    return not layout.round and material.nrt is None


def memory_pull(layout: Layout, material: Material, shape: Floats, memory: float | None) -> Floats:
    """What shape memory pulls with, such that at full memory the rest shape is in balance exactly."""
    memory, slack = memory or 0.0, slackening(layout, material)
    springs = MEMORY_STIFFNESS * memory**2 * layout.even.shares[:, None] * shape
    return (springs - memory**2 * (1 - slack) * layout.imbalance) / slack


def added_imbalance(layout: Layout, offsets: Floats) -> Floats:
    """What sculpted offsets add to `layout.imbalance`. A force that cancels it keeps a dent in."""
    skin, (starts, ends) = layout.skin, layout.skin.edges.T
    gradients = [
        volume_gradient(vertices, skin.faces) for vertices in (skin.vertices + offsets, skin.vertices)
    ]
    added = (gradients[0] - gradients[1]) * (layout.even.spring_area / (3 * layout.volume))
    pulls = (offsets[ends] - offsets[starts]) * layout.even.weights[:, None]
    np.add.at(added, starts, pulls)
    np.add.at(added, ends, -pulls)
    return added


def _configure(
    collider: BalloonCollider,
    material: Material,
    air_pressure: float,
    *,
    inflation: float,
    fill: float,
    memory: float | None,
) -> None:
    """Write the record's coefficients. `fill` multiplies the gas that suits the rest shape."""
    layout = collider.layout
    weighting = weighting_of(layout, material)
    air, size = air_pressure / AIR_PRESSURE, math.sqrt(layout.area)
    # Gas beyond what suits the shape swells the skin as heat does, and adds its weight.
    excess, fill = max(fill, 1.0), min(fill, 1.0)
    heat, gas_density = excess * material.temperature / ROOM_TEMPERATURE, excess * material.gas_density
    # The virial theorem: at rest, 3·P·V = Σ tension · length.
    taut_pressure = material.stiffness * weighting.spring_area / (3 * layout.volume)
    overpressure = (
        taut_pressure * (1 - slackening(layout, material))
        if material.nrt is None
        else material.nrt / layout.volume
    )

    puff = (
        1.0 if memory is None or layout.round else (PUFF * layout.ball_volume / layout.volume) ** (1 - memory)
    )
    volume = collider.shape_volume * puff * inflation**3
    carried = air * (gas_density + ADDED_MASS * AIR_DENSITY * heat)  # kg/m³
    inertia = material.mass + carried * volume
    # Springs stiffen as inflation adds inertia, which keeps every frequency the same.
    stiffening = (material.mass + carried * layout.volume * inflation**3) / (
        material.mass + carried * layout.volume
    )
    nrt = (overpressure * stiffening / inflation + air_pressure) * volume * fill

    moles = excess * nrt / (GAS_CONSTANT * ROOM_TEMPERATURE)
    mass = gas_density * nrt / AIR_PRESSURE if air else 0.0
    collider.set("gas", moles=moles, mass=mass, temperature=material.temperature, molar_volume=0, pump=0)
    collider.set("settling", moles=0, temperature=material.temperature)
    limit = PRESSURE_HEADROOM * taut_pressure * stiffening * size * _plumpness(layout)
    suction = SUCTION * taut_pressure * stiffening / inflation if fill < CRUSHED else math.inf
    collider.set("pressure", real=False, limit=limit, suction=suction)

    stiffness, inward = material.stiffness * stiffening, MEMORY_STIFFNESS * (memory or 0.0) ** 2
    scale = inflation * slackening(layout, material)
    collider.set("membrane", mass=material.mass, stiffness=stiffness, scale=scale, tangent=1)
    collider.set("memory", inward=inward, strength=fill**4 if memory else 0.0)
    collider.set("mesh", rest_size=inflation * size)
    collider.set("surface", friction=material.friction, bounce=material.bounce)
    collider.set("folds", limp=fill < LIMP)
    collider.set("bending", stiffness=0, crease_resistance=0)
    collider.set("air", hydrostatic=0, shaped=fill < LIMP or not layout.round)
    collider.set("pacing", adapts=False)
    swelling = 1 + math.sqrt(3 * (material.nrt or 0.0) * heat / (material.stiffness * weighting.spring_area))
    collider.set("firming", far_radius=FAR * swelling * inflation * layout.radius, strain_per_e=FIRMING)
    collider.set("firming", working_firmness=1, hard_strain=0, most_firmness=1e12)

    top_mode = weighting.top_mode * (1 + PRESSURE_STIFFENING / math.sqrt(len(weighting.shares))) + inward
    # A limp or thin skin carries little air. It deforms as if it had more, which saves many substeps.
    least = max(inertia, material.mass + carried * LEAST_AIR * (layout.extent * inflation) ** 3)
    substeps = math.ceil(TICK * math.sqrt(top_mode * stiffness / least * (1 + 2 * LOOK_AHEAD)) / 2)
    collider.set("stepping", substeps=substeps, fewest_substeps=substeps, most_substeps=substeps)
    collider.set("stepping", top_mode=top_mode, least_inertia=least, sloshing=0)
    collider.set("stepping", damping=material.damping, damping_ratio=0)


class SoftLaw(Law):
    material: Material

    def __init__(self, collider: BalloonCollider, inflation: float) -> None:
        super().__init__(collider)
        self._filled_at = collider.air_pressure  # Pa: the gas that it holds is reckoned from this for good
        self.controls[INFLATION] = self.targets[INFLATION] = inflation

    def set_material(self, material: Material) -> None:
        self.material = material
        self.aim(MEMORY, material.memory if has_memory(self.collider.layout, material) else 1.0)
        self.collider.spread_inertia(weighting_of(self.collider.layout, material).shares)
        self._reshape()
        self._configure()

    def finish_easing(self) -> Floats:
        self.controls[:] = self.targets
        self.controls[MEMORY] = 1  # The rest shape holds only this much gas.
        self.set_material(self.material)
        return self.collider.shape * self.controls[INFLATION]

    def refusal(self, control: int, value: float) -> None:
        return None

    def _follow(self, moved: Floats) -> None:
        if moved[:INFLATION].any() or moved[SCULPT]:
            self._reshape()
        elif moved[MEMORY]:
            self._write_memory_pull()
        self._configure()

    def _link(self) -> None:
        super()._link()
        record = self.collider.record
        record["membrane"]["kernel"] = address_of(pull_springs, record, 0)
        if self._memory() is not None:
            record["memory"]["kernel"] = address_of(pull_to_rest_shape, record, 0, 0.0)

    def _memory(self) -> float | None:
        """How far shape memory has eased, or None where it plays no part."""
        if has_memory(self.collider.layout, self.material):
            return float(self.controls[MEMORY])
        return SCULPTED_MEMORY if self._holds_dents() else None

    def _holds_dents(self) -> bool:
        return self._sculpted() is not None and self.material.nrt is None

    def _reshape(self) -> None:
        collider, layout = self.collider, self.collider.layout
        key = Material, self.material.nrt is None, self._raise_features(dents=self._holds_dents())
        weights = weighting_of(layout, self.material).weights
        columns = weights, weights * collider.lengths
        collider.storage["membrane.table"] = layout.shared_table(
            key, lambda: [layout.by_span(layout.by_ring(column)) for column in columns]
        )
        self._write_memory_pull()

    def _write_memory_pull(self) -> None:
        collider = self.collider
        if (memory := self._memory()) is not None:
            field = memory_pull(collider.layout, self.material, collider.shape, memory)
            if (sculpted := self._sculpted()) is not None:
                stretch = 1 / slackening(collider.layout, self.material) - 1
                field -= (
                    stretch
                    * min(memory / SCULPTED_MEMORY, 1) ** 2
                    * added_imbalance(collider.layout, sculpted)
                )
            collider.write(state.MEMORY_PULL, field)

    def _configure(self) -> None:
        _configure(
            self.collider,
            self.material,
            self._filled_at,
            inflation=float(self.controls[INFLATION]),
            fill=float(self.controls[FILL]),
            memory=self._memory(),
        )
        self.collider.set("pose", scale=self.controls[INFLATION], fill=self.controls[FILL])
        self.collider.weigh()
