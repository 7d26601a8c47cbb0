"""One live balloon: a row of the table, and the way to change it."""

from __future__ import annotations

import math
from dataclasses import fields, replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.regions import SPIKE_HEIGHT, TAPER_HEIGHT, neck_vertex
from balloon_app.mesh.skin import Skin
from balloon_app.physics.hold import Hold
from balloon_app.physics.spring import Spring
from balloon_app.physics.ties import Grab, String
from balloon_app.scene import face
from balloon_app.scene.colours import Colour
from balloon_app.scene.columns import Columns
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.decor.home import face_place, home_skin
from balloon_app.scene.decor.sculpting import sculpted_offsets
from balloon_app.scene.definition import FLAT_REGIONS, BalloonDef, Pose, Posture, Regions, TieDef, TieEnd
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.frame import Appearance, TubeEnd
from balloon_app.scene.kinds.kind import BalloonKind
from balloon_app.scene.knotting import knot_vertex
from balloon_app.scene.looks import Look
from balloon_app.scene.needs import Need, Refusals
from balloon_app.scene.ties import Ties
from balloon_app.scene.tuning import Tuning

HOLD_SPRING = Spring.of(5.0, 0.75, limit=12.0)
HOLD_TURN_SPRING = Spring.of(5.0, 0.75)
KNOTTED_SPRING = Spring.of(100.0, 0.7)  # the twisted necks of a cluster, which keep it from swinging aside
NECK_SLACK = 0.25  # of its stem. A knot with none strains against its neighbours, and they rest later.
HARD_BLOWING = 0.1  # of the usual growth, once the skin is taut
STARTLING = 0.6  # the strength of a touch at which a face flinches
COARSE_FUNNEL = 0.8  # of its look's taper is drawn on a ball that has too few vertices to take it
_FIELDS = [field.name for field in fields(BalloonDef) if field.compare]

Value = TypeVar("Value")


class _Defined(Generic[Value]):
    """A field of the balloon's definition. Setting it changes the balloon."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, balloon: LiveBalloon, _: type) -> Value:
        return getattr(balloon.definition, self._name)

    def __set__(self, balloon: LiveBalloon, value: Value) -> None:
        balloon.change(**{self._name: value})


class _Cell(Generic[Value]):
    """The balloon's entry in the column of the same name."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, balloon: LiveBalloon, _: type) -> Value:
        cell = balloon.cells[self._name]
        return cell if cell.ndim else cell.item()

    def __set__(self, balloon: LiveBalloon, value: Value) -> None:
        balloon.cells[self._name] = value


