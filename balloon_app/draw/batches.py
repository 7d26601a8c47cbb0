"""Sorts balloons and scraps into batches, which can each be one draw call, and joins their meshes."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.records import Record
from balloon_app.draw import knots
from balloon_app.draw.records import (
    BLENDED,
    COLUMNS,
    HOME,
    LINE_VERTICES,
    MESH,
    OPAQUE,
    PAINT,
    ROW,
    SEAM,
    TABLE,
    WATER,
    Meshes,
)
from balloon_app.draw.topology import Floats, Topology, topology_of
from balloon_app.mesh.geometry import is_flat
from balloon_app.render.view import linear
from balloon_app.scene.decor.home import home_skin, projection
from balloon_app.scene.frame import (
    Appearance,
    ScrapView,
)
from balloon_app.scene.looks import Look

CROWD_ABOVE = 64  # balloons. More are drawn the cheap way, but for those of a rare sort.
RARE = 4  # balloons of one batch
GLASS_COVER = 0.2  # the share of the light that a clear balloon keeps from its neighbours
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

    @property
    def opaque(self) -> bool:
        """Whether none of it is blended. In a crowd, what little shows through sheer latex is let go."""
        return self.crowded and not self.look.glassy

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


class Sorter:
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
            row["own_colour"], entry["colour"][3] = mean_colour(one.skin.colours), 1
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
        entry["parts"][0, :3], entry["presence"][1, 3] = np.eye(3, 4), GLASS_COVER if look.glassy else 1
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
                row["crowded"] = True
                if self._batches[model].variant.opaque:
                    row["layer"], row["see_through"] = OPAQUE, False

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


def _tie(row: Record, balloon: Appearance, vertex: int) -> None:
    if balloon.look.knot_size:
        row["end_vertices"][0], row["end_meshes"][0] = (
            vertex,
            knots.OPEN_NECK if balloon.open_neck else knots.KNOT,
        )
        row["knot_size"], row["knot_sink"] = balloon.look.knot_size, balloon.look.knot_sink
        row["knot_growth"] = balloon.look.knot_growth


def _skin_mesh(topology: Topology, colours: NDArray[Any] | None, neck: int, splits: int) -> _Mesh:
    for _ in range(splits):
        topology, colours = topology.finer, None if colours is None else topology.refined(colours)
    rest = _rest(topology.home, topology.seam)
    if colours is not None:
        rest[:, PAINT] = packed_paint(colours)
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


def joined_meshes(meshes: list[_Mesh]) -> Meshes:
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


def packed_paint(colours: NDArray[Any]) -> Floats:
    return np.rint(255 * colours.clip(0, 1)).astype(np.float32) @ np.array([65536, 256, 1], np.float32)


def mean_colour(colours: NDArray[Any]) -> NDArray[np.float64]:
    """Linear. It tints shadows and glow, for which a sample is enough."""
    return np.asarray(linear(colours[:: 1 + len(colours) // 200]).mean(axis=0))
