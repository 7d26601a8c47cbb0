"""Everything that a frame has to draw of rubber and water, as arrays. It needs no GL.

Rows are sorted into batches only when a balloon or a scrap comes, goes or changes its appearance. In any
other frame, kernels do all the work that grows with the number of balloons.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from balloon_app.draw import knots, skins, table
from balloon_app.draw.batches import CROWD_ABOVE, Sorter, joined_meshes, mean_colour, packed_paint
from balloon_app.draw.loose import scrap_state, wrinkled_state
from balloon_app.draw.neighbours import Neighbours
from balloon_app.draw.records import (
    COLUMNS,
    LINE_VERTICES,
    NORMAL,
    PAINT,
    SLACK,
    STRETCH,
    Lens,
)
from balloon_app.draw.topology import Floats, Topology, topology_of
from balloon_app.scene.frame import (
    BALLOON_RADIUS,
    NO_BALLOONS,
    USUAL_STRETCH,
    Appearance,
    BalloonArrays,
    ScrapView,
)

LIMP_ABOVE = 0.005  # of slack, from which wrinkles are drawn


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
        self, balloons: BalloonArrays, scraps: Sequence[ScrapView], lens: Lens, most_faces: int, live: bool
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
        self.neighbours.update(self.table, live)

    @property
    def still(self) -> bool:
        """Whether the last update changed no skin."""
        return bool(self.records["version"].max(initial=0) < self._frame)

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
            self.meshes.rest[first : first + len(paint), PAINT] = packed_paint(paint)
            self.stale_rest[first // LINE_VERTICES : -(-(first + len(paint)) // LINE_VERTICES)] = True
            record["own_colour"] = mean_colour(scrap.colours)

    # When the rows change

    def _arrange(self, balloons: BalloonArrays, scraps: Sequence[ScrapView], limp: dict[int, int]) -> None:
        sorter = Sorter(len(balloons) + len(scraps))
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
        self.glassy = any(batch.variant.look.glassy for batch in self.batches)
        self._faced = any(batch.variant.faced for batch in self.batches)
        if (keys := list(sorter.meshes)) != self._mesh_keys:
            self._mesh_keys, self.meshes = keys, joined_meshes([make() for _, make in sorter.meshes.values()])
            self.stale_rest = np.ones(len(self.meshes.rest) // LINE_VERTICES, bool)
        keys_of_balloons = np.array([one.key for one in balloons.appearances], np.int64)
        self.records["phase"][: len(balloons)] = keys_of_balloons
        self.table["mood"][: len(balloons), 1] = keys_of_balloons * 0.618 % 1
        self._lay_out_state()
        self.neighbours = Neighbours(len(balloons))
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


def _scrap_key(scrap: ScrapView) -> Hashable:
    return id(scrap.faces), id(scrap.look), id(scrap.whole), scrap.parted is None, scrap.colours is None


def _scrap_topology(scrap: ScrapView) -> Topology:
    untorn = scrap.whole and scrap.faces is scrap.whole.skin.faces
    return topology_of(scrap.whole.skin) if scrap.whole and untorn else Topology(scrap.positions, scrap.faces)


def _splits(balloon: Appearance, most_faces: int) -> int:
    """How often its skin can be subdivided within this many faces."""
    return max((most_faces // len(balloon.skin.faces)).bit_length() - 1, 0) // 2


def _read_only(array: Floats) -> Floats:
    """A kernel is compiled anew for an array that differs in this."""
    view = array.view()
    view.flags.writeable = False
    return view
