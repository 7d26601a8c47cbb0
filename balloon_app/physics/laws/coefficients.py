"""From a material, a rest shape and the air to the numbers that the kernels use."""

import math

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.layout import Fabric, Layout
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, ROOM_TEMPERATURE, Material

ADDED_MASS = 0.5  # of the displaced air, as for a sphere
SPRING_DAMPING = 0.1  # Each spring's damping over its stiffness, in substeps.
PRESSURE_HEADROOM = 2.0  # times the overpressure that springs of no rest length would hold
PRESSURE_STIFFENING = 5.0  # That pressure raises the top ω² by this share over √vertices.
MEMORY_STIFFNESS = 16.0  # of an edge's, shared among all the vertices
CRUMPLED = 0.75  # With less of its gas, a skin's creases are finer than contact can tell apart.
PUFF = 1.5  # With no memory, the gas would fill a sphere of the skin's area this many times.


def fabric_of(layout: Layout, material: Material) -> Fabric:
    return layout.even if material.nrt is None else layout.classic


def slackening(material: Material) -> float:
    """A rest length over the length of its edge in the rest shape."""
    return 1 / (1 + material.stretch) if material.nrt is None else 1.0


def has_memory(layout: Layout, material: Material) -> bool:
    """Shape memory plays no part for a sphere, or in the classic model."""
    return not layout.round and material.nrt is None


def recall_field(layout: Layout, material: Material, shape: Floats, memory: float | None) -> Floats:
    """What shape memory pulls with, such that at full memory the rest shape is in balance exactly."""
    memory, slack = memory or 0.0, slackening(material)
    springs = MEMORY_STIFFNESS * memory**2 * layout.even.shares[:, None] * shape
    return (springs - memory**2 * (1 - slack) * layout.imbalance) / slack


def configure(
    record: Record,
    layout: Layout,
    material: Material,
    air: bool,
    *,
    inflation: float,
    shape_volume: float,
    fill: float,
    memory: float | None,
) -> None:
    """`shape_volume` is the rest shape's at an inflation of 1; `fill` is the share of the gas left."""
    fabric = fabric_of(layout, material)
    heat = material.temperature / ROOM_TEMPERATURE
    # The virial theorem: at rest, 3·P·V = Σ tension · length.
    taut_pressure = material.stiffness * fabric.spring_area / (3 * layout.volume)
    overpressure = (
        taut_pressure * (1 - slackening(material)) if material.nrt is None else material.nrt / layout.volume
    )

    puff = 1.0 if memory is None else (PUFF * layout.ball_volume / layout.volume) ** (1 - memory)
    volume = shape_volume * puff * inflation**3
    carried = material.gas_density + ADDED_MASS * AIR_DENSITY * heat if air else 0.0  # kg/m³
    inertia = material.mass + carried * volume
    # Springs stiffen as inflation adds inertia, which keeps every frequency the same.
    stiffening = (material.mass + carried * layout.volume * inflation**3) / (
        material.mass + carried * layout.volume
    )
    nrt = (overpressure * stiffening / inflation + air * AIR_PRESSURE) * volume * fill

    record["frame"]["inertia"] = inertia
    record["load"]["mass"] = material.mass + air * material.gas_density * nrt / AIR_PRESSURE
    record["film"]["stiffness"] = material.stiffness * stiffening
    record["film"]["scale"] = inflation * slackening(material)
    record["mesh"]["rest_size"] = inflation * math.sqrt(layout.area)
    if air:  # Gas that comes in displaces air at once, so blowing adds no weight.
        record["gas"]["volume"] += (nrt * heat - record["gas"]["nrt"]) / AIR_PRESSURE
    record["gas"]["nrt"] = nrt * heat
    record["gas"]["pressure_limit"] = PRESSURE_HEADROOM * taut_pressure * stiffening * math.sqrt(layout.area)
    record["form"]["memory"] = MEMORY_STIFFNESS * (memory or 0.0) ** 2
    record["form"]["recall"] = fill**4 if memory else 0.0
    record["nearby"]["folds"] = not layout.round and fill > CRUMPLED
    record["film"]["damping"], record["nearby"]["friction"], record["nearby"]["bounce"] = (
        material.damping,
        material.friction,
        material.bounce,
    )

    # Symplectic Euler with damping β·ω² is stable while (h·ω)² · (1 + 2β/h) < 4.
    top_mode = (
        fabric.top_mode * (1 + PRESSURE_STIFFENING / math.sqrt(len(fabric.shares))) + record["form"]["memory"]
    )
    longest = 2 / math.sqrt(top_mode * material.stiffness * stiffening / inertia * (1 + 2 * SPRING_DAMPING))
    substeps = math.ceil(TICK / longest)
    record["film"]["substeps"] = substeps
    record["film"]["look_ahead"] = SPRING_DAMPING * TICK / substeps
