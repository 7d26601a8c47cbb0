"""Draws balloons, their scraps and loose water, in any surroundings. docs/rendering.md explains how."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.draw import calls, hiding, knots
from balloon_app.draw.batches import Variant
from balloon_app.draw.ink import INK_DEFINES, INK_UNITS, InkSheet, InkSheets, ink_uniforms
from balloon_app.draw.records import (
    ENDS,
    LINE,
    NEIGHBOUR_REACH,
    RIPPLES,
    SLACK,
    TABLE,
    TABLE_DEFINES,
    Lens,
)
from balloon_app.draw.rows import Rows
from balloon_app.draw.templates import LAYOUT, Template, outline_template, skin_template
from balloon_app.render.context import is_software
from balloon_app.render.gpu import DataTexture, Owner, Uniforms, set_uniforms
from balloon_app.render.quality import Budget
from balloon_app.render.view import View
from balloon_app.scene.frame import Appearance, BalloonArrays, ScrapView
from balloon_app.scene.looks import Look

_UNITS = {"states": 8, "rests": 9, "table": 10, "instances": 11}  # texture units that no surroundings use


class _Material(NamedTuple):
    program: moderngl.Program
    uniforms: Uniforms
    ink: InkSheet | None
    flags: int  # for GL to enable


class _Geometry(Owner):
    """A template in GL."""

    def __init__(self, ctx: moderngl.Context, template: Template) -> None:
        super().__init__(ctx)
        self._vertices, self._triangles = (self.own(ctx.buffer(array)) for array in template)
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def render(self, program: moderngl.Program, instances: int) -> None:
        if id(program) not in self._arrays:
            self._arrays[id(program)] = self.vertex_array(program, self._vertices, *LAYOUT, self._triangles)
        self._arrays[id(program)].render(moderngl.TRIANGLES, instances=instances)


class BalloonPainter(Owner):
    """`surroundings` always names a shader file that defines the functions which balloon/skin.frag lists."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._software = is_software(ctx)
        self._rows, self._calls = Rows(), CallList()
        # The arrangement of the rows, and the surroundings, that the materials are for.
        self._followed = (0, "")
        self._programs: dict[tuple[str, Variant], moderngl.Program] = {}
        self._geometries: dict[Hashable, dict[Hashable, _Geometry]] = {}  # by shape, and then by detail
        self._sheets = self.own(InkSheets(ctx))
        self._materials: list[_Material] = []  # for each batch
        self._trim_materials: list[_Material] = []
        self._textures = {name: self.own(DataTexture(ctx)) for name in _UNITS}

    def link_ahead(self, surroundings: str, looks: Iterable[Look], crowds: bool = False) -> None:
        """Link now all that these looks can need, so that no first face or material stalls a frame.

        On software GL that would be dozens of programs, so there each waits until it is used.
        """
        for look in () if self._software else looks:
            self._program(surroundings, Variant(look, crowded=crowds))

    def upload(
        self,
        balloons: BalloonArrays,
        scraps: Sequence[ScrapView],
        surroundings: str,
        view: View,
        budget: Budget,
        live: bool = True,
        stretches: NDArray[np.float32] | None = None,
    ) -> Rows:
        """Send GL what has changed. The rows that are returned hold until the next call.

        The balloons of a `live` frame share the budget's faces; those of a saved picture have no such limit.
        A large new mark may take a few live frames to be inked. `stretches`, one for each of the balloons'
        vertices, are shown to their looks in place of those that the painter measures.
        """
        rows, textures, lens = self._rows, self._textures, lens_of(view)
        most_faces = budget.faces_each(len(balloons) if live else 1)
        rows.update(balloons, scraps, lens, most_faces, live)
        if stretches is not None:
            rows.give_stretches(stretches)
        if (rows.arrangement, surroundings) != self._followed:
            self._followed = rows.arrangement, surroundings
            self._follow_batches(surroundings)
        self._sheets.catch_up(at_once=not live)
        self._calls.plan(rows, lens, budget, most_faces)
        textures["states"].write(rows.state.reshape(-1, LINE, 4), rows.stale_state)
        textures["rests"].write(rows.meshes.rest.reshape(-1, LINE, 4), rows.stale_rest)
        textures["table"].write(rows.table.view(np.float32).reshape(-1, TABLE.itemsize // 16, 4))
        textures["instances"].write(self._calls.instances.reshape(-1, LINE, 4))
        return rows

    def draw(self, uniforms: Uniforms) -> None:
        """Draw what was uploaded over what the framebuffer holds.

        Depth testing and premultiplied blending must be on, and are left on.
        """
        for name, unit in _UNITS.items():
            self._textures[name].use(unit)
        rows, ready, enabled = self._rows, set(), None
        for kind, number, detail, side, first, count in self._calls.calls:
            if kind == calls.SKIN:
                batch, material = rows.batches[number], self._materials[number]
                recipe, culled = (detail, side, batch.hemmed), not batch.two_sided
                geometry = self._geometry(
                    batch.topology.shape, recipe, skin_template, batch.topology, *recipe
                )
            else:
                material, culled = self._trim_materials[number], kind == calls.END
                geometry = self._geometry(None, (kind, detail), _trim_template, kind, detail)
            if id(material.program) not in ready:
                ready.add(id(material.program))
                set_uniforms(material.program, uniforms)
            set_uniforms(material.program, {**material.uniforms, "first_instance": first})
            if material.ink:
                material.ink.use()
            if enabled != (enabled := material.flags | moderngl.CULL_FACE * culled):
                self.ctx.enable_only(enabled)
            geometry.render(material.program, count)
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)

    def release(self) -> None:
        self._release_geometries(kept=set())
        super().release()

    def _follow_batches(self, surroundings: str) -> None:
        """Find each batch's program and ink, and free the templates of shapes that have gone."""
        rows = self._rows
        self._sheets.begin()
        self._materials = [self._material(surroundings, batch.variant, batch.ink) for batch in rows.batches]
        self._trim_materials = [self._material(surroundings, variant, None) for variant in rows.trim_variants]
        self._release_geometries(kept={None, *(batch.topology.shape for batch in rows.batches)})

    def _material(self, surroundings: str, variant: Variant, inked: Appearance | None) -> _Material:
        uniforms, sheet = {f"is_{name}": getattr(variant, name) for name in Variant._fields[1:]}, None
        if inked:
            sheet = self._sheets.sheet_of(inked)
            uniforms |= ink_uniforms(inked, sheet)
        flags = moderngl.DEPTH_TEST | (0 if variant.opaque else moderngl.BLEND)
        return _Material(self._program(surroundings, variant), uniforms, sheet, flags)

    def _release_geometries(self, kept: set[Hashable]) -> None:
        for shape in self._geometries.keys() - kept:
            for geometry in self._geometries.pop(shape).values():
                geometry.release()

    def _geometry(
        self, shape: Hashable, detail: Hashable, make: Callable[..., Template], *arguments: object
    ) -> _Geometry:
        geometries = self._geometries.setdefault(shape, {})
        if detail not in geometries:
            geometries[detail] = _Geometry(self.ctx, make(*arguments))
        return geometries[detail]

    def _program(self, surroundings: str, variant: Variant) -> moderngl.Program:
        if not self._software:
            variant = variant.with_everything()
        if program := self._programs.get((surroundings, variant)):
            return program
        switches = {name.upper(): int(getattr(variant, name)) for name in Variant._fields[1:]}
        program = self._programs[surroundings, variant] = self.program(
            "balloon/skin.vert",
            "balloon/skin.frag",
            LOOK=f"looks/{variant.look}.glsl",
            SURROUNDINGS=surroundings,
            LINE=LINE,
            NEIGHBOUR_REACH=NEIGHBOUR_REACH,
            OPAQUE=int(variant.opaque),
            RIPPLES=RIPPLES,
            SLACK=SLACK,
            **switches,
            **TABLE_DEFINES,
            **INK_DEFINES,
        )
        set_uniforms(program, _UNITS | INK_UNITS)
        return program


class CallList:
    """The draw calls of one frame, and their instances, as draw/calls.py describes them."""

    def __init__(self) -> None:
        self.calls: list[list[int]] = []
        self.instances = self._instances = np.zeros((0, 4), np.int32)  # whole lines of a texture
        self._arrangement = 0

    def plan(self, rows: Rows, lens: Lens, budget: Budget, most_faces: int) -> None:
        if rows.arrangement != self._arrangement:
            self._make_room(rows)
        records, batch_cuts = rows.records, np.zeros(len(rows.batches), np.int64)
        if rows.crowded:
            hiding.mark_buried(records, rows.meshes.records, lens, np.full(hiding.GRID, np.inf, np.float32))
        limits = budget.facet_pixels, most_faces, budget.smoothed_faces
        calls.choose_detail(records, rows.table, rows.meshes.records, lens, *limits, batch_cuts, self._keys)
        order, trims = self._keys.argsort(kind="stable"), len(rows.trim_variants)
        room = self._facing, self._instances, self._calls
        count, listed = calls.list_calls(
            records, rows.table, rows.meshes, rows.state, lens, order, trims, *room
        )
        self.calls, self.instances = (
            self._calls[:count].tolist(),
            self._instances[: -(-listed // LINE) * LINE],
        )

    def _make_room(self, rows: Rows) -> None:
        """Enough for every edge to be on an outline."""
        self._arrangement, count, meshes = rows.arrangement, len(rows.records), rows.meshes.records
        outlined = rows.records["mesh"][~rows.records["crowded"]]
        outlines = (meshes["hinges"][outlined] + ENDS * meshes["hinges"][knots.KNOT]).sum()
        if (most := (1 + ENDS) * count + outlines + LINE) > len(self._instances):
            self._instances = np.zeros((most, 4), np.int32)
        self._keys, self._calls = np.zeros(count, np.int64), np.zeros(((2 + ENDS) * count + 1, 6), np.int64)
        self._facing = np.zeros(max(meshes["faces"].max(), meshes["vertices"].max()), np.float32)


def lens_of(view: View) -> Lens:
    vectors = (np.array(vector, np.float64, order="C") for vector in (view.eye, view.axes))
    return Lens(*vectors, *map(float, (*view.half_view, view.pixel_angle, view.time)))  # type: ignore[arg-type]


def _trim_template(kind: int, detail: int) -> Template:
    return (
        skin_template(knots.end_shapes()[detail].topology, 1)
        if kind == calls.END
        else outline_template(detail)
    )
