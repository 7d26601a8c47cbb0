"""From a material, a rest shape and the air to the numbers that the kernels use."""

import math

from balloon_app.base.records import Record
from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.kernels.forces.gas import ADDED_MASS
from balloon_app.physics.kernels.stability import LOOK_AHEAD
from balloon_app.physics.layout import Fabric, Layout
from balloon_app.physics.material import AIR_DENSITY, AIR_PRESSURE, GAS_CONSTANT, ROOM_TEMPERATURE, Material

PRESSURE_HEADROOM = 2.0  # times the overpressure that springs of no rest length would hold
PRESSURE_STIFFENING = 5.0  # That pressure raises the top ω² by this share over √vertices.
MEMORY_STIFFNESS = 16.0  # of an edge's, shared among all the vertices
CRUSHED = 0.25  # With less, it is all folds.
SUCTION = 0.005  # of the same overpressure: a crushed skin bears no more, or its folds would cross
LIMP = 0.9  # With less of its gas, a skin cannot pull itself out of a tangle.
PUFF = 1.5  # With no memory, the gas would fill a sphere of the skin's area this many times.
THIN = 0.3  # of a ball's volume. At full tension, a thinner skin would need a pressure that buckles it.
LEAST_AIR = 0.09  # of a cube as long as the skin
STEADY = 0.5  # of the stretch at which the imbalance that shape memory cancels would twist the skin over
SLENDER = 0.02  # A skin that can bear less stretch than this has slivers that buckle sooner still.
FAR = 2.5  # times its radius: a skin that is stretched further firms...
FIRMING = 0.25  # ...as the fourth power of its radius.


def fabric_of(layout: Layout, material: Material) -> Fabric:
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


def recall_field(layout: Layout, material: Material, shape: Floats, memory: float | None) -> Floats:
    """What shape memory pulls with, such that at full memory the rest shape is in balance exactly."""
    memory, slack = memory or 0.0, slackening(layout, material)
    springs = MEMORY_STIFFNESS * memory**2 * layout.even.shares[:, None] * shape
    return (springs - memory**2 * (1 - slack) * layout.imbalance) / slack


def configure(
    record: Record,
    layout: Layout,
    material: Material,
    air_pressure: float,
    *,
    inflation: float,
    shape_volume: float,
    fill: float,
    memory: float | None,
) -> None:
    """`shape_volume` is the rest shape's at an inflation of 1; `fill` multiplies the gas that suits it."""
    fabric = fabric_of(layout, material)
    air, size = air_pressure / AIR_PRESSURE, math.sqrt(layout.area)
    # Gas beyond what suits the shape swells the skin as heat does, and adds its weight.
    excess, fill = max(fill, 1.0), min(fill, 1.0)
    heat, gas_density = excess * material.temperature / ROOM_TEMPERATURE, excess * material.gas_density
    # The virial theorem: at rest, 3·P·V = Σ tension · length.
    taut_pressure = material.stiffness * fabric.spring_area / (3 * layout.volume)
    overpressure = (
        taut_pressure * (1 - slackening(layout, material))
        if material.nrt is None
        else material.nrt / layout.volume
    )

    puff = (
        1.0 if memory is None or layout.round else (PUFF * layout.ball_volume / layout.volume) ** (1 - memory)
    )
    volume = shape_volume * puff * inflation**3
    carried = air * (gas_density + ADDED_MASS * AIR_DENSITY * heat)  # kg/m³
    inertia = material.mass + carried * volume
    # Springs stiffen as inflation adds inertia, which keeps every frequency the same.
    stiffening = (material.mass + carried * layout.volume * inflation**3) / (
        material.mass + carried * layout.volume
    )
    nrt = (overpressure * stiffening / inflation + air_pressure) * volume * fill

    film, gas, form, nearby = record["film"], record["gas"], record["form"], record["nearby"]
    gas["moles"] = excess * nrt / (GAS_CONSTANT * ROOM_TEMPERATURE)
    gas["mass"] = gas_density * nrt / AIR_PRESSURE if air else 0.0
    gas["temperature"] = gas["final_temperature"] = material.temperature
    gas["pressure_limit"] = PRESSURE_HEADROOM * taut_pressure * stiffening * size * _plumpness(layout)
    gas["molar_volume"] = gas["pending_moles"] = gas["pump"] = gas["insistent"] = 0
    form["bending"] = 0
    gas["suction"] = SUCTION * taut_pressure * stiffening / inflation if fill < CRUSHED else math.inf
    record["load"]["hydrostatic"] = 0
    record["mesh"]["rest_size"] = inflation * size
    form["memory"], form["recall"] = MEMORY_STIFFNESS * (memory or 0.0) ** 2, fill**4 if memory else 0.0
    nearby["limp"] = fill < LIMP
    nearby["friction"], nearby["bounce"] = material.friction, material.bounce

    film["mass"], film["stiffness"] = material.mass, material.stiffness * stiffening
    film["scale"], film["damping"] = inflation * slackening(layout, material), material.damping
    film["damping_ratio"] = film["sloshing"] = 0
    swelling = 1 + math.sqrt(3 * (material.nrt or 0.0) * heat / (material.stiffness * fabric.spring_area))
    film["far_radius"] = FAR * swelling * inflation * layout.radius
    film["firming_strain"], film["most_firmness"], film["tangent"] = FIRMING, 1e12, 1
    film["working_firmness"], film["hard_strain"] = 1, 0
    top_mode = fabric.top_mode * (1 + PRESSURE_STIFFENING / math.sqrt(len(fabric.shares))) + form["memory"]
    # A limp or thin skin carries little air. It deforms as if it had more, which saves many substeps.
    least = max(inertia, material.mass + carried * LEAST_AIR * (layout.extent * inflation) ** 3)
    substeps = math.ceil(TICK * math.sqrt(top_mode * film["stiffness"] / least * (1 + 2 * LOOK_AHEAD)) / 2)
    film["top_mode"], film["least_inertia"] = top_mode, least
    film["substeps"] = film["fewest_substeps"] = film["most_substeps"] = substeps
