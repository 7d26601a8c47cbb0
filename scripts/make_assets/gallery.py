"""Play the toy and photograph it for the README: python scripts/make_assets/gallery.py [FOLDER]"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from balloon_app.balloon.colours import COLOURS
from balloon_app.balloon.look import Look
from balloon_app.balloon.looks import LOOKS
from balloon_app.base.files import atomic_write
from balloon_app.mesh.shapes import load_shape
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.rules.command import (
    Action,
    Command,
    SetColour,
    SetSkin,
    SimpleAction,
    ToggleRegion,
)
from balloon_app.toy.rules.toy import Toy

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "images"
TILE, WIDE = (800, 600), (1600, 900)


class Sitting:
    """A toy being posed for one picture."""

    def __init__(
        self, scene: str = "balloon", look: Look | None = None, colour: str = "", zoom: float = 2
    ) -> None:
        self.toy, self.camera, self.overlay, self.size = Toy(scene, look), Camera(), Overlay(), TILE
        self.camera.zoom(zoom)
        if colour:
            self.play(1, SetColour(COLOURS[colour]))

    def play(
        self, ticks: int, *actions: Action, tool: str | None = None, at: tuple[float, float] = (0.5, 0.5)
    ) -> "Sitting":
        """Do the actions, then hold the tool at a place on the screen for this many ticks."""
        for tick in range(ticks):
            pointer = self.camera.ray(*at, self.size[0] / self.size[1])
            self.toy.tick(Command(pointer, tool, actions=() if tick else actions))
            self.camera.follow(self.toy.frame())
        return self


def sittings() -> Iterator[tuple[str, Sitting]]:
    yield "classic", Sitting().play(30).play(40, tool="poke", at=(0.56, 0.52))
    yield "latex", Sitting(look=LOOKS["latex"], colour="pink").play(150)
    yield (
        "orb",
        Sitting(look=LOOKS["orb"], colour="violet").play(120).play(6, tool="poke", at=(0.6, 0.4)).play(12),
    )
    yield "foil", Sitting(look=LOOKS["foil"], colour="yellow").play(150)

    regions = [ToggleRegion(region, spike=region % 2 == 1) for region in range(6)]
    yield "regions", Sitting(colour="blue").play(180, *regions)
    yield "pop", Sitting(zoom=1).play(30).play(4, SimpleAction.POP)

    yield "dog", Sitting(look=LOOKS["foil"], zoom=3).play(180, SetSkin(load_shape("dog")))

    lab = Sitting("lab", zoom=3).play(180, ToggleRegion(0), ToggleRegion(2, spike=True))
    lab.overlay = Overlay(springs=True, pressure=True)
    yield "lab", lab

    party = Sitting("party", zoom=0)
    party.size = WIDE
    yield "party", party.play(420)

    night = Sitting("party", LOOKS["orb"], zoom=-0.5).play(420)
    night.camera.orbit(-0.45, 0.02)
    yield "night", night


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER, help="default: docs/images")
    folder = parser.parse_args().folder
    ctx = headless_context()
    for name, sitting in sittings():
        renderer = Renderer(ctx, Quality.HIGH)  # A new one, so that no dusk carries over.
        picture = renderer.capture(sitting.toy.frame(), sitting.camera, sitting.size, sitting.overlay)
        renderer.release()
        path = folder / f"{name}.jpg"
        with atomic_write(path) as scratch:
            picture.save(scratch, quality=88, subsampling=0, optimize=True)
        print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
