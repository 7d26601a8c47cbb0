"""Reads a world into plain data to draw. It needs no GL, and changes nothing in the world."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.errors import checked_array
from balloon_app.draw.topology import topology_of
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.laws.foil import Foil
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.obstacle import Box, Capsule, DistanceField, Obstacle, Plane, Sphere
from balloon_app.physics.world import World
from balloon_app.physics.world_state import WorldState
from balloon_app.scene.colour_names import colour_named
from balloon_app.scene.colours import COLOURS, METALS, Colour
from balloon_app.scene.face import CONTENT
from balloon_app.scene.frame import MOST_TOUCHES, Appearance, BalloonArrays, BalloonView
from balloon_app.scene.looks import LOOKS
from balloon_app.view import stretch
from balloon_app.view.bursts import Scrap, Scraps
from balloon_app.view.camera import Camera, Layout
from balloon_app.view.surfaces import CUBE, FieldSurface, surface_of

Thing = Balloon | Body | Obstacle
Colours = Mapping[Any, str | ArrayLike] | str | None

# Taken by id, so that a balloon keeps its colour from one picture to the next. A world's floor has id 1.
# Their number is prime, so that balloons differ however many strings are made between them.
PALETTE = [COLOURS[name] for name in ("orange", "teal", "red", "yellow", "blue", "green", "violet")]
FOILS = [METALS["silver"], METALS["rose gold"], METALS["gold"]]
FLOOR, WALL, OBSTACLE, BODY = (0.98, 0.94, 0.87), (0.86, 0.93, 0.93), (0.62, 0.77, 0.80), (0.89, 0.65, 0.38)
FILM = replace(LOOKS["foil"], knot_size=0.0)
SOFT_BALL = replace(LOOKS["classic"], knot_size=0.85, knot_sink=0.004)
SOFT_SHAPE = replace(SOFT_BALL, knot_size=0.0)  # It may be a blimp, or anything.
BLOWN_UP = 4.2  # the stretch at which rubber has its usual colour: about a party balloon's
BEVEL = 0.1  # of half a box's shortest side
MOST_FRAMED = 600  # vertices that stand for all the balloons when they are framed

# A box with round edges. A sphere has no core, and a capsule's is a line.
SOLID = np.dtype(
    [
        ("center", float, 3),
        ("radius", float),
        ("core", float, 3),  # m, half of each side within the radius
        ("axes", float, (3, 3)),  # rows
        ("colour", float, 3),
        ("moves", bool),
        ("id", int),
    ]
)


class PlaneView(NamedTuple):
    position: Floats
    normal: Floats
    colour: Colour


class FieldView(NamedTuple):
    surface: FieldSurface
    position: Floats
    axes: Floats  # rows
    colour: Colour
    id: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A world at one moment. Places are float64, in the world's own metres."""

    time: float
    balloons: BalloonArrays
    faces: Indices  # of all the balloons, into their `vertices`
    stretches: NDArray[np.float32] | None  # of each of those, if they are coloured by it
    strings: Floats
    tied: NDArray[np.bool_]
    scraps: list[Scrap]
    solids: NDArray[Any]  # SOLID
    planes: list[PlaneView]
    fields: list[FieldView]
    layout: Layout


