"""Draws obstacles and bodies, and the shadows that everything throws on them.

Places are measured from the camera's target, so that float32 is enough however far that is from the origin.
"""

import math
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import axes_round
from balloon_app.mesh.geometry import Floats
from balloon_app.render.gpu import Owner, Uniforms, refill, set_uniforms
from balloon_app.render.view import View, linear
from balloon_app.view.camera import Pose, middle_of
from balloon_app.view.snapshot import FieldView, PlaneView, Snapshot, span_of
from balloon_app.view.surfaces import Mesh, rounded_box, square

SHADOW_UNIT = 4
SHADOW_BLUR = 0.04  # of half the picture's shorter side
PLANE_REACH = 40.0  # times the camera's distance: the haze has closed by then
HIDING = 0.6  # An obstacle that hides more of the subject than this is drawn as glass.
CLEARING = 0.2  # of the way to glass, or back, in each frame
SIGHT_LINES = 32
BOX_STEPS, BALL_STEPS = 3, 14  # round each quarter of a turn

# What shaders/view/solid.vert reads of each instance.
INSTANCE = np.dtype([("place", "f4", 4), ("stretch", "f4", 4), ("paint", "f4", 4), ("axes", "f4", (3, 3))])
_INSTANCE_LAYOUT = ("4f 4f 4f 3f 3f 3f/i", ("place", "stretch", "paint", "axis_x", "axis_y", "axis_z"))


class Shading(NamedTuple):
    texels: int  # along each side of the shadow map
    taps: int  # of it, for each pixel
    occluders: int  # the nearest things, which darken what is beside them


class _Batch(NamedTuple):
    mesh: Mesh
    instances: NDArray[Any]


def grid_spacing(pose: Pose) -> float:
    """Metres between the fine lines on a plane: a power of ten."""
    return float(10.0 ** math.floor(math.log10(pose.distance / 8)))


class _Geometry(Owner):
    """A mesh in GL."""

    def __init__(self, ctx: moderngl.Context, mesh: Mesh) -> None:
        super().__init__(ctx)
        self.mesh = mesh  # Held, so that its id is not reused.
        self._vertices, self._faces = (self.own(ctx.buffer(array)) for array in mesh)
        self._instances = self.stream()
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def render(self, program: moderngl.Program, instances: NDArray[Any]) -> None:
        if not len(instances):
            return
        if id(program) not in self._arrays:
            each = self._instances, *_INSTANCE_LAYOUT
            self._arrays[id(program)] = self.vertex_array(
                program, self._vertices, "3f 3f", ("corner", "normal"), self._faces, each
            )
        refill(self._instances, instances.view(np.float32))
        self._arrays[id(program)].render(instances=len(instances))


