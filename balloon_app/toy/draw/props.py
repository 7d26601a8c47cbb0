"""Draws a scene's props and cloth, and tells the shade what they hide."""

from collections.abc import Sequence
from functools import cache

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from balloon_app.base.vectors import axes_round
from balloon_app.draw.shadows import COVER, TILE
from balloon_app.render.gpu import Owner, Uniforms, refill, set_uniforms
from balloon_app.render.view import View
from balloon_app.toy.draw import prop_models, room
from balloon_app.toy.draw.shade import Silhouette
from balloon_app.toy.draw.shapes import Model
from balloon_app.toy.rules.frame import ClothView, PropView, Scenery

SOLID, LYING, GLASS = 0, 1, 2  # finishes in shaders/room/prop.frag
_FINISHES = {"rug": LYING, "base": LYING, "jar": GLASS}
_LAYOUT = ("3f 3f 4f", ("position", "normal", "paint"))
_LIGHT_AXES = axes_round(room.SUN)[:2]


@cache
def _model(name: str) -> Model:
    return prop_models.MODELS[name]()


@cache
def _silhouette(name: str) -> Silhouette:
    """As the sun sees it when it stands upright at the origin."""
    model, fine = _model(name), 4 * TILE
    flat = model.vertices[:, :3] @ _LIGHT_AXES.T
    middle, reach = (flat.min(axis=0) + flat.max(axis=0)) / 2, 0.56 * float(np.ptp(flat, axis=0).max())
    picture = Image.new("L", (fine, fine))
    pen = ImageDraw.Draw(picture)
    for corners in ((flat - middle) * (fine / 2 / reach) + fine / 2)[model.faces].reshape(-1, 6).tolist():
        pen.polygon(corners, 255)
    return Silhouette(middle, reach, np.asarray(picture.filter(ImageFilter.GaussianBlur(2)).reduce(4)))


def silhouettes(props: Sequence[PropView]) -> list[Silhouette]:
    return [
        (upright := _silhouette(prop.model))._replace(middle=upright.middle + _LIGHT_AXES @ prop.position)
        for prop in props
        if prop.model in prop_models.FOOTPRINTS
    ]


@cache
def _footprint(name: str) -> NDArray[np.float32]:
    balls = prop_models.FOOTPRINTS.get(name, ())
    rows = np.zeros((len(balls), 12), np.float32)
    rows[:, :4], rows[:, COVER] = np.reshape(balls, (-1, 4)), 1
    return rows


def footprints(props: Sequence[PropView]) -> NDArray[np.float32]:
    """Balls that darken the floor as the props do, in the columns of `stand_in_balls`."""
    placed = [np.zeros((0, 12), np.float32)]
    for prop in props:
        if prop.model in prop_models.FOOTPRINTS:
            placed.append(_footprint(prop.model).copy())
            placed[-1][:, :3] += prop.position
    return np.concatenate(placed)


class PropPainter(Owner):
    """Depth testing and premultiplied blending must be on."""

    def __init__(self, ctx: moderngl.Context, place: str) -> None:
        """`place` is the folder of shaders that light them: "room" or "hall"."""
        super().__init__(ctx)
        self._program = self.program(
            "room/prop.vert",
            "room/prop.frag",
            SURROUNDINGS=f"{place}/light.glsl",
            LYING_LIGHT=f"{place}/lying.glsl",
        )
        self._arrays: dict[str, moderngl.VertexArray] = {}
        self._cloth = self.stream()

    def draw(self, scenery: Scenery, view: View, uniforms: Uniforms, glass: bool = False) -> None:
        """Glass goes on after the balloons, and the rest before."""
        if not (scenery.props or scenery.cloth):
            return
        set_uniforms(self._program, {**uniforms, "screen_size": view.size})
        for prop in scenery.props:
            finish = _FINISHES.get(prop.model, SOLID)
            if (finish == GLASS) == glass:
                if prop.model not in self._arrays:
                    model = _model(prop.model)
                    vertices = self.own(self.ctx.buffer(model.vertices.astype(np.float32)))
                    self._make_array(prop.model, vertices, model)
                self._render(prop, finish)
        if scenery.cloth and not glass:
            self._draw_cloth(scenery.cloth, view)

    def _draw_cloth(self, cloth: ClothView, view: View) -> None:
        """What hangs on a wall that is seen through shrinks to nothing."""
        x, _, z = view.eye > room.LOW
        cloth = ClothView(cloth.flags * z, cloth.curtains * x)
        model = prop_models.cloth(cloth)
        refill(self._cloth, model.vertices.astype(np.float32))
        if "cloth" not in self._arrays:
            self._make_array("cloth", self._cloth, model)
        self._render(PropView("cloth", np.zeros(3)), SOLID)

    def _make_array(self, name: str, vertices: moderngl.Buffer, model: Model) -> None:
        faces = self.own(self.ctx.buffer(model.faces.astype(np.int32)))
        self._arrays[name] = self.vertex_array(self._program, vertices, *_LAYOUT, faces)

    def _render(self, prop: PropView, finish: int) -> None:
        pose = {"place": prop.position, "turn": prop.rotation.T, "tint": prop.tint, "finish": finish}
        set_uniforms(self._program, pose)
        self._arrays[prop.model].render()
