"""One balloon: its controls and its state."""

import warnings
from dataclasses import fields
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.records import Record
from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, principal_stretches
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.physics import aging
from balloon_app.physics.attributes import MAX_FORCE, MAX_SPEED, Absent, VectorField, checked_rotations
from balloon_app.physics.balloon_collider import BalloonCollider
from balloon_app.physics.hold import SPRING, TURN_SPRING, Hold
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.bulk import seam_risk
from balloon_app.physics.laws.foil import Foil
from balloon_app.physics.laws.law import FILL, INFLATION, TAPER, Law
from balloon_app.physics.laws.real import RealLaw, RealMaterial
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.laws.soft import SoftLaw
from balloon_app.physics.layout import Layout
from balloon_app.physics.material import CONTENTS, Material
from balloon_app.physics.openings import Pipe, Vent
from balloon_app.physics.spring import Spring
from balloon_app.physics.ties import Anchor, Band, Grab, String, ties_on

INFLATION_RANGE = (0.4, 2.5)
MAX_STRETCHED = 1e4  # times what the skin holds unstretched
MAX_SPREAD = 1e4  # m, from the centre to a vertex
MAX_FILL = 2.0
SHAKEN_TICKS = 12  # A skin whose state was set is taken to ring for this long, however slightly it does.
MAX_SCULPTED = 10.0  # times the skin's longest side
LEAST_SCULPTED = 0.01  # of the skin's volume

AnyMaterial = Material | Rubber | Foil


def check_material(material: object, layout: Layout) -> None:
    if not isinstance(material, Material | RealMaterial):
        raise ValueError(f"material must be a Material, Rubber or Foil, not {material!r}")


def _law_for(
    collider: BalloonCollider, material: Material | RealMaterial, volume: float, inflation: float
) -> Law:
    if isinstance(material, Material):
        return SoftLaw(collider, inflation)
    return RealLaw(collider, material.contents, volume, material.temperature)


def _kind(material: Material | RealMaterial) -> tuple[type, float]:
    """Between materials of one kind, the contents carry over as they are."""
    if isinstance(material, Material):
        return Material, 0.0
    return type(material), CONTENTS[material.contents].molar_volume