class SolidPainter(Owner):
    def __init__(self, ctx: moderngl.Context, shading: Shading) -> None:
        super().__init__(ctx)
        self._solid, self._plane = (
            self.program(
                "view/solid.vert",
                "view/solid.frag",
                PLANE=is_plane,
                TAPS=shading.taps,
                OCCLUDERS=shading.occluders,
            )
            for is_plane in (0, 1)
        )
        self._solid_caster = self.program("view/solid.vert", "view/caster.frag")
        self._skin_caster = self.program("view/caster.vert", "view/caster.frag")
        self._points, self._faces = self.stream(), self.stream()
        self._skins = self.vertex_array(self._skin_caster, self._points, "3f", ["point"], self._faces)
        self._faces_sent: object = None
        self._shading = shading
        self._shadow_map = self.own(ctx.depth_texture((shading.texels, shading.texels)))
        self._shadow_map.repeat_x = self._shadow_map.repeat_y = False
        self._shadows = self.own(ctx.framebuffer(depth_attachment=self._shadow_map))
        self._geometries: dict[int, _Geometry] = {}
        self._clearness: dict[int, float] = {}  # of each obstacle in the last frame, by its id
        self.easing = False  # whether any is on its way to glass, or back

    def prepare(self, shot: Snapshot, pose: Pose, view: View) -> None:
        """Lay out the frame and draw its shadow map."""
        subject = shot.layout.subject if len(shot.layout.subject) else pose.target[None]
        self._ease_clearness(shot, pose.eye)
        solids = self._instances_of(shot.solids, pose.target)
        boxes = shot.solids["core"].all(axis=1)
        self._batches = [
            _Batch(rounded_box(BOX_STEPS), solids[boxes]),
            _Batch(rounded_box(BALL_STEPS), solids[~boxes]),
            *(self._field(field, shot.layout.subject, pose.target) for field in shot.fields),
        ]
        self._planes = _Batch(square(), np.array([_plane(one, pose) for one in shot.planes], INSTANCE))
        for unused in self._geometries.keys() - {id(batch.mesh) for batch in (self._planes, *self._batches)}:
            self._geometries.pop(unused).release()

        reach = 1.3 * pose.distance * math.hypot(*view.half_view)
        to_shadow = np.eye(4)
        to_shadow[:3, :3] = axes_round(view.light_direction).T / (reach, reach, -20 * reach)
        self._draw_shadows(shot, pose.target, to_shadow)
        view_radius = pose.distance * min(view.half_view)
        blur = max(SHADOW_BLUR * view_radius, 6 * reach / self._shading.texels)
        casters = (
            np.vstack([subject, shot.balloons.centers, *shot.layout.obstacles]) - pose.target
        ) @ to_shadow[:3, :2]
        margin = (
            2 * blur + 1.5 * shot.balloons.radii.max(initial=0)
        ) / reach  # The subject is only a sample.
        balls = np.column_stack([shot.balloons.centers - pose.target, shot.balloons.radii])
        self._uniforms = {
            "shadow_bounds": 0.5
            + 0.5 * np.append(casters.min(axis=0) - margin, casters.max(axis=0) + margin),
            "world_to_shadow": to_shadow,
            "shadow_map": SHADOW_UNIT,
            "shadow_blur": blur,
            "subject": middle_of(subject) - pose.target,
            "view_radius": view_radius,
            "grid": grid_spacing(pose),
            **_occluders(balls, solids[solids["stretch"][:, 3] == 0], self._shading.occluders),
        }

    def draw(self, uniforms: Uniforms, glass: bool = False) -> None:
        """Glass goes on after the balloons, and the rest before."""
        self._shadow_map.use(SHADOW_UNIT)
        for program in (self._solid, self._plane):
            set_uniforms(program, {**uniforms, **self._uniforms, "glass": glass})
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND * glass)
        for mesh, instances in self._batches:
            self._geometry(mesh).render(
                self._solid, instances[instances["stretch"][:, 3] > 0] if glass else instances
            )
        self.ctx.cull_face = "front" if glass else "back"
        self._geometry(self._planes.mesh).render(self._plane, self._planes.instances)
        self.ctx.cull_face = "back"

    def release(self) -> None:
        while self._geometries:
            self._geometries.popitem()[1].release()
        super().release()

    def _geometry(self, mesh: Mesh) -> _Geometry:
        if id(mesh) not in self._geometries:
            self._geometries[id(mesh)] = _Geometry(self.ctx, mesh)
        return self._geometries[id(mesh)]

    def _draw_shadows(self, shot: Snapshot, origin: Floats, to_shadow: Floats) -> None:
        self._shadows.use()
        self._shadows.clear()
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for program in (self._solid_caster, self._skin_caster):
            set_uniforms(program, {"world_to_clip": to_shadow})
        for mesh, instances in self._batches:
            self._geometry(mesh).render(self._solid_caster, instances[instances["stretch"][:, 3] == 0])
        if len(balloons := shot.balloons):
            if shot.faces is not self._faces_sent:
                self._faces_sent = shot.faces
                refill(self._faces, shot.faces.astype(np.int32))
            counts = np.diff(balloons.starts, append=len(balloons.vertices))
            centers = (balloons.centers - origin).astype(np.float32)
            refill(self._points, balloons.vertices + centers.repeat(counts, axis=0))
            self._skins.render(vertices=shot.faces.size)

    def _ease_clearness(self, shot: Snapshot, eye: Floats) -> None:
        subject = shot.layout.subject
        ends, obstacles = subject[:: 1 + len(subject) // SIGHT_LINES], shot.solids[~shot.solids["moves"]]
        hidden = {}
        if len(ends):
            hidden = dict(zip(obstacles["id"].tolist(), _hidden_by_solids(obstacles, eye, ends), strict=True))
            hidden |= {field.id: _hidden_by_field(field, eye, ends) for field in shot.fields}
        before, self._clearness = self._clearness, {}
        for number, share in hidden.items():
            was = before.get(number, wanted := float(share > HIDING))
            self._clearness[number] = min(max(wanted, was - CLEARING), was + CLEARING)
        self.easing = any(0 < clearness < 1 for clearness in self._clearness.values())

    def _instances_of(self, solids: NDArray[Any], origin: Floats) -> NDArray[Any]:
        instances = np.zeros(len(solids), INSTANCE)
        clearness = [self._clearness.get(number, 0.0) for number in solids["id"].tolist()]
        instances["place"] = np.column_stack([solids["center"] - origin, solids["radius"]])
        instances["stretch"], instances["axes"] = np.column_stack([solids["core"], clearness]), solids["axes"]
        rolls = solids["moves"] & ~solids["core"].any(axis=1)
        instances["paint"] = np.column_stack([linear(solids["colour"]), rolls])
        return instances

    def _field(self, field: FieldView, subject: Floats, origin: Floats) -> _Batch:
        middle, half = span_of(field, subject) if field.surface.endless else (0.0, 1.0)
        place = field.position + middle * field.axes[2] - origin
        stretch = 1, 1, half, self._clearness.get(field.id, 0.0)
        instance = (*place, 0), stretch, (*linear(field.colour), 0), field.axes
        return _Batch(field.surface.mesh, np.array([instance], INSTANCE))


def _plane(plane: PlaneView, pose: Pose) -> tuple[Any, ...]:
    """A square under the target. Its middle is where two bold lines cross, so the grid stays put."""
    level = abs(plane.normal[1]) > 0.999
    across = np.cross(plane.normal, (0, 0, -1)) if level else np.cross((0, 1, 0), plane.normal)
    across /= np.linalg.norm(across)
    axes, bold = np.array([across, np.cross(plane.normal, across), plane.normal]), 10 * grid_spacing(pose)
    middle = plane.position + (np.round(axes[:2] @ (pose.target - plane.position) / bold) * bold) @ axes[:2]
    reach = PLANE_REACH * pose.distance
    return (*(middle - pose.target), 0), (reach, reach, 0, 0), (*linear(plane.colour), 0), axes


def _occluders(balls: Floats, solids: NDArray[Any], most: int) -> Uniforms:
    rows = np.zeros((len(balls) + len(solids), 4, 4), np.float32)
    rows[:, 0] = np.vstack([balls, solids["place"]])
    rows[:, 1:, :3] = np.concatenate([np.broadcast_to(np.eye(3), (len(balls), 3, 3)), solids["axes"]])
    rows[len(balls) :, 1:, 3] = solids["stretch"][:, :3]
    sizes = rows[..., 3].max(axis=1)
    rows = rows[np.argsort(np.linalg.norm(rows[:, 0, :3], axis=1) / sizes)[:most]]
    return {
        "occluders": np.pad(rows, ((0, most - len(rows)), (0, 0), (0, 0))),
        "occluder_count": len(rows),
    }


def _spans(start: Floats, ways: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The shares of each way at which it enters and leaves a box. In the wrong order, it misses."""
    ways = np.where(np.abs(ways) < 1e-30, 1e-30, ways)
    ends = (low - start) / ways, (high - start) / ways
    return np.minimum(*ends).max(axis=-1).clip(0, 1), np.maximum(*ends).min(axis=-1).clip(0, 0.999)


def _hidden_by_solids(solids: NDArray[Any], eye: Floats, ends: Floats) -> Floats:
    """The share of the lines from the eye that each one blocks. What is round counts as a smaller box."""
    to_own = solids["axes"].transpose(0, 2, 1)
    half = (solids["core"] + 0.7 * solids["radius"][:, None])[:, None]
    enters, leaves = _spans((eye - solids["center"])[:, None] @ to_own, (ends - eye) @ to_own, -half, half)
    return np.asarray((enters < leaves).mean(axis=1))


def _hidden_by_field(field: FieldView, eye: Floats, ends: Floats) -> float:
    surface = field.surface
    if surface.endless:  # Only the slice that the subject is in is drawn.
        return 0.0
    to_cells, last = field.axes.T / surface.spacing, np.array(surface.inside.shape) - 1
    start, ways = (eye - field.position) @ to_cells, (ends - eye) @ to_cells
    enters, leaves = _spans(start, ways, np.zeros(3), last.astype(float))
    cells = np.rint(start + np.linspace(enters, leaves, 2 * last.max())[..., None] * ways).clip(0, last)
    return float((surface.inside[tuple(cells.astype(int).T)].any(axis=1) & (enters < leaves)).mean())
