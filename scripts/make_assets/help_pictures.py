"""Draws the help's and the materials' pictures, by playing the toy. Name functions to run only those."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from balloon_app.base.resources import ASSETS
from balloon_app.base.vectors import Ray, Vector, as_vector, unit
from balloon_app.mesh.shapes import plain_shape
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.scene.colours import COLOURS, METALS
from balloon_app.scene.definition import BalloonDef, Pose, TieDef
from balloon_app.scene.looks import LOOKS
from balloon_app.shell.launch import Launch
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.features.garlands.order import Order
from balloon_app.toy.features.twisting.actions import ChooseGuide, ShowMe
from balloon_app.toy.features.twisting.guide import guides
from balloon_app.toy.files import make_toy
from balloon_app.toy.panels.pictures import SIZES, path_of
from balloon_app.toy.rules.command import (
    Action,
    Command,
    SetColour,
    SetKind,
    SetRegion,
    SetSkin,
)
from balloon_app.toy.rules.room_plan import HOME
from balloon_app.toy.rules.toy import Toy


class Shot:
    """A toy, and where to look at it."""

    def __init__(self, toy: Toy | str = "balloon", focus: Vector = HOME, radius: float = 0.25) -> None:
        self.toy = Toy(toy) if isinstance(toy, str) else toy
        self.focus, self.radius, self.overlay, self.in_hand = focus, radius, Overlay(), ""

    def at(self, focus: ArrayLike, radius: float) -> "Shot":
        self.focus, self.radius = as_vector(np.asarray(focus, float)), radius
        return self

    @property
    def camera(self) -> Camera:
        camera = Camera()
        camera.follow(replace(self.toy.frame(), focus=self.focus, focus_radius=self.radius))
        return camera

    def do(self, *actions: Action, ticks: int = 1) -> "Shot":
        for tick in range(ticks):
            self.toy.tick(Command(actions=() if tick else actions, in_hand=self.in_hand))
        return self

    def drag(self, tool: str, start: ArrayLike, end: ArrayLike, ticks: int) -> "Shot":
        eye = self.camera.eye
        for point in np.linspace(np.asarray(start), np.asarray(end), ticks):
            self.toy.tick(Command(Ray(as_vector(eye), as_vector(unit(point - eye))), tool, in_hand=tool))
        return self

    def holding(self, *balloons: BalloonDef) -> "Shot":
        self.toy.room.clear()
        for balloon in balloons:
            self.toy.room.balloons.add(balloon)
        return self


def held(place: Vector, colour: str, **changes: object) -> BalloonDef:
    return replace(BalloonDef(colour=(COLOURS | METALS)[colour], held_at=Pose(place)), **changes).at(place)  # type: ignore[arg-type]


def materials() -> Iterator[tuple[str, Shot]]:
    dent = np.add(HOME, (0.1, 0.07, 0.07))
    yield "wobbly", Shot(radius=0.2).drag("poke", dent, dent, 30)
    yield "latex", Shot(radius=0.2).do(SetKind("latex"), SetColour(COLOURS["green"]), ticks=60)
    yield "foil", Shot(radius=0.2).do(SetKind("foil"), SetColour(METALS["gold"]), ticks=90)
    water = Shot().do(SetKind("water"), SetColour(COLOURS["blue"]), ticks=240)
    yield "water", water.at(water.toy.room.balloons[0].center, 0.155)


def one_balloon() -> Iterator[tuple[str, Shot]]:
    side = np.add(HOME, (0.11, 0.06, 0.07))
    yield "poke", Shot().drag("poke", side, side, 30)
    yield (
        "pinch",
        Shot().at(np.add(HOME, (0.1, 0.02, 0)), 0.25).drag("pinch", side, side + (0.2, 0.06, 0), 16),
    )
    sizes = ((-0.36, 0.45), (-0.13, 0.85), (0.25, 1.3))
    yield (
        "size",
        Shot(radius=0.33)
        .holding(*(held((x, 0.36, 0), "red", inflation=size) for x, size in sizes))
        .do(ticks=40),
    )
    yield (
        "bumps",
        Shot(radius=0.3).do(*(SetRegion(side, side % 2, 1 - side % 2) for side in range(6)), ticks=70),
    )
    yield "pop", Shot(radius=0.3).drag("pin", side, side, 8)
    kinds = (("latex", "green", "latex"), ("foil", "gold", "foil"), ("water", "blue", "latex"))
    row = (
        held((0.34 * place - 0.33, 0.36, 0), colour, kind=kind, look=LOOKS[look])
        for place, (kind, colour, look) in enumerate(kinds)
    )
    yield "material", Shot(radius=0.34).holding(*row).do(ticks=90)
    lab = Shot("lab").do(SetKind("wobbly"), ticks=40).drag("poke", side, side, 30)
    lab.overlay = Overlay(springs=True, pressure=True)
    yield "sliders", lab
    yield "experiment", Shot("two-balloons", (0, 0.22, 0), 0.29).do(ticks=60)
    yield "readings", Shot("vacuum-jar", (0, 0.26, 0), 0.33).do(ticks=300)


def strings() -> Iterator[tuple[str, Shot]]:
    pair = held((-0.3, 0.5, 0), "orange"), held((0.3, 0.5, 0), "teal", ties=(TieDef((0.3, 0.0, 0.0), 0.36),))
    yield (
        "string",
        Shot(focus=(0, 0.36, 0), radius=0.42)
        .holding(*pair)
        .do(ticks=20)
        .drag("string", (-0.3, 0.5, 0), (0.3, 0.5, 0), 40),
    )
    bunch = (
        BalloonDef(colour=COLOURS[colour], helium=True, ties=(TieDef((x, 0.0, 0.0), length),)).at(
            (x, length + 0.18, 0)
        )
        for x, length, colour in ((-0.45, 0.14, "pink"), (0.0, 0.3, "yellow"), (0.45, 0.46, "blue"))
    )
    yield (
        "length",
        Shot(focus=(0, 0.4, 0), radius=0.5)
        .holding(*bunch)
        .do(ticks=60)
        .drag("string", (0.7, 0, 0), (0.7, 0, 0), 1),
    )


def rooms() -> Iterator[tuple[str, Shot]]:
    room = Shot("playroom").do(ticks=100)
    yield "furniture", room.at((-0.35, 0.28, 0), 0.48)
    room.toy.rules.basket.tie(room.toy.room.balloons[2])  # type: ignore[attr-defined]
    yield (
        "bear",
        room.do(ticks=420).at(room.toy.room.balloons.ties.place_of_end("basket") + (0, 0.25, 0), 0.62),
    )
    room = Shot("playroom", (-0.05, 0.2, 0.2), 0.34).do(ticks=150)
    for way in (1, -1, 1, -1):
        red = room.toy.room.balloons[4].center
        room.drag("pinch", red, (0.2 * way - 0.05, 0.08, 0.15), 25).do()
    yield "rug", room.do(ticks=20).at(room.toy.room.balloons[4].center + (0, 0.03, 0), 0.3)
    room.toy.room.balloons[3].jump_to((0.94, 1.05, 0.08))
    yield "hoop", room.do(ticks=6).at((1.05, 0.75, 0), 0.6)
    drop = Shot("drop", (0, 0.45, 0.4), 0.6).do(ticks=420)
    yield "wade", drop.drag("poke", (-0.6, 0.25, 0.5), (0.1, 0.3, 0.5), 40)
    yield "fan", drop.do(ticks=20).at((0, 0.55, 0.3), 0.7).drag("fan", (0, 0.25, 0.3), (0, 0.25, 0.3), 60)
    row = (
        held((0.33 * at - 0.5, 0.4, 0), colour)
        for at, colour in enumerate(("violet", "yellow", "teal", "red"))
    )
    yield (
        "sweep",
        Shot(focus=(0, 0.4, 0), radius=0.45)
        .holding(*row)
        .do()
        .drag("pin", (-0.6, 0.42, 0), (-0.02, 0.42, 0), 12),
    )
    yield "bat", Shot("keepy-uppy", (0, 0.85, 0), 0.36).drag("poke", (0.04, 0.76, 0.1), (0.04, 0.76, 0.1), 3)
    rally = Shot("keepy-uppy", (0, 1.2, 0), 0.75)
    rally.toy.rules.score = 9
    yield "more", rally.drag("poke", (0.04, 0.8, 0.1), (0.04, 0.8, 0.1), 3).do(ticks=45)


def twisting() -> Iterator[tuple[str, Shot]]:
    shot = Shot("twist").do(ShowMe())
    rules = shot.toy.rules

    def until(step: int | None, then: int) -> Shot:
        """Show me plays up to that step of the guide, or to the end. The camera takes the work in."""
        while (move := rules.upcoming()) and move.number != step:  # type: ignore[attr-defined]
            shot.do()
        view = shot.do(ticks=then).toy.room.view
        assert view
        return shot.at(view[0], 0.8 * view[1])

    yield "pump", until(0, 110)
    yield "twist", until(3, 14).at(shot.toy.room.balloons[1].center, 0.2)
    yield "lock", until(4, 22).at(shot.toy.room.balloons[1].center + (0.04, 0.02, 0), 0.2)
    yield "guide", until(8, 14)
    yield "dog", until(None, 180)
    shot.do(ChooseGuide(guides()["giraffe"]), ShowMe())
    yield "figures", until(None, 180).at((-0.2, 0.3, -0.2), 0.45)


def making() -> Iterator[tuple[str, Shot]]:
    def whole(shot: Shot, margin: float = 1.0) -> Shot:
        lows, highs = shot.do(ticks=90).toy.room.balloons.boxes()
        low, high = lows.min(axis=0), highs.max(axis=0)
        return shot.at((low + high) / 2, margin * max((high - low)[:2] * (0.38, 0.62)))

    yield "words", whole(Shot(make_toy(Launch(text="YAY"))))
    card = whole(Shot(make_toy(Launch(text="HIP HIP\nHOORAY"))), 1.1)
    card.toy.room.debris.celebrate(np.subtract(card.focus, (0, 0.3, 0)))
    yield "card", card.do(ticks=30)
    yield "picture", whole(Shot(make_toy(Launch(picture=next((ASSETS / "stickers").glob("rainbow.*"))))))
    yield "draw", whole(Shot().do(SetSkin(plain_shape("heart")), SetKind("foil"), SetColour(COLOURS["pink"])))
    shot = Shot().do(ToggleFace(), SetColour(COLOURS["yellow"]), ticks=30)
    for x in (-0.09, 0.09):
        shot.drag("sticker", np.add(HOME, (x, 0.085, 0.08)), np.add(HOME, (x, 0.085, 0.08)), 4).do()
    yield "decorate", shot.do(ticks=30)
    yield "garland", whole(Shot(make_toy(Launch(decor=Order("garland", 2.2)))).do(ticks=90), 0.95)


def main() -> None:
    renderer = Renderer(headless_context())
    for shots in (materials, one_balloon, strings, rooms, twisting, making):
        folder = "materials" if shots is materials else "help"
        for name, shot in shots() if shots.__name__ in sys.argv[1:] or not sys.argv[1:] else ():
            width, height = SIZES[folder]
            picture = renderer.capture(shot.toy.frame(), shot.camera, (2 * width, 2 * height), shot.overlay)
            (path := path_of(folder, name)).parent.mkdir(exist_ok=True)
            picture.resize((width, height), Image.Resampling.LANCZOS).save(path, quality=85)


if __name__ == "__main__":
    main()
