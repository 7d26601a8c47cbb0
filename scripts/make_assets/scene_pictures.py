"""Draws the gallery's pictures into assets/scenes/. Name scenes to draw only those."""

import sys
from dataclasses import replace

from PIL import Image

from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.panels.pictures import SIZES, path_of
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scenes import SCENES

# s of play before the picture, and the focus and radius to take it with, where the usual would not do.
SHOTS = {
    "balloon": (0.5, ((0, 0.35, 0), 0.25)),
    "playroom": (2.0, ((0.05, 0.6, 0), 0.93)),
    "party": (0.5, ((0, 1.1, 0), 0.95)),
    "drop": (3.6, ((0, 1.0, 0), 1.05)),
    "keepy-uppy": (1.3, ((0, 0.85, 0), 0.5)),
    "demo": (4.5, ((0, 0.36, 0), 0.3)),
    "twist": (17.0, ((0, 0.19, 0), 0.24)),
    "lab": (0.5, ((0, 0.35, 0), 0.25)),
    "rubber-curve": (9.0, ((0, 0.27, 0), 0.31)),
    "two-balloons": (1.0, ((0, 0.22, 0), 0.29)),
    "vacuum-jar": (7.0, ((0, 0.26, 0), 0.33)),
    "hot-and-cold": (6.0, ((0, 0.23, 0), 0.3)),
    "lifting": (6.0, ((0, 0.55, 0), 0.63)),
    "morning-after": (18.0, ((0, 0.43, 0), 0.48)),
}


def main() -> None:
    renderer, camera = Renderer(headless_context()), Camera()
    width, height = SIZES["scenes"]
    for name in sys.argv[1:] or SCENES:
        toy, (seconds, view) = Toy(name), SHOTS.get(name, (2.0, None))
        if toy.scene.showpiece:
            toy.scene.showpiece.apply(toy.rules)
        for _ in range(round(60 * seconds)):
            toy.tick(Command())
        frame = toy.frame()
        camera.follow(replace(frame, focus=view[0], focus_radius=view[1]) if view else frame)
        picture = renderer.capture(frame, camera, (2 * width, 2 * height))
        picture.resize((width, height), Image.Resampling.LANCZOS).save(path_of("scenes", name), quality=88)


if __name__ == "__main__":
    main()