class Reader:
    """Checks the arguments that every way of seeing a world takes, and then reads it as often as asked."""

    def __init__(self, world: World, colours: Colours, camera: Camera | None) -> None:
        if not isinstance(world, World):
            raise ValueError(f"world must be a World, not {world!r:.60}")
        if not isinstance(camera, Camera | None):
            raise ValueError(f"camera must be a Camera from balloon_app.view, not {camera!r:.60}")
        self.world, self.camera = world, camera or Camera()
        self.by_stretch = isinstance(colours, str) and colours == "stretch"
        self._colours = {} if self.by_stretch or colours is None else _checked_colours(colours)
        self._dressed_for: object = None
        self._rest_for: object = None
        self._scraps = Scraps(world)

    def note_tick(self) -> None:
        """Call it after each of the world's ticks, for what bursts to be drawn in scraps."""
        self._scraps.tick()
        for burst in self.world.bursts:
            if isinstance((balloon := burst.balloon).material, Rubber):
                self._scraps.tear(self._as_it_burst(balloon), balloon.center, burst.vertex, balloon.velocity)

    def read(self) -> Snapshot:
        world, state = self.world, self.world.state
        balloons = self._balloons(state)
        solids, planes, fields = self._solids()
        corners = solids["center"][:, None] + (
            CUBE * (solids["core"] + solids["radius"][:, None])[:, None] @ solids["axes"]
        )
        picked = np.arange(0, len(state.offsets), 1 + len(state.offsets) // MOST_FRAMED)
        skins = state.offsets[picked] + state.centers[state.starts.searchsorted(picked, "right") - 1]
        lone = state.centers[np.diff(state.starts) * MOST_FRAMED < len(state.offsets)]  # too small to pick
        subject = np.vstack([skins, lone, *state.string_points[:, ::3], *corners[solids["moves"]]])
        subject = np.vstack([subject, state.string_points[:, -1]])
        boxes = np.concatenate([corners[~solids["moves"]], *(_corners(one, subject) for one in fields)])
        return Snapshot(
            world.time,
            balloons,
            self._faces,
            self._stretches(state) if self.by_stretch else None,
            *self._strings(state),
            self._scraps.views(),
            solids,
            planes,
            fields,
            Layout(subject, boxes, world.floor, self._target()),
        )

    def _strings(self, state: WorldState) -> tuple[Floats, NDArray[np.bool_]]:
        """A band is drawn as a straight string."""
        bands = dict.fromkeys(chain.from_iterable(map(attrgetter("bands"), self.world.balloons)))
        ends = np.array([band.points for band in bands]).reshape(-1, 2, 3)
        straight = np.linspace(ends[:, 0], ends[:, 1], state.string_points.shape[1], axis=1)
        return np.vstack([state.string_points, straight]), np.pad(state.string_tied, (0, len(bands)))

    def _as_it_burst(self, balloon: Balloon) -> BalloonView:
        appearance = replace(self._appearance(balloon), look=LOOKS["latex"])
        offsets = balloon.positions - balloon.center
        return BalloonView(
            **vars(appearance),
            positions=offsets.astype(np.float32),
            center=(0.0, 0.0, 0.0),
            radius=float(_ball_radius(balloon.volume)),
            rotation=balloon.rotation,
            colour=self._colour_of(balloon),
            inflation=_reach(offsets) / _reach(appearance.skin.vertices),
        )

    def _colour_of(self, balloon: Balloon) -> Colour:
        palette = FOILS if isinstance(balloon.material, Foil) else PALETTE
        return self._colours.get(balloon) or palette[balloon.id % len(palette)]

    def _target(self) -> Floats | None:
        target = self.camera.target
        if isinstance(target, Balloon | Body):
            return np.array(target.center if isinstance(target, Balloon) else target.position)
        return None if target is None else np.asarray(target, float)

    def _balloons(self, state: WorldState) -> BalloonArrays:
        balloons = self.world.balloons
        if (
            key := (balloons, list(map(attrgetter("material"), balloons)), self.by_stretch)
        ) != self._dressed_for:
            self._dressed_for = key
            self._dress(balloons, state)
        count, zeros = len(balloons), np.zeros(len(balloons))
        # A flat skin holds nothing, and still has a size.
        radii = np.maximum(_ball_radius(state.volumes), 0.2 * state.reaches)
        return BalloonArrays(
            appearances=self._appearances,
            centers=state.centers,
            radii=radii,
            rotations=state.rotations,
            colours=self._paints,
            inflations=np.maximum(state.reaches / self._rest_reaches, 1e-3),
            rest_scales=state.rest_scales,
            pressures=state.overpressures,
            warnings=zeros,
            slacks=zeros,
            funnels=zeros,
            selected=np.zeros(count, bool),
            touches=np.broadcast_to(0.0, (count, MOST_TOUCHES, 3)),
            expressions=np.broadcast_to(np.array(CONTENT), (count, len(CONTENT))),
            revisions=state.revisions,
            starts=state.starts[:-1],
            vertices=state.offsets,
            earlier_vertices=state.offsets,
        )

    def _dress(self, balloons: tuple[Balloon, ...], state: WorldState) -> None:
        """Work out all that changes only when a balloon comes, goes or changes its material."""
        self._appearances = tuple(map(self._appearance, balloons))
        self._paints = np.array(list(map(self._colour_of, balloons)), float).reshape(-1, 3)
        self._rest_reaches = np.array([_reach(one.skin.vertices) for one in self._appearances])
        faces = [one.skin.faces + start for one, start in zip(balloons, state.starts, strict=False)]
        self._faces = np.vstack([np.zeros((0, 3), np.int64), *faces])

    def _appearance(self, balloon: Balloon) -> Appearance:
        material, skin = balloon.material, balloon.skin
        if isinstance(material, Rubber):
            look, skin = LOOKS["latex"], _blown_up(skin)
        elif isinstance(material, Foil):
            look = FILM
        else:
            look = SOFT_BALL if topology_of(skin).round else SOFT_SHAPE
        return Appearance(
            key=balloon.id,
            skin=skin,
            rest_lengths=np.zeros(0),  # Only the toy's lab draws them.
            neck=_knot_of(balloon),
            look=stretch.LOOK if self.by_stretch else look,
            painted=not self.by_stretch and balloon not in self._colours,
            liquid=not self.by_stretch and getattr(material, "contents", "") == "water",
        )

    def _stretches(self, state: WorldState) -> NDArray[np.float32]:
        if (key := (state.ids.tobytes(), state.shape_revisions.tobytes())) != self._rest_for:
            shapes = [balloon.rest_shape / balloon.scale for balloon in self.world.balloons]
            self._rest_for, self._rest = key, np.vstack([np.zeros((0, 3)), *shapes])
        rest = self._rest * state.rest_scales.repeat(np.diff(state.starts))[:, None]
        return stretch.vertex_stretches(rest, state.offsets, self._faces)

    def _solids(self) -> tuple[NDArray[Any], list[PlaneView], list[FieldView]]:
        solids, planes, fields = [], [], []
        things: list[Obstacle | Body] = [*self.world.obstacles, *self.world.bodies]
        for thing in things:
            shape = thing.shape if isinstance(thing, Body) else thing
            position, axes = np.array(shape.position), np.array(shape.rotation).T
            colour = self._colours.get(thing) or self._colours.get(shape)
            if isinstance(shape, Plane):
                normal = np.array(shape.normal)
                planes.append(PlaneView(position, normal, colour or (FLOOR if normal[1] > 0.99 else WALL)))
            elif isinstance(shape, DistanceField):
                if len((surface := surface_of(shape)).mesh.faces):
                    fields.append(FieldView(surface, position, axes, colour or OBSTACLE, shape.id))
            else:
                moves = thing is not shape
                colour = colour or (BODY if moves else OBSTACLE)
                solids.append((position, *_rounding(shape), axes, colour, moves, thing.id))
        return np.array(solids, SOLID), planes, fields


def _checked_colours(colours: object) -> dict[Thing, Colour]:
    if not isinstance(colours, Mapping):
        raise ValueError(f'colours must be like {{balloon: "gold"}}, or "stretch", not {colours!r:.60}')
    checked: dict[Thing, Colour] = {}
    for thing, colour in colours.items():
        if not isinstance(thing, Thing):
            raise ValueError(f"the keys of colours must be balloons, bodies or obstacles, not {thing!r:.60}")
        if isinstance(colour, str):
            checked[thing] = colour_named(colour)
            continue
        red, green, blue = checked_array("a colour", colour, (3,), np.inf).tolist()
        if not 0 <= min(red, green, blue) <= max(red, green, blue) <= 1:
            raise ValueError(f"a colour's red, green and blue must be from 0 to 1, not {colour!r}")
        checked[thing] = red, green, blue
    return checked


def _knot_of(balloon: Balloon) -> int:
    """A long balloon's is drawn at its tip, and not under its middle."""
    points = balloon.skin.vertices
    sides = np.ptp(points, axis=0)
    return int(points[:, sides.argmax()].argmin()) if sides.max() > 4 * np.median(sides) else balloon.knot


def _ball_radius(volume: float | Floats) -> Floats:
    return np.asarray(np.cbrt(np.abs(volume) / (4 / 3 * np.pi)))


def _reach(points: Floats) -> float:
    return float(np.linalg.norm(points - points.mean(axis=0), axis=1).max())


_blown_up_skins: WeakKeyDictionary[Skin, Skin] = WeakKeyDictionary()


def _blown_up(skin: Skin) -> Skin:
    """The painter takes a skin for the usual size of its balloon, and a rubber one is unstretched."""
    if skin not in _blown_up_skins:
        _blown_up_skins[skin] = Skin(BLOWN_UP * skin.vertices, skin.faces, skin.colours, skin.texture)
    return _blown_up_skins[skin]


def _rounding(shape: Obstacle) -> tuple[float, Floats]:
    """The radius and the core of a `SOLID`."""
    if isinstance(shape, Box):
        half = np.array(shape.size) / 2
        radius = BEVEL * min(half.min(), 0.3 * np.median(half))
        return radius, half - radius
    if isinstance(shape, Capsule):
        return shape.radius, np.array([0, shape.length / 2 - shape.radius, 0])
    assert isinstance(shape, Sphere)
    return shape.radius, np.zeros(3)


def span_of(field: FieldView, subject: Floats) -> tuple[float, float]:
    """The middle and half the length, along its z, of the part of an endless field that is drawn."""
    width = float(np.ptp(field.surface.bounds[:, :2], axis=0).min())
    if not len(subject):
        return 0.0, 0.25 * width
    depths = (subject - field.position) @ field.axes[2]
    return float(depths.max() + depths.min()) / 2, 0.9 * float(np.ptp(depths)) + 0.02 * width


def _corners(field: FieldView, subject: Floats) -> Floats:
    """(1, 8, 3)."""
    low, high = field.surface.bounds
    corners = np.where(CUBE < 0, low, high)
    if field.surface.endless:
        middle, half = span_of(field, subject)
        corners[:, 2] = middle + half * corners[:, 2]
    return np.asarray(field.position + corners @ field.axes)[None]