class Balloon:
    """Made by `World.add`. Arrays are fresh copies, in the skin's order and in world space."""

    force = VectorField("force", MAX_FORCE, "N", "A steady force on the whole balloon, in N.")
    torque = VectorField("torque", MAX_FORCE, "N·m", "A steady torque on the whole balloon, in N·m.")
    wind = VectorField("wind", MAX_SPEED, "m/s", "A breeze that only this balloon feels, in m/s.")

    if not TYPE_CHECKING:  # so that a type checker refuses what would fail
        position = Absent("read `center`, and move it with `set_state`")

        def __setattr__(self, name: str, value: object) -> None:
            if not name.startswith("_"):
                if hasattr(Balloon, name):
                    self._warn_if_removed()
                elif name in {field.name for field in fields(self.material)}:
                    advice = f"balloon.material = dataclasses.replace(balloon.material, {name}=...)"
                    warnings.warn(
                        f"setting `{name}` on a balloon changes nothing: write {advice}", stacklevel=2
                    )
            super().__setattr__(name, value)

    def __init__(
        self,
        collider: BalloonCollider,
        material: Material | RealMaterial,
        position: Floats,
        velocity: Floats,
        inflation: float,
        rotation: Floats | None,
    ) -> None:
        self._collider = collider
        self._law = _law_for(collider, material, collider.layout.volume, inflation)
        self._law.set_material(material)
        self._check(INFLATION, inflation)
        vertices = self.skin.vertices if rotation is None else self.skin.vertices @ rotation.T
        collider.place(vertices * inflation + position, np.broadcast_to(velocity, vertices.shape))

    @property
    def id(self) -> int:
        """Its number in its world, which nothing else there has or had."""
        return self._collider.id

    @property
    def skin(self) -> Skin:
        return self._collider.layout.skin

    @property
    def knot(self) -> int:
        """The vertex at the bottom of its skin."""
        return neck_vertex(self.skin)

    @property
    def material(self) -> AnyMaterial:
        """A `Material`, `Rubber` or `Foil`. It can be replaced at any time."""
        return cast(AnyMaterial, self._law.material)

    @material.setter
    def material(self, material: Material | RealMaterial) -> None:
        collider, old = self._collider, self._law
        check_material(material, collider.layout)
        if _kind(material) != _kind(old.material):
            if collider.openings or collider.piped_from:
                raise ValueError("material must stay of one kind while the balloon has a vent or a pipe")
            self._law = _law_for(collider, material, self.volume, 1.0)
            if isinstance(material, Material) or material._feature_height:
                self._law.controls[:INFLATION] = old.controls[:INFLATION]
                for control, target in enumerate(old.targets[:INFLATION]):
                    self._law.aim(control, target)
        shares = collider.shares
        self._law.set_material(material)
        if collider.shares is not shares:
            collider.place(self.positions, self.velocities)

    @property
    def moles(self) -> float:
        """What it holds. For a real material, set it: the difference flows in or out within a second."""
        if isinstance(self._law, RealLaw):
            return self._law.moles
        return float(self._collider.record["gas"]["moles"])

    @moles.setter
    def moles(self, moles: float) -> None:
        law = self._real("`moles` cannot be set; use `inflation` and `fill`")
        molar_volume = CONTENTS[law.material.contents].molar_volume or 0.024
        law.moles = checked_number(
            "moles", moles, 0, MAX_STRETCHED * self._collider.layout.ball_volume / molar_volume
        )

    @property
    def inflation(self) -> float:
        """The scale that the rest lengths ease towards, from 0.4 to 2.5."""
        return float(self._law.targets[INFLATION])

    @inflation.setter
    def inflation(self, scale: float) -> None:
        self._aim(INFLATION, checked_number("inflation", scale, *INFLATION_RANGE))

    @property
    def scale(self) -> float:
        """How far the inflation has got."""
        return float(self._law.controls[INFLATION])

    @property
    def taper(self) -> float:
        """From 0, the skin's own shape, to 1, drawn down to a neck like a party balloon. Eased towards."""
        return float(self._law.targets[TAPER])

    @taper.setter
    def taper(self, amount: float) -> None:
        self._aim(TAPER, checked_number("taper", amount, 0, 1))

    @property
    def fill(self) -> float:
        """Its gas, over what suits its shape: below 1 it goes limp, and up to 2 it swells. Eased towards."""
        return float(self._law.targets[FILL])

    @fill.setter
    def fill(self, share: float) -> None:
        self._aim(FILL, checked_number("fill", share, 0, MAX_FILL))

    def set_region(self, region: int, bump: float = 0.0, spike: float = 0.0) -> None:
        """Ease one of the six regions towards these heights, 0..1 each."""
        self._warn_if_removed()
        region = checked_integer("region", region, 0, REGION_COUNT - 1)
        bump, spike = checked_number("bump", bump, 0, 1), checked_number("spike", spike, 0, 1)
        self._check(region, bump + spike)
        self._law.aim(region, bump)
        self._law.aim(REGION_COUNT + region, spike)

    @property
    def regions(self) -> tuple[tuple[float, float], ...]:
        """The (bump, spike) that each region eases towards."""
        return tuple(zip(*self._law.targets[:TAPER].reshape(2, -1).tolist(), strict=True))

    def sculpt(self, offsets: ArrayLike) -> None:
        """Ease towards a rest shape whose vertices are moved this far, in m, from the skin's own."""
        self._warn_if_removed()
        skin, layout = self.skin, self._collider.layout
        offsets = checked_array("offsets", offsets, skin.vertices.shape, MAX_SCULPTED * layout.extent, "m")
        if enclosed_volume(skin.vertices + offsets, skin.faces) < LEAST_SCULPTED * layout.volume:
            raise ValueError(f"offsets must leave the skin at least {LEAST_SCULPTED:.0%} of its volume")
        self._check(0, float(offsets.any()))
        self._law.sculpt(offsets)

    def pump(self) -> None:
        """Pump a foil to its material's `overpressure` again, as a new one is."""
        self._warn_if_removed()
        if not (isinstance(self._law, RealLaw) and self._law.material._filling()):
            raise ValueError("only a Foil with an overpressure is pumped; set `moles` or `inflation`")
        self._law.pump()

    def age(self, hours: float) -> None:
        """Let gas pass through its skin for this long, if that is of a real material. Nothing is stepped."""
        self._warn_if_removed()
        if (hours := checked_number("hours", hours, 0, aging.MAX_HOURS)) and isinstance(self._law, RealLaw):
            aging.age(self._law, hours)

    def finish_easing(self) -> None:
        """Jump every control but memory to its target, and stand the skin in that shape, moving as one."""
        self._warn_if_removed()
        center, velocity = self.center, self.velocity
        shape = self._law.finish_easing()
        if shape is not None:
            self._collider.place(shape + center, np.broadcast_to(velocity, shape.shape))

    @property
    def positions(self) -> Floats:
        return self._collider.positions()

    def positions_at(self, alpha: float) -> Floats:
        """Between the tick before the last, at 0, and the last, at 1. `World.advance` returns `alpha`."""
        alpha = checked_number("alpha", alpha, 0, 1)
        return (1 - alpha) * self._collider.previous_positions() + alpha * self.positions

    @property
    def velocities(self) -> Floats:
        return self._collider.velocities()

    @property
    def masses(self) -> Floats:
        """Inertia per vertex in kg: the skin, the gas, and the air that is carried along."""
        return self._collider.shares * self.inertia

    @property
    def rest_lengths(self) -> Floats:
        return self._collider.lengths * self._collider.record["membrane"]["scale"]

    @property
    def rest_shape(self) -> Floats:
        """The vertices that the rest lengths are taken from: upright, about the centre of mass."""
        return self._collider.shape * self.scale

    @property
    def apparent_mass(self) -> float:
        """Skin and gas less the displaced air, in kg. A balloon rises if this is negative."""
        return float(self._collider.masses()[1])

    @property
    def inertia(self) -> float:
        """The sum of `masses`. For a skin that is not round, it is the most that it has: broadside on."""
        return float(self._collider.masses()[2] + self._collider.record["air"]["broadside"])

    @property
    def mass_matrix(self) -> Floats:
        """In kg. Times a change of velocity it gives the impulse, since the air is carried along by shape."""
        air, ball = self._collider.record["air"], self._collider.masses()[2] * np.eye(3)
        return np.asarray(ball + air["extra_mass"] if air["flatness"] else ball)

    @property
    def center(self) -> Floats:
        """The centre of mass."""
        return self._collider.frame["origin"].copy()

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass."""
        return self._collider.frame["velocity"].copy()

    @property
    def angular_velocity(self) -> Floats:
        """In rad/s, as of the last tick."""
        return self._collider.frame["spin"].copy()

    @property
    def rotation(self) -> Floats:
        """The 3×3 matrix that best turns the rest shape into the present one."""
        return self._collider.rotation()

    @property
    def volume(self) -> float:
        """In m³, measured from the mesh."""
        return enclosed_volume(self._collider.read(state.POSITION), self.skin.faces)

    @property
    def pressure(self) -> float:
        """Of the contents, in Pa: the outside's, plus `overpressure`."""
        return float(self._collider.record["gas"]["outside"]) + self.overpressure

    @property
    def overpressure(self) -> float:
        """How far the gas stood above the outside air in the last substep, in Pa."""
        return float(self._collider.record["gas"]["overpressure"])

    @property
    def stretches(self) -> Floats:
        """The larger principal stretch of each face: 1 where it is not stretched."""
        rest = self._collider.shape * self._collider.record["membrane"]["scale"]
        return principal_stretches(rest, self._collider.read(state.POSITION), self.skin.faces)

    @property
    def burst_risks(self) -> Floats:
        """How near each vertex is to tearing, which it does at 1. A soft `Material` never does."""
        pose, gas, edges = self._collider.record["pose"], self._collider.record["gas"], self.skin.edges
        if not pose["tearing_stretch"]:
            return np.full(len(self.skin.vertices), seam_risk(pose, gas, self.volume))
        lengths = edge_lengths(self._collider.read(state.POSITION), edges), self.rest_lengths
        now, rest = (np.bincount(edges.ravel(), each.repeat(2)) for each in lengths)
        return np.asarray(now / rest / pose["tearing_stretch"])

    @property
    def burst_risk(self) -> float:
        """The largest of `burst_risks`."""
        return float(self.burst_risks.max())

    @property
    def substeps(self) -> int:
        """Per tick, derived from stiffness and inertia. A real skin takes more while it rings."""
        return int(self._collider.record["stepping"]["substeps"])

    @property
    def undone_ticks(self) -> int:
        """How many ticks were too violent to follow, so that it stopped where they began."""
        return int(self._collider.record["undo"]["count"])

    def set_pose(
        self, center: ArrayLike, rotation: ArrayLike | None = None, velocity: ArrayLike = (0, 0, 0)
    ) -> None:
        """Put it at this centre and rotation at once, in the shape that it has, with no spin or wobble."""
        self._warn_if_removed()
        center = checked_array("center", center, (3,), MAX_COORDINATE, "m")
        velocity = checked_array("velocity", velocity, (3,), MAX_SPEED, "m/s")
        offsets = self._collider.read(state.POSITION)
        if rotation is not None:
            offsets = offsets @ self.rotation @ checked_rotations(rotation).T
        self._collider.place(offsets + center, np.broadcast_to(velocity, offsets.shape))

    def set_state(self, positions: ArrayLike, velocities: ArrayLike) -> None:
        self._warn_if_removed()
        shape = self.skin.vertices.shape
        points = checked_array("positions", positions, shape, MAX_COORDINATE, "m")
        checked_array("positions, from their mean,", points - points.mean(axis=0), shape, MAX_SPREAD, "m")
        self._collider.place(points, checked_array("velocities", velocities, shape, MAX_SPEED, "m/s"))
        self._collider.set("stepping", ringing=SHAKEN_TICKS)

    def apply_impulse(self, impulse: ArrayLike) -> None:
        """Add this momentum, in N·s, to the balloon as a whole."""
        self._warn_if_removed()
        impulse = checked_array("impulse", impulse, (3,), MAX_SPEED * self.inertia, "N·s")
        self._collider.frame["velocity"] += np.linalg.solve(self.mass_matrix, impulse)
        self._collider.outdate_state()

    def hold(
        self,
        position: ArrayLike | None,
        rotation: ArrayLike | None = None,
        *,
        spring: Spring | None = SPRING,
        turn_spring: Spring | None = TURN_SPRING,
        carries_weight: bool = True,
    ) -> Hold:
        """Draw its centre to a point, and its `rotation` to a matrix. With no target, a spring only damps."""
        self._warn_if_removed()
        return Hold(self._collider, position, rotation, spring, turn_spring, carries_weight)

    @property
    def holds(self) -> tuple[Hold, ...]:
        """Those that are not released. Their pulls add, and the weight is carried once."""
        return tuple(self._collider.holds)

    def grab(self, vertex: int, slack: float = 0.0) -> Grab:
        """Pinch the patch of skin round a vertex. It is free within `slack` m of its target."""
        return Grab(self._collider, self._checked_vertex(vertex), slack)

    def tie(self, vertex: int, anchor: Anchor, length: float) -> String:
        """Tie a string from a vertex to a point, a body, `(body, point in its axes)` or `(balloon, vertex)`.

        With no anchor it dangles.
        """
        return String(self._collider, self._checked_vertex(vertex), anchor, length)

    def band(
        self,
        vertex: int,
        other: "Balloon",
        other_vertex: int,
        length: float,
        stiffness: float,
        damping: float,
    ) -> Band:
        """Join a vertex to one of another balloon by a spring, in m, N/m and N·s/m."""
        vertex = self._checked_vertex(vertex)
        if (
            not isinstance(other, Balloon)
            or not other._collider.registry
            or other._collider.registry is not self._collider.registry
        ):
            raise ValueError(f"a band must join balloons of one world, but {other!r} is not in this one")
        ends = (self._collider, vertex), (other._collider, other._checked_vertex(other_vertex))
        return Band(*ends, length, stiffness, damping)

    @property
    def strings(self) -> tuple[String, ...]:
        """Those that are tied to it by either end, and not released."""
        return tuple(tie for tie in ties_on(self._collider) if isinstance(tie, String))

    @property
    def bands(self) -> tuple[Band, ...]:
        """Those that are tied to it by either end, and not released."""
        return tuple(tie for tie in ties_on(self._collider) if isinstance(tie, Band))

    @property
    def grabs(self) -> tuple[Grab, ...]:
        return tuple(tie for tie in ties_on(self._collider) if isinstance(tie, Grab))

    def vent(self, vertex: int, area: float) -> Vent:
        """Open a hole of `area` m² at a vertex. The contents leave as a jet, which drives the balloon."""
        self._real("it has no vent; use `fill`")
        return Vent(self._collider, area, self._checked_vertex(vertex))

    def _pipe_to(self, other: "Balloon", area: float) -> Pipe:
        laws = [balloon._real("it takes no pipe") for balloon in (self, other)]
        if len({CONTENTS[law.material.contents].molar_volume for law in laws}) > 1:
            raise ValueError("a pipe must join two balloons of gas or two of water, not one of each")
        return Pipe(self._collider, area, other._collider)

    def _warn_if_removed(self, depth: int = 1) -> None:
        if self._collider.removed:
            advice = "use `world.add` for a new one, and `set_state` to give it this one's pose"
            warnings.warn(
                f"this balloon was removed from its world, so it no longer moves: {advice}",
                stacklevel=depth + 2,
            )

    def _real(self, otherwise: str) -> RealLaw:
        if not isinstance(self._law, RealLaw):
            raise ValueError(
                f"a balloon of a soft Material holds the gas that suits its shape, so {otherwise}"
            )
        return self._law

    def _check(self, control: int, value: float) -> None:
        if refusal := self._law.refusal(control, value):
            raise ValueError(refusal)

    def _aim(self, control: int, value: float) -> None:
        self._check(control, value)
        self._law.aim(control, value)

    def _checked_vertex(self, vertex: int) -> int:
        self._warn_if_removed(depth=2)
        return checked_integer("vertex", vertex, 0, len(self.skin.vertices) - 1)

    @property
    def _record(self) -> Record:
        return self._collider.record["loads"]

    def __repr__(self) -> str:
        return f"<Balloon of {len(self.skin.vertices)} vertices at {self.center.round(3).tolist()}>"
