"""Draws balloons, their scraps and loose water, in any surroundings. docs/rendering.md explains how."""

from collections.abc import Callable, Hashable, Sequence

import moderngl
import numpy as np

from balloon_app.draw import calls, knots
from balloon_app.draw.ink import INK_DEFINES, InkSheet, InkSheets, ink_uniforms
from balloon_app.draw.records import CROWD, ENDS, LINE, NEIGHBOURS, RIPPLES, SLACK, TABLE, TABLE_DEFINES, Lens
from balloon_app.draw.rows import Rows, Variant
from balloon_app.draw.templates import LAYOUT, Template, outline_template, skin_template
from balloon_app.render.gpu import DataTexture, Owner, Uniforms, set_uniforms
from balloon_app.render.quality import Budget
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays, ScrapView

_UNITS = {"states": 8, "rests": 9, "table": 10, "instances": 11}  # texture units that no surroundings use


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
    """`surroundings` names the shader file that defines the functions which balloon/skin.frag lists."""

    def __init__(self, ctx: moderngl.Context, surroundings: str) -> None:
        super().__init__(ctx)
        self._surroundings = surroundings
        self._rows, self._calls = Rows(), CallList()
        self._arrangement = 0  # of the rows, when their ink was last looked up
        self._programs: dict[Variant, moderngl.Program] = {}
        self._geometries: dict[Hashable, dict[Hashable, _Geometry]] = {}  # by shape, and then by detail
        self._sheets = self.own(InkSheets(ctx))
        self._ink: list[tuple[InkSheet, Uniforms] | None] = []  # for each batch
        self._textures = {name: self.own(DataTexture(ctx)) for name in _UNITS}

    def upload(
        self,
        balloons: BalloonArrays,
        scraps: Sequence[ScrapView],
        view: View,
        budget: Budget,
        live: bool = True,
    ) -> Rows:
        """Send GL what has changed. The rows that are returned hold until the next call.

        The balloons of a `live` frame share the budget's faces; those of a saved picture have no such limit.
        """
        rows, textures, lens = self._rows, self._textures, lens_of(view)
        most_faces = budget.faces_each(len(balloons) if live else 1)
        rows.update(balloons, scraps, lens, most_faces)
        if rows.arrangement != self._arrangement:
            self._follow_batches()
        self._calls.plan(rows, lens, budget.facet_pixels, most_faces)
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
        rows, ready, flags = self._rows, set(), None
        for kind, number, detail, side, first, count in self._calls.calls:
            if kind == calls.SKIN:
                batch, ink = rows.batches[number], self._ink[number]
                variant, culled = batch.variant, not batch.two_sided
                shape, make, recipe = batch.topology.shape, skin_template, (detail, side, batch.hemmed)
                geometry = self._geometry(shape, recipe, make, batch.topology, *recipe)
            else:
                variant, culled, ink = rows.trim_variants[number], kind == calls.END, None
                geometry = self._geometry(None, (kind, detail), _trim_template, kind, detail)
            program = self._program(variant)
            if id(program) not in ready:
                ready.add(id(program))
                set_uniforms(program, uniforms)
            if ink:
                ink[0].use()
                set_uniforms(program, ink[1])
            if flags != (flags := _flags(culled, blended=not variant.crowded)):
                self.ctx.enable_only(flags)
            set_uniforms(program, {"first_instance": first})
            geometry.render(program, count)
        self.ctx.enable_only(_flags(culled=False, blended=True))

    def release(self) -> None:
        self._release_geometries(kept=set())
        super().release()

    def _follow_batches(self) -> None:
        """Bring ink up to date, and free the templates of shapes that have gone."""
        batches, self._arrangement = self._rows.batches, self._rows.arrangement
        self._sheets.begin()
        self._ink = []
        for batch in batches:
            sheet = batch.ink and self._sheets.sheet_of(batch.ink)
            self._ink.append((sheet, ink_uniforms(batch.ink, sheet)) if batch.ink and sheet else None)
        self._release_geometries(kept={None, *(batch.topology.shape for batch in batches)})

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

    def _program(self, variant: Variant) -> moderngl.Program:
        if program := self._programs.get(variant):
            return program
        switches = {name.upper(): int(getattr(variant, name)) for name in Variant._fields[1:]}
        program = self._programs[variant] = self.program(
            "balloon/skin.vert",
            "balloon/skin.frag",
            LOOK=f"looks/{variant.look}.glsl",
            SURROUNDINGS=self._surroundings,
            LINE=LINE,
            NEIGHBOURS=NEIGHBOURS,
            RIPPLES=RIPPLES,
            SLACK=SLACK,
            **switches,
            **TABLE_DEFINES,
            **INK_DEFINES,
        )
        set_uniforms(program, _UNITS)
        return program


class CallList:
    """The draw calls of one frame, and their instances, as draw/calls.py describes them."""

    def __init__(self) -> None:
        self.calls: list[list[int]] = []
        self.instances = self._instances = np.zeros((0, 4), np.int32)  # whole lines of a texture
        self._arrangement = 0

    def plan(self, rows: Rows, lens: Lens, facet_pixels: float, most_faces: int) -> None:
        if rows.arrangement != self._arrangement:
            self._make_room(rows)
        records, batch_cuts = rows.records, np.zeros(len(rows.batches), np.int64)
        calls.choose_detail(
            records, rows.table, rows.meshes.records, lens, facet_pixels, most_faces, batch_cuts, self._keys
        )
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
        outlined = rows.records["mesh"][rows.records["layer"] != CROWD]
        outlines = (meshes["hinges"][outlined] + ENDS * meshes["hinges"][knots.KNOT]).sum()
        if (most := (1 + ENDS) * count + outlines + LINE) > len(self._instances):
            self._instances = np.zeros((most, 4), np.int32)
        self._keys, self._calls = np.zeros(count, np.int64), np.zeros(((2 + ENDS) * count + 1, 6), np.int64)
        self._facing = np.zeros(max(meshes["faces"].max(), meshes["vertices"].max()), np.float32)


def lens_of(view: View) -> Lens:
    vectors = (
        np.array(vector, np.float64, order="C") for vector in (view.eye, view.axes, view.light_direction)
    )
    return Lens(*vectors, *map(float, (*view.half_view, view.pixel_angle, view.time)))  # type: ignore[arg-type]


def _flags(culled: bool, blended: bool) -> int:
    return moderngl.DEPTH_TEST | moderngl.CULL_FACE * culled | moderngl.BLEND * blended


def _trim_template(kind: int, detail: int) -> Template:
    return (
        skin_template(knots.end_shapes()[detail].topology, 1)
        if kind == calls.END
        else outline_template(detail)
    )
