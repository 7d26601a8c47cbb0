"""Draws balloons and their scraps, in any surroundings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import norm
from balloon_app.draw.ink import INK_DEFINES, InkSheet, InkSheets, decoration_uniforms
from balloon_app.draw.kernels import HOME
from balloon_app.draw.knot import funnelled, knot_surface
from balloon_app.draw.surface import SLACK, Batch, DrawnMesh, Span, Spans, Surface
from balloon_app.draw.topology import Topology, topology_of
from balloon_app.draw.torn import torn_surfaces
from balloon_app.draw.twists import tube_ends
from balloon_app.draw.wrinkles import wrinkled
from balloon_app.render.gpu import Owner, Uniforms, refill, set_uniforms
from balloon_app.render.quality import Budget
from balloon_app.render.view import View, linear
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonArrays, BalloonView, ScrapView
from balloon_app.scene.looks import Look

NEIGHBOURS = 6  # that shade each balloon
TOUCHES = 4  # that ripple at once
SORT_ABOVE = 80.0  # px of radius, from which a bump is worth seeing through a round latex balloon
CREASING = 0.03  # radii by which flat faces stray from the creases of an empty skin
SLOSHING = (0.3, 2.5, 11.0)  # the slope of the water after a full touch; 1/s that it fades at; rad/s
SPARE_TOPOLOGIES = 8  # kept after their last use


class Variant(NamedTuple):
    """Each has a program of its own, so that a bare balloon pays nothing for ink or a face."""

    look: Look
    filled: bool
    inked: bool
    faced: bool
    creased: bool


@dataclass(frozen=True)
class DrawnSkin:
    """A balloon or its scraps, ready to draw and to cast a shadow."""

    surface: Surface
    center: NDArray[np.float64]
    radius: float  # m, of the ball that shades or lights what is near it; 0 for scraps that do not glow
    look: Look
    colour: NDArray[np.float64]  # linear
    spans: Spans
    uniforms: dict[str, Any]
    balloon: BalloonView | None = None
    ink: InkSheet | None = None

    @property
    def variant(self) -> Variant:
        has = self.uniforms.__contains__
        return Variant(self.look, has("slosh"), self.ink is not None, has("to_face"), has("twist_points"))

    def balls(self) -> list[list[float]]:
        """Centres and radii that stand in for it in contact shadows and halos."""
        if self.balloon and not self.surface.topology.round:
            return list(self.surface.balls().tolist())
        return [[*self.center, self.radius]] if self.radius else []


class BalloonPainter(Owner):
    """`surroundings` names the shader file that defines the functions which balloon/skin.frag lists.

    All meshes share one pair of buffers, so balloons come and go without making any GL object.
    """

    def __init__(self, ctx: moderngl.Context, surroundings: str) -> None:
        super().__init__(ctx)
        self._surroundings = surroundings
        self._batch = Batch()
        self._vertices, self._triangles = self.stream(), self.stream()
        self._arrays: dict[Variant, moderngl.VertexArray] = {}
        self._sheets = self.own(InkSheets(ctx))
        self._topologies: dict[int, tuple[object, Topology]] = {}

    def upload(
        self,
        balloons: BalloonArrays,
        scraps: Sequence[ScrapView],
        view: View,
        budget: Budget,
        live: bool = True,
    ) -> list[DrawnSkin]:
        """Send a frame's meshes to GL, farthest first. A `live` frame has no time to smooth a crowd."""
        self._batch.clear()
        self._sheets.begin_frame()
        bodies = [self._scrap(scrap, view) for scrap in scraps if len(scrap.faces)]
        if live and budget.frame_faces < budget.smoothed_faces * len(balloons):
            budget = replace(budget, smoothed_faces=budget.frame_faces // len(balloons))
        for balloon, near in zip(balloons, _neighbours(balloons, view), strict=True):
            bodies.append(self._balloon(balloon, near, view, budget))
        while len(self._topologies) > len(bodies) + SPARE_TOPOLOGIES:
            del self._topologies[next(iter(self._topologies))]
        refill(self._vertices, self._batch.vertices)
        refill(self._triangles, self._batch.triangles)
        return sorted(  # Water comes last, since everything shows through it.
            bodies,
            key=lambda body: (body.look.transmission < 1) * -norm(body.center - view.eye),
        )

    def draw(self, bodies: Sequence[DrawnSkin], uniforms: Uniforms) -> None:
        """Draw over what the framebuffer holds. Depth testing and premultiplied blending must be on."""
        for variant in {body.variant for body in bodies}:
            set_uniforms(self._array(variant).program, uniforms)
        for body in bodies:
            array = self._array(body.variant)
            if body.ink:
                body.ink.use()
            set_uniforms(array.program, body.uniforms)
            _render(array, body.spans.body)
            _render(array, body.spans.feather)

    def _balloon(self, balloon: BalloonView, near: NDArray[Any], view: View, budget: Budget) -> DrawnSkin:
        topology = self._topology(balloon.skin.faces, partial(topology_of, balloon.skin))
        paint, colour = _paint(balloon.colour, balloon.skin.colours if balloon.painted else None)
        points = funnelled(balloon, topology.home) if balloon.funnel else balloon.positions
        surface = Surface(topology, points, paint)
        surface.measure_skin(balloon.radius)
        drawn: DrawnMesh = surface
        center = np.array(balloon.center)
        pixels = balloon.radius / (view.pixel_angle * max(norm(center - view.eye), 1e-3))
        if splits := budget.splits(len(topology.faces)):
            corners = (surface.bulge(balloon.radius) / balloon.radius + CREASING * balloon.slack) * pixels
            for split in range(splits):
                drawn = drawn.subdivided() if corners / 4**split > budget.facet_pixels else drawn
        if balloon.slack:
            surface = drawn = wrinkled(drawn, balloon)
        if balloon.ends:
            trims, creases = tube_ends(balloon, surface)
        else:  # Sewn sheets have a flat valve, and no knot.
            trim = drawn.hem() if len(topology.rim) else knot_surface(balloon, surface, pixels, view.time)
            trims, creases = [trim] if trim else [], {}
        see_through = balloon.look.see_through and (pixels > SORT_ABOVE or not topology.round)
        spans = self._batch.add([*trims, drawn], view, sort=see_through)
        touches = np.zeros((2, TOUCHES, 4))
        for slot, touch in enumerate(balloon.touches[-TOUCHES:]):
            touches[0, slot] = (*topology.home[touch.vertex], touch.age)
            touches[1, slot, 0] = touch.strength
        reach = balloon.radius if topology.round else topology.rest_reach * balloon.inflation
        uniforms = {
            "ball": (*balloon.center, reach),
            "rotation": balloon.rotation.T,
            "neighbours": near,
            "touches": touches[0],
            "touch_strengths": touches[1, :, 0],
            "warning": balloon.warning,
            "torn": 0.0,
            "sewn": float(len(topology.rim) > 0),
            "limp": balloon.slack,
            "seed": balloon.key * 0.618 % 1,
        }
        if balloon.liquid:
            (slope, fading, rate), ages = SLOSHING, touches[0, :, 3]
            uniforms["slosh"] = slope * float(
                touches[1, :, 0] @ (np.exp(-fading * ages) * np.sin(rate * ages))
            )
        ink = self._sheets.sheet_of(balloon)
        uniforms |= decoration_uniforms(balloon, ink) | creases
        return DrawnSkin(surface, center, balloon.radius, balloon.look, colour, spans, uniforms, balloon, ink)

    def _scrap(self, scrap: ScrapView, view: View) -> DrawnSkin:
        paint, colour = _paint(scrap.colour, scrap.colours)
        topology = self._topology(scrap.faces, partial(Topology, scrap.positions, scrap.faces))
        surface = Surface(topology, scrap.positions, paint)
        stretch = np.sqrt(surface.areas.sum() / (4 * np.pi)) / BALLOON_RADIUS
        center = scrap.positions.mean(axis=0, dtype=np.float64)
        uniforms = {
            "ball": (*center, 0.1),
            "rotation": np.eye(3),
            "neighbours": np.zeros((NEIGHBOURS, 4)),
            "touch_strengths": np.zeros(TOUCHES),
            "warning": 0.0,
            "torn": 1.0,
            "sewn": 0.0,
            "limp": 0.0,
            "seed": 0.0,
        }
        ink = None
        if scrap.whole and scrap.rest is not None:
            surface.vertices[:, HOME : HOME + 3] = home_skin(scrap.whole.skin).of(scrap.rest)
            ink = self._sheets.sheet_of(scrap.whole)
            uniforms |= decoration_uniforms(scrap.whole, ink)
        spans = self._batch.add(torn_surfaces(scrap, surface, view), view, two_sided=True)
        flash = 1.5 * BALLOON_RADIUS * max(float(stretch) - SLACK, 0.0) if scrap.look.glows else 0.0
        return DrawnSkin(surface, center, flash, scrap.look, colour, spans, uniforms, ink=ink)

    def _topology(self, faces: NDArray[Any], make: Callable[[], Topology]) -> Topology:
        """Found by the identity of `faces`, which is held so that its id cannot be reused."""
        entry = self._topologies.pop(id(faces), None) or (faces, make())
        self._topologies[id(faces)] = entry
        return entry[1]

    def _array(self, variant: Variant) -> moderngl.VertexArray:
        if variant not in self._arrays:
            program = self.program(
                "balloon/skin.vert",
                "balloon/skin.frag",
                LOOK=f"looks/{variant.look}.glsl",
                SURROUNDINGS=self._surroundings,
                NEIGHBOURS=NEIGHBOURS,
                TOUCHES=TOUCHES,
                FILLED=int(variant.filled),
                INKED=int(variant.inked),
                FACED=int(variant.faced),
                CREASED=int(variant.creased),
                **INK_DEFINES,
            )
            self._arrays[variant] = self.vertex_array(
                program, self._vertices, "4f 4f 4f 3f 3f", ("a", "b", "c", "d", "paint"), self._triangles
            )
        return self._arrays[variant]


def warm_up_painter() -> Surface:
    """Compile or load the painter's kernels by preparing a tiny surface, which is returned. Needs no GL."""
    corners = np.vstack([np.zeros(3), np.eye(3)])
    surface = Surface(Topology(corners, [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]), corners)
    surface.measure_skin(1.0)
    Batch().add(
        [surface.subdivided()], View(np.eye(4), np.ones(3), np.eye(3), (1.0, 1.0), (1, 1), 0.0, np.eye(3)[1])
    )
    return surface


def _paint(colour: Colour, colours: NDArray[Any] | None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Linear colour for the vertices, and its average, which tints shadows and glow."""
    paint = _plain_paint(*colour) if colours is None else linear(colours)
    return paint, paint if colours is None else paint.mean(axis=0)


@lru_cache(maxsize=64)
def _plain_paint(*colour: float) -> NDArray[np.float64]:
    return linear(colour)


def _render(array: moderngl.VertexArray, span: Span) -> None:
    if span[1]:
        array.render(moderngl.TRIANGLES, first=3 * span[0], vertices=3 * span[1])


def _neighbours(balloons: BalloonArrays, view: View) -> NDArray[np.float64]:
    """For each balloon, the centres and radii of those that shade it most, padded with zeros."""
    near = np.zeros((len(balloons), NEIGHBOURS, 4))
    if len(balloons) > 1:
        balls = np.column_stack([balloons.centers, balloons.radii])
        offsets = balls[None, :, :3] - balls[:, None, :3]
        gaps = np.linalg.norm(offsets, axis=2) - 0.3 * offsets @ view.light_direction - balls[None, :, 3]
        np.fill_diagonal(gaps, np.inf)
        count = min(NEIGHBOURS, len(balloons) - 1)
        near[:, :count] = balls[np.argsort(gaps, axis=1)[:, :count]]
    return near