class LiveBalloon:
    """Made by `BalloonTable.add`. Its `definition` is always up to date, but for the posture."""

    tuning, helium, inflation = _Defined[Tuning](), _Defined[bool](), _Defined[float]()
    regions, decoration = _Defined[Regions](), _Defined[Decoration]()
    look, colour, painted = _Defined[Look](), _Defined[Colour](), _Defined[bool]()
    held_at, ties, group = _Defined[Pose | None](), _Defined[tuple[TieDef, ...]](), _Defined[int]()
    force, torque, wind = _Cell[Floats](), _Cell[Floats](), _Cell[Floats]()
    warning, limp, open, flying, tied = (
        _Cell[float](),
        _Cell[bool](),
        _Cell[bool](),
        _Cell[bool](),
        _Cell[bool](),
    )

    def __init__(
        self, table: Columns, ties: Ties, key: int, definition: BalloonDef, kind: BalloonKind
    ) -> None:
        """It takes the table's last row."""
        self.key, self.identity, self.form, self.kind = key, definition.identity, definition.form, kind
        self.physics = kind.physics
        self.row = len(table.rows) - 1  # -1 once it has been removed
        self.neck, self.knot = neck_vertex(self.physics.skin), knot_vertex(self.physics.skin)
        self.ends: tuple[TubeEnd, ...] = ()  # of a long balloon or a bubble
        self.bend = np.zeros(3)  # rad by which an open neck turns the jet, in the balloon's own axes
        self._table, self._ties = table, ties
        self._last_cells = table.rows[-1]
        self._hold: Hold | None = None
        self._knot_tie: Grab | None = None
        self._sculpted_reach = 1.0  # of its furthest vertex, over what that was
        self._appearance: Appearance | None = None
        self._read: tuple[int, Floats] | None = None  # its vertices, and when

        cells = self.cells
        cells["identity"], cells["key"], cells["kind"] = self.identity, key, kind.name
        cells["usual_radius"], cells["usual_reach"] = self.form.radius, self.form.reach
        cells["model"], cells["sewn"] = self.form.model is not None, self.form.sewn
        cells["hangs"], cells["conserves_gas"] = kind.hangs, kind.conserves_gas
        face.reset(cells["face"], key)
        ties.join(self.identity, self.physics)
        self.definition = replace(definition, regions=FLAT_REGIONS, decoration=BARE, held_at=None, ties=())
        self._apply(replace(definition, ties=()), {"tuning", "look", "inflation", "regions", "decoration"})
        kind.settle()
        kind.age(definition.hours)
        self._lay(definition.posture)
        self._apply(replace(self.definition, ties=definition.ties), {"held_at", "ties"})

    @property
    def cells(self) -> Any:
        """Its row of the table. One that has been removed keeps its last."""
        return self._table.rows[self.row] if self.row >= 0 else self._last_cells

    def leave(self) -> None:
        self._last_cells, self.row = self.cells.copy(), -1

    # Changing it

    def change(self, **changes: Any) -> None:
        """Any fields of its definition but the identity, form and kind, for which it must be made again."""
        if changed := {name for name, value in changes.items() if value != getattr(self.definition, name)}:
            self._apply(replace(self.definition, **changes), changed)

    def become(self, definition: BalloonDef) -> None:
        self.change(**{name: getattr(definition, name) for name in _FIELDS})

    def _apply(self, new: BalloonDef, changed: set[str]) -> None:
        assert not changed & {"identity", "form", "kind"}
        kind, old, ties = self.kind, self.definition, new.ties
        if changed & {"helium", "tuning"}:
            kind.refill(new.helium, new.tuning)
        if changed & {"look", "tapers"}:
            kind.taper(new.look.taper if new.tapers and self.form.can_taper else 0.0)
        if "hole_area" in changed and new.hole_area is None:
            kind.shut()
        if "hours" in changed:
            kind.age(new.hours)
            self._table.moves += 1
        if "inflation" in changed:
            kind.inflation = new.inflation
        if "regions" in changed and kind.has_regions:
            for region, (before, heights) in enumerate(zip(old.regions, new.regions, strict=True)):
                if heights != before:
                    self.physics.set_region(region, *heights)
        if "decoration" in changed:
            self._decorate(old.decoration, new.decoration)
        if new.stem and (new.held_at is None or new.hole_area):  # Let go or opened, it is tied no more.
            new, changed = replace(new, stem=0.0), changed | {"stem"}
        if "held_at" in changed:
            self._hold_at(new.held_at)
        if changed & {"held_at", "stem"}:
            self._tie_knot(new.held_at, new.stem)
        if "ties" in changed:
            ties = self._ties.fit(self.identity, new.ties)
        self.definition = replace(
            new,
            helium=new.helium and not kind.liquid,
            painted=new.painted and self.form.painted,
            regions=new.regions if kind.has_regions else FLAT_REGIONS,
            inflation=kind.inflation,
            ties=ties,
        )
        self._fill_row()

    def follow_gas(self) -> None:
        """Gas has flowed in or out, other than by setting `inflation`."""
        self._apply(self.definition, set())

    def refasten(self) -> None:
        """A balloon that it has a tie to has appeared."""
        self._apply(self.definition, {"ties"})

    def _fill_row(self) -> None:
        new, kind, cells = self.definition, self.kind, self.cells
        raised = max(SPIKE_HEIGHT * (spike + bump / 2) for bump, spike in new.regions)
        neck = 1.4 * TAPER_HEIGHT * self.physics.taper
        cells["usual_extent"] = self.form.reach * (self._sculpted_reach + max(raised, neck))
        cells["sizing"], cells["limits"], cells["neck"] = kind.sizing, kind.limits, self.neck
        cells["slack"], cells["limp"], cells["liquid"] = kind.slack, kind.limp, kind.liquid and not kind.limp
        too_coarse = new.tapers and not (self.form.can_taper or self.form.model or self.form.pear)
        cells["drawn_neck"] = COARSE_FUNNEL * new.look.taper if too_coarse else kind.drawn_neck
        cells["colour"], cells["glows"], cells["helium"] = new.colour, new.look.glows, new.helium
        cells["group"], cells["hovers"], cells["moles"] = new.group, new.hovers, self.physics.moles
        cells["inflation"] = new.inflation
        cells["spiked"] = any(spike for _, spike in new.regions)
        cells["faced"] = new.decoration.face is not None
        cells["tied"] = any(tie.far is not None for tie in new.ties)
        cells["open"] = is_open = new.hole_area is not None
        cells["leaking"] = is_open and new.inflation > kind.inflation_range[0]
        cells["flying"] = is_open and not (kind.limp or kind.liquid or kind.rip_area)
        self._table.revision += 1
        if kind.busy:
            self._table.busy[kind] = None
        if (shown := self._appearance) and (
            (shown.look, shown.painted, shown.liquid, shown.open_neck)
            != (new.look, new.painted, cells["liquid"], is_open and new.hole is None)
            or shown.decoration is not new.decoration
        ):
            self.redraw()

    def _decorate(self, old: Decoration, new: Decoration) -> None:
        if new.pulls != old.pulls and self.kind.has_regions:
            skin = self.physics.skin
            offsets = sculpted_offsets(skin, new.pulls)
            self.physics.sculpt(offsets)
            rest = skin.vertices - skin.vertices.mean(axis=0)
            before, after = (np.linalg.norm(rest + moved, axis=1).max() for moved in (0, offsets))
            self._sculpted_reach = float(after / before)
        if new.face != old.face:
            face.place(self.cells["face"], new.face, home_skin(self.skin).points)

    def _hold_at(self, pose: Pose | None) -> None:
        if pose is None:
            if self._hold:
                self._hold.release()
            self._hold, self.cells["hold"] = None, 0
            return
        self._hold = self._hold or self.physics.hold(None, turn_spring=HOLD_TURN_SPRING)
        self._hold.position, self._hold.rotation = pose.position, pose.rotation
        cells = self.cells
        cells["hold"], cells["hold_position"], cells["hold_rotation"] = (
            self._hold.id,
            pose.position,
            pose.axes,
        )
        self.count_grips(0)

    def _tie_knot(self, pose: Pose | None, stem: float) -> None:
        if pose and stem:
            self._knot_tie = self._knot_tie or self.physics.grab(self.knot, NECK_SLACK * stem)
            self._knot_tie.target = pose.position - stem * pose.rotation[:, 1]
        elif self._knot_tie:
            self._knot_tie.release()
            self._knot_tie = None
        self.cells["knot_tie"], self.cells["stem"] = self._knot_tie.id if self._knot_tie else 0, stem
        self.count_grips(0)

    def count_grips(self, change: int) -> None:
        """While a hand is on it, its hold keeps it upright but no longer in place."""
        self.cells["grips"] += change
        if self._hold:
            self._hold.spring = KNOTTED_SPRING if self._knot_tie else None if self.gripped else HOLD_SPRING

    def _lay(self, posture: Posture) -> None:
        if posture.rotation is not None:
            calm = posture.points is None
            points = self.kind.calm_shape() @ posture.rotation.T if calm else posture.points
            if posture.points is not None:
                self.kind.suit(posture.points)
            self.place(np.add(points, posture.center), posture.velocity)  # type: ignore[arg-type]

    def place(self, positions: Floats, velocities: ArrayLike = (0, 0, 0)) -> None:
        """Put its vertices here at once."""
        self.physics.set_state(positions, np.broadcast_to(velocities, positions.shape))
        self._table.moves += 1

    def jump_to(
        self, center: ArrayLike, rotation: Floats | None = None, velocity: ArrayLike = (0, 0, 0)
    ) -> None:
        """In the shape that it has."""
        self.physics.set_pose(center, rotation, velocity)
        self._table.moves += 1

    def inflate(self, growth: float) -> None:
        """Multiply the inflation by e^growth, within its range. Blowing into an open neck knots it."""
        kind = self.kind
        now, (low, high) = kind.inflation, kind.inflation_range
        wanted = now * math.exp(min(max(growth, -9), 9))
        if growth > 0:
            self.change(hole_area=None, hole=None)
            taut = now > kind.taut_from - 1e-6
            wanted = now * (wanted / now) ** HARD_BLOWING if taut else min(wanted, kind.taut_from)
        self.inflation = min(max(wanted, low), high)

    def blow_up(self) -> None:
        """Fill slowly enough to be watched, if it starts flat."""
        self.kind.blow_up()
        self._fill_row()

    def toggle_face(self) -> None:
        # One that is tied into a piece cannot come round to show its front.
        turn = self.held_at.rotation if self.held_at and self.definition.stem else None
        place = None if self.decoration.face else face_place(self.skin, turn)
        self.decoration = replace(self.decoration, face=place)

    def set_string(self, string: TieDef | None) -> None:
        """Replace the string that it may have. Its ties to other balloons stay."""
        links = tuple(tie for tie in self.ties if isinstance(tie.far, TieEnd))
        self.ties = (string, *links) if string else links

    def set_ends(self, ends: tuple[TubeEnd, ...]) -> None:
        """A long balloon's neck is its first vertex, and its ends are drawn in place of a knot."""
        self.ends, self.neck, self.knot = ends, 0, 0
        self.redraw()

    def spin_up(self, acceleration: Floats) -> None:
        """Add the torque that gives this many rad/s²."""
        self._table.spin_up(self.row, acceleration)

    def touch(self, point: ArrayLike, strength: float) -> None:
        """A ripple spreads from here."""
        touches = self.cells["touches"]
        oldest = np.lexsort((touches[:, 1], touches[:, 2] > 0))[0]
        touches[oldest] = self.vertex_near(point), self._table.world.time, strength
        if strength >= STARTLING:
            face.flinch(self._table.column("face"), self.row)

    # Reading it

    @property
    def skin(self) -> Skin:
        """As it is drawn and decorated."""
        return self.kind.skin

    @property
    def positions(self) -> Floats:
        """Shared between callers, so not to be written to."""
        if self._read is None or self._read[0] != self._table.moves:
            self._read = self._table.moves, self.physics.positions
        return self._read[1]

    @property
    def center(self) -> Floats:
        return self.physics.center

    @property
    def velocity(self) -> Floats:
        return self.physics.velocity

    @property
    def rotation(self) -> Floats:
        return self._table.state.rotations[self.row] if self.row >= 0 else self.physics.rotation

    @property
    def size(self) -> float:
        """The radius over the usual radius."""
        return float(self._table.sizes[self.row]) if self.row >= 0 else 1.0

    @property
    def volume(self) -> float:
        return float(self._table.state.volumes[self.row])

    @property
    def radius(self) -> float:
        return self.size * self.form.radius

    @property
    def extent(self) -> float:
        """About how far the furthest point will be from the centre, in m."""
        return self.size * float(self.cells["usual_extent"])

    @property
    def gripped(self) -> bool:
        return bool(self.cells["grips"])

    @property
    def refusals(self) -> Refusals:
        """What cannot be done to it as it is now."""
        kind, refusals = self.kind, dict(self.kind.refusals)
        if self.form.sewn:
            refusals[Need.MATERIAL] = "It is two flat sheets, which only foil can be"
        if self.definition.stem:  # Its neighbours must be tied anew to make room.
            refusals[Need.RESIZING] = (
                "It is tied into a piece. Click it with the Garland tool to choose its size"
            )
        if self.inflation <= kind.inflation_range[0]:
            refusals[Need.EMPTYING] = "It is empty"
        if self.definition.hole_area is not None:
            refusals[Need.KNOT] = "It is open. Blow it up again to knot it"
        elif kind.rip_area and self.inflation >= kind.inflation_range[1]:
            refusals[Need.FILLING] = "It is full, and foil does not stretch"
        return refusals

    @property
    def hole(self) -> int:
        """The vertex that its contents leave by, if it is open."""
        return self.knot if self.definition.hole is None else self.definition.hole

    @property
    def string(self) -> TieDef | None:
        """Its tie to anything but a balloon, if it has one."""
        return next((tie for tie in self.ties if not isinstance(tie.far, TieEnd)), None)

    @property
    def strings(self) -> list[tuple[TieDef, String]]:
        """Its ties, each with the solver's string."""
        return self._ties.strings.get(self.identity, [])

    def vertex_near(self, point: ArrayLike) -> int:
        offsets = self.positions - np.asarray(point)
        return int(np.argmin(np.einsum("ij,ij->i", offsets, offsets)))

    def described(self) -> BalloonDef:
        """Its definition, lying as it lies now."""
        center = self.center
        points = self.positions - center if self.kind.keeps_points else None
        return replace(self.definition, posture=Posture(center, self.rotation, self.velocity, points))

    def event(self, name: EventKind, strength: float = 1.0, at: Floats | None = None) -> Event:
        position = as_vector(self.center if at is None else at)
        heard = self.kind.sounds.get(name, name)
        return Event(heard, position, min(max(strength, 0.0), 1.0), self.size * self.form.scale, self.key)

    def redraw(self) -> None:
        self._appearance, self._table.redrawn = None, True

    @property
    def appearance(self) -> Appearance:
        if self._appearance is None:
            self._appearance = Appearance(
                key=self.key,
                skin=self.skin,
                rest_lengths=self.physics.rest_lengths / self._table.state.rest_scales[self.row],
                neck=self.knot,
                look=self.look,
                painted=self.painted,
                decoration=self.decoration,
                ends=self.ends,
                liquid=bool(self.cells["liquid"]),
                open_neck=self.open and self.definition.hole is None,
            )
        return self._appearance
