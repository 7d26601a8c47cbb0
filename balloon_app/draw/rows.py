"""Everything that a frame has to draw of rubber and water, as arrays. It needs no GL.

Rows are sorted into batches only when a balloon or a scrap comes, goes or changes its appearance. In any
other frame, kernels do all the work that grows with the number of balloons.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import Record
from balloon_app.base.simd.vectors import LANES
from balloon_app.draw import knots, skins, table
from balloon_app.draw.loose import scrap_state, wrinkled_state
from balloon_app.draw.records import (
    BLENDED,
    COLUMNS,
    CROWD,
    HOME,
    LINE_VERTICES,
    MESH,
    NORMAL,
    OPAQUE,
    PAINT,
    ROW,
    SEAM,
    SLACK,
    STRETCH,
    TABLE,
    WATER,
    Lens,
    Meshes,
)
from balloon_app.draw.topology import Floats, Topology, topology_of
from balloon_app.mesh.geometry import is_flat
from balloon_app.render.view import linear
from balloon_app.scene.decor.home import home_skin, projection
from balloon_app.scene.frame import (
    BALLOON_RADIUS,
    NO_BALLOONS,
    USUAL_STRETCH,
    Appearance,
    BalloonArrays,
    ScrapView,
)
from balloon_app.scene.looks import Look

CROWD_ABOVE = 64  # balloons. More are drawn opaque and with no soft outline, but for those of a rare sort.
RARE = 4  # balloons of one batch
LIMP_ABOVE = 0.005  # of slack, from which wrinkles are drawn
SCRAP_REACH = 0.1  # m: what a look takes for the radius of a scrap
_NEVER = np.iinfo(np.int64).min  # a revision that no balloon has


class Variant(NamedTuple):
    """What the shaders must do for a row.

    Software GL runs both sides of every branch, so there each variant has a program of its own. A graphics
    card skips them for nothing, so there all the variants of a look share one, which can be linked ahead.
    """

    look: Look
    filled: bool = False
    creased: bool = False
    crowded: bool = False
    inked: bool = False
    faced: bool = False

    def with_everything(self) -> "Variant":
        return self._replace(filled=True, creased=True, inked=True, faced=True)


class Batch(NamedTuple):
    """What the rows of one draw call have in common."""

    variant: Variant
    topology: Topology  # of any one of them
    hemmed: bool
    two_sided: bool
    ink: Appearance | None  # of any one of them, if they have ink or a picture


class _Mesh(NamedTuple):
    topology: Topology
    rest: Floats
    neck: int | None = None  # None for a loose piece


class Rows:
    """Rows are the frame's balloons, in their order, and then its scraps."""

    def __init__(self) -> None:
        self.arrangement = 0  # counts the times that the batches have changed
        self._frame = 0
        self._scrap_topologies: dict[int, tuple[object, Topology]] = {}
        self._mesh_keys: list[Hashable] = []
        self._arrange(NO_BALLOONS, (), {})
        self._key: object = None

    def update(
        self, balloons: BalloonArrays, scraps: Sequence[ScrapView], lens: Lens, most_faces: int
    ) -> None:
        """An empty balloon is subdivided to up to `most_faces`, to show its wrinkles."""
        scraps = [scrap for scrap in scraps if len(scrap.faces)]
        limp = {
            row: _splits(balloons.appearances[row], most_faces)
            for row in (balloons.slacks > LIMP_ABOVE).nonzero()[0].tolist()
        }
        key = (id(balloons.appearances), limp, [_scrap_key(scrap) for scrap in scraps])
        if key != self._key:
            self._arrange(balloons, scraps, limp)
            self._key, self._held = key, (balloons, scraps)  # Held, so that no id in the key is reused.
        self._frame += 1
        self._copy(balloons)
        for row, splits in limp.items():
            self._wrinkle(balloons, row, splits)
        for row, scrap in enumerate(scraps, len(balloons)):
            self._place_scrap(row, scrap)
        ticks = _read_only(balloons.vertices), _read_only(balloons.earlier_vertices), float(balloons.blend)
        skins.shape_skins(self.records, self.meshes, *ticks, self.state, self.areas, self._scratch)
        skins.survey(self.records, self.meshes, self.state, self.areas, self._frame, self.stale_state)
        table.fill_table(self.records, self.table, self.meshes, self.state, lens)
        if self.crowded:
            self._sum_crowding(len(balloons))

    def normals(self, row: int) -> Floats:
        """Of a row's vertices, of which its skin's come first."""
        return self.state[self._own(row), NORMAL : NORMAL + 3]

    def give_stretches(self, stretches: Floats) -> None:
        """For the vertices of all the balloons, end to end. None of them may be limp."""
        if len(stretches):
            self.state[self._own(0).start :][: len(stretches), STRETCH] = stretches
            self.stale_state.fill(True)

    # Each frame

    def _copy(self, balloons: BalloonArrays) -> None:
        count = len(balloons)
        rows, entries = self.records[:count], self.table[:count]
        rows["start"], rows["revision"] = balloons.starts, balloons.revisions
        rows["center"], rows["colour"], rows["touches"] = balloons.centers, balloons.colours, balloons.touches
        rows["radius"] = rows["ball_radius"] = balloons.radii
        rows["inflation"], rows["pressure"] = balloons.inflations, balloons.pressures
        rows["funnel"], mood = balloons.funnels, entries["mood"]
        mood[:, 0], mood[:, 2] = balloons.warnings, balloons.slacks
        entries["rotation"][..., :3] = balloons.rotations.transpose(0, 2, 1)
        if self._faced:
            entries["expression"] = balloons.expressions.reshape(count, 4, 4)

    def _sum_crowding(self, count: int) -> None:
        centers = self.records["center"][:count]
        axis = int(np.ptp(centers[::8], axis=0).argmax())  # The longest leaves the fewest pairs to try.
        balls = np.zeros((4 * -(-count // LANES), LANES), np.float32)
        table.sum_crowding(self.records, self.table, centers[:, axis].argsort(), axis, balls)

    def _own(self, row: int) -> slice:
        record = self.records[row]
        first = int(record["first_vertex"])
        return slice(first, first + int(self.meshes.records[record["mesh"]]["vertices"]))

    def _give(self, row: int, state: Floats, areas: Floats) -> None:
        own = self._own(row)
        self.state[own], self.areas[own], self.records["changed"][row] = state, areas, True

    def _wrinkle(self, balloons: BalloonArrays, row: int, splits: int) -> None:
        positions, slack = balloons.positions(row), balloons.slacks[row]
        if not (
            row in self._given and self._given[row][0] == slack and (self._given[row][1] == positions).all()
        ):
            self._given[row] = slack, positions
            self._give(row, *wrinkled_state(balloons[row], splits))

    def _place_scrap(self, row: int, scrap: ScrapView) -> None:
        colours, positions = self._given.get(row, (None, None))
        if scrap.positions is positions and scrap.colours is colours and scrap.parted is None:
            return
        self._given[row] = scrap.colours, scrap.positions
        record, topology = self.records[row], self._scrap_topologies[id(scrap.faces)][1]
        center = np.full(len(scrap.positions), 1 / len(scrap.positions), np.float32) @ scrap.positions
        state, areas = scrap_state(scrap, topology, center)
        self._give(row, state, areas)
        record["center"], record["colour"] = center, scrap.colour
        if whole := scrap.whole:
            # Its knot dwindles with it. Film is torn as unstretched, but had not shrunk.
            record["radius"] = whole.radius * scrap.size
            record["inflation"] = whole.inflation if whole.inflation > 1 / USUAL_STRETCH else 1.0
        if scrap.look.glows:  # It flashes for as long as it is stretched.
            record["ball_radius"] = 1.5 * max(
                np.sqrt(areas.sum() / (4 * np.pi)) - SLACK * BALLOON_RADIUS, 0.0
            )
        if scrap.colours is not None and scrap.colours is not colours:
            first = self.meshes.records[record["mesh"]]["first_vertex"]
            paint = scrap.colours if scrap.parted is None else topology.refined(scrap.colours)
            self.meshes.rest[first : first + len(paint), PAINT] = _packed(paint)
            self.stale_rest[first // LINE_VERTICES : -(-(first + len(paint)) // LINE_VERTICES)] = True
            record["own_colour"] = _mean_colour(scrap.colours)

    # When the rows change

    def _arrange(self, balloons: BalloonArrays, scraps: Sequence[ScrapView], limp: dict[int, int]) -> None:
        sorter = _Sorter(len(balloons) + len(scraps))
        models = [sorter.model_of(one, limp.get(row)) for row, one in enumerate(balloons.appearances)]
        if len(balloons) > CROWD_ABOVE:
            sorter.crowd(models)
        known, self._scrap_topologies = self._scrap_topologies, {}
        for scrap in scraps:  # The faces are held, so that their id is not reused.
            held = known.get(id(scrap.faces)) or (scrap.faces, _scrap_topology(scrap))
            self._scrap_topologies[id(scrap.faces)] = held
            models.append(sorter.add_scrap(scrap, held[1]))
        self.batches, self.trim_variants = sorter.finish()
        self.records, self.table = sorter.rows.take(models), sorter.entries.take(models)
        self.crowded = any(batch.variant.crowded for batch in self.batches)
        self.glowing = any(batch.variant.look.glows for batch in self.batches)
        self._faced = any(batch.variant.faced for batch in self.batches)
        if (keys := list(sorter.meshes)) != self._mesh_keys:
            self._mesh_keys, self.meshes = keys, _joined([make() for _, make in sorter.meshes.values()])
            self.stale_rest = np.ones(len(self.meshes.rest) // LINE_VERTICES, bool)
        keys_of_balloons = np.array([one.key for one in balloons.appearances], np.int64)
        self.records["phase"][: len(balloons)] = keys_of_balloons
        self.table["mood"][: len(balloons), 1] = keys_of_balloons * 0.618 % 1
        self._lay_out_state()
        self._given: dict[int, tuple[Any, Any]] = {}  # what the state of each loose or limp row was made from
        self.arrangement += 1

    def _lay_out_state(self) -> None:
        """The knots' shapes come first, as they do among the meshes, and then each row."""
        ends = np.vstack([shape.state for shape in knots.end_shapes()])
        meshes = self.meshes.records[self.records["mesh"]]
        counts = meshes["vertices"]
        self.records["first_vertex"] = len(ends) + counts.cumsum() - counts
        places = self.table["parts"][:, 0, 3]
        places[:, 0], places[:, 1] = self.records["first_vertex"], meshes["first_vertex"]
        lines = -(-(len(ends) + counts.sum()) // LINE_VERTICES)
        self.state = np.zeros((lines * LINE_VERTICES, COLUMNS), np.float32)
        self.state[: len(ends)] = ends
        self.areas, self.stale_state = np.zeros(len(self.state), np.float32), np.ones(lines, bool)
        self._scratch = np.zeros((counts.max(initial=1), COLUMNS), np.float32)


class _Sorter:
    """Finds the meshes and batches of a frame. Balloons that differ only in their key share a *model*: a
    row and its entry in the table, of which each gets a copy.
    """

    def __init__(self, most_models: int) -> None:
        self.rows, self.entries = np.zeros(most_models, ROW), np.zeros(most_models, TABLE)
        self.meshes: dict[Hashable, tuple[int, partial[_Mesh]]] = {}
        self._models: dict[Hashable, int] = {}
        self._batches: list[Batch] = []  # for each model
        for shape in knots.end_shapes():
            self._mesh(shape.topology, partial(_skin_mesh, shape.topology, None, 0, 0))

    def model_of(self, one: Appearance, splits: int | None) -> int:
        """`splits` is None unless it is limp."""
        flags = one.painted, one.liquid, one.open_neck
        key = one.skin, id(one.look), id(one.decoration), one.neck, one.ends, flags, splits
        if key not in self._models:
            self._models[key] = self._add_balloon(one, splits)
        return self._models[key]

    def _add_balloon(self, one: Appearance, splits: int | None) -> int:
        topology = coarse = topology_of(one.skin)
        for _ in range(splits or 0):
            topology = topology.finer
        sewn, variant = len(coarse.rim) > 0, Variant(one.look, filled=one.liquid, creased=bool(one.ends))
        row, entry = self._add(Batch(variant, topology, hemmed=sewn, two_sided=False, ink=None), one)
        make = partial(_skin_mesh, coarse, one.skin.colours, one.neck, splits or 0)
        row["mesh"], row["neck"] = self._mesh((topology, one.neck), make), one.neck
        row["given"], row["see_through"] = splits is not None, one.look.see_through
        row["layer"] = BLENDED if one.look.see_through or sewn else OPAQUE  # A hem's edge blends.
        entry["kind"][1] = sewn * topology.rest_radius
        if one.painted and one.skin.colours is not None:
            row["own_colour"], entry["colour"][3] = _mean_colour(one.skin.colours), 1
        for slot, end in enumerate(one.ends):
            row["end_vertices"][slot] = end.vertex
            row["end_meshes"][slot] = knots.TUBE_KNOT if end.knotted else knots.TWIST
        if not (one.ends or sewn):  # Sewn sheets have a flat valve.
            _tie(row, one, one.neck)
        return len(self._batches) - 1

    def add_scrap(self, scrap: ScrapView, coarse: Topology) -> int:
        whole, topology = scrap.whole, coarse if scrap.parted is None else coarse.finer
        batch = Batch(Variant(scrap.look), topology, hemmed=False, two_sided=True, ink=None)
        row, entry = self._add(batch, whole if scrap.rest is not None else None)
        row["mesh"] = self._mesh((topology, len(self._batches)), partial(_scrap_mesh, scrap, coarse))
        row["loose"] = row["given"] = True
        row["layer"] = WATER if scrap.look.transmission >= 1 and not scrap.look.glows else OPAQUE
        entry["ball"][3], entry["colour"][3], entry["kind"][0] = SCRAP_REACH, scrap.colours is not None, 1
        entry["rotation"] = np.eye(3, 4)
        if whole:
            entry["expression"] = np.reshape(whole.expression, (4, 4))
            if not is_flat(whole.skin.vertices):
                _tie(row, whole, scrap.neck)
        return len(self._batches) - 1

    def _add(self, batch: Batch, decorated: Appearance | None) -> tuple[Record, Record]:
        model, look = len(self._batches), batch.variant.look
        row, entry = self.rows[model], self.entries[model]
        row["shaped_revision"], row["end_meshes"] = _NEVER, -1
        row["glows"], row["transmission"] = look.glows, look.transmission
        entry["parts"][0, :3] = np.eye(3, 4)
        if decorated:
            inked, face = bool(decorated.decoration.marks or decorated.texture), decorated.decoration.face
            variant = batch.variant._replace(inked=inked, faced=face is not None)
            batch = batch._replace(variant=variant, ink=decorated if inked else None)
            if face:
                entry["to_face"] = projection(face)
        self._batches.append(batch)
        return row, entry

    def _mesh(self, key: Hashable, make: "partial[_Mesh]") -> int:
        return self.meshes.setdefault(key, (len(self.meshes), make))[0]

    def crowd(self, models: list[int]) -> None:
        """Mark the balloons that are many alike, and plain enough, to be drawn the cheap way."""
        keys, sizes = [_batch_key(batch) for batch in self._batches], dict[Hashable, int]()
        for key, count in zip(keys, np.bincount(models).tolist(), strict=True):
            sizes[key] = sizes.get(key, 0) + count
        for model, batch in enumerate(self._batches):
            row, entry = self.rows[model], self.entries[model]
            if sizes[keys[model]] > RARE and not (batch.hemmed or row["given"] or entry["colour"][3]):
                self._batches[model] = batch._replace(variant=batch.variant._replace(crowded=True))
                row["layer"], row["see_through"] = CROWD, False

    def finish(self) -> tuple[list[Batch], list[Variant]]:
        """The batches of skins; and those of ends and outlines, which are bare of ink and faces."""
        batches: dict[Hashable, tuple[int, Batch]] = {}
        trims: dict[Variant, int] = {}
        for row, batch in zip(self.rows, self._batches, strict=False):
            row["batch"] = batches.setdefault(_batch_key(batch), (len(batches), batch))[0]
            row["trim_batch"] = trims.setdefault(batch.variant._replace(inked=False, faced=False), len(trims))
        return [batch for _, batch in batches.values()], list(trims)


def _batch_key(batch: Batch) -> Hashable:
    ink = batch.ink and (batch.ink.skin, id(batch.ink.decoration.marks), id(batch.ink.texture))
    return batch.variant, batch.topology.shape, batch.hemmed, batch.two_sided, ink


def _scrap_key(scrap: ScrapView) -> Hashable:
    return id(scrap.faces), id(scrap.look), id(scrap.whole), scrap.parted is None, scrap.colours is None


def _scrap_topology(scrap: ScrapView) -> Topology:
    untorn = scrap.whole and scrap.faces is scrap.whole.skin.faces
    return topology_of(scrap.whole.skin) if scrap.whole and untorn else Topology(scrap.positions, scrap.faces)


def _tie(row: Record, balloon: Appearance, vertex: int) -> None:
    if balloon.look.knot_size:
        row["end_vertices"][0], row["end_meshes"][0] = (
            vertex,
            knots.OPEN_NECK if balloon.open_neck else knots.KNOT,
        )
        row["knot_size"], row["knot_sink"] = balloon.look.knot_size, balloon.look.knot_sink


def _splits(balloon: Appearance, most_faces: int) -> int:
    """How often its skin can be subdivided within this many faces."""
    return max((most_faces // len(balloon.skin.faces)).bit_length() - 1, 0) // 2


def _skin_mesh(topology: Topology, colours: NDArray[Any] | None, neck: int, splits: int) -> _Mesh:
    for _ in range(splits):
        topology, colours = topology.finer, None if colours is None else topology.refined(colours)
    rest = _rest(topology.home, topology.seam)
    if colours is not None:
        rest[:, PAINT] = _packed(colours)
    return _Mesh(topology, rest, neck)


def _scrap_mesh(scrap: ScrapView, topology: Topology) -> _Mesh:
    """Its home is its place on the balloon, where it was inked. Its paint is written as it is placed."""
    home = (
        home_skin(scrap.whole.skin).of(scrap.rest)
        if scrap.whole and scrap.rest is not None
        else topology.home
    )
    rest = _rest(home, topology.seam)
    return _Mesh(topology, rest) if scrap.parted is None else _Mesh(topology.finer, topology.refined(rest))


def _rest(home: NDArray[Any], seam: Floats) -> Floats:
    rest = np.zeros((len(home), COLUMNS), np.float32)
    rest[:, HOME : HOME + 3], rest[:, SEAM : SEAM + 3] = home, seam
    return rest


def _joined(meshes: list[_Mesh]) -> Meshes:
    topologies, records = [mesh.topology for mesh in meshes], np.zeros(len(meshes), MESH)
    counts = np.array([(len(one.rest), len(one.faces), len(one.hinges)) for one in topologies])
    records["vertices"], records["faces"], records["hinges"] = counts.T
    records["first_vertex"], records["first_face"], records["first_hinge"] = (
        counts.cumsum(axis=0) - counts
    ).T
    whole = [(mesh.topology, mesh.neck) for mesh in meshes if mesh.neck is not None]
    for name in ("ring_width", "round", "rest_edge", "rest_reach"):
        records[name][: len(whole)] = [getattr(topology, name) for topology, _ in whole]
    padding = np.zeros((-counts[:, 0].sum() % LINE_VERTICES, COLUMNS), np.float32)
    return Meshes(
        records,
        np.concatenate([topology.faces for topology in topologies]),
        np.concatenate([topology.hinges for topology in topologies]),
        np.concatenate([*(mesh.rest for mesh in meshes), padding]),
        np.concatenate([topology.rings for topology, _ in whole]),
        np.concatenate([topology.rest_areas for topology, _ in whole]),
        np.concatenate([topology.funnel(neck) for topology, neck in whole]),
        np.concatenate([topology.lobes for topology, _ in whole]),
    )


def _packed(colours: NDArray[Any]) -> Floats:
    return np.rint(255 * colours.clip(0, 1)).astype(np.float32) @ np.array([65536, 256, 1], np.float32)


def _mean_colour(colours: NDArray[Any]) -> NDArray[np.float64]:
    """Linear. It tints shadows and glow, for which a sample is enough."""
    return np.asarray(linear(colours[:: 1 + len(colours) // 200]).mean(axis=0))


def _read_only(array: Floats) -> Floats:
    """A kernel is compiled anew for an array that differs in this."""
    view = array.view()
    view.flags.writeable = False
    return view
