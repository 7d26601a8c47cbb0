"""Film Show me as it makes the dog, for the README."""

from pathlib import Path

from PIL import Image

from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.twisting.actions import ShowMe
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.toy import Toy

OUTPUT = Path(__file__).parents[2] / "docs/images/twist.webp"
DRAWN, SIZE = (800, 450), (560, 315)  # px
RATE, HASTE = 15, 1.5  # frames a second, and how much faster than life
MAKING, TURNING = 14.3, 1.7  # s of play
TURN = 0.25  # rad by which the camera goes round the dog
LAST_FRAME = 1200  # ms


def main() -> None:
    toy, camera, renderer, pictures = Toy("twist"), Camera(), Renderer(headless_context()), []
    toy.tick(Command(actions=(ShowMe(),)))
    for frame in range(round((MAKING + TURNING) * RATE / HASTE)):
        for _ in range(round(HASTE * TICKS_PER_SECOND / RATE)):
            toy.tick(Command())
        if frame * HASTE / RATE > MAKING:
            camera.orbit(TURN * HASTE / (RATE * TURNING), 0)
            camera.zoom(1.5 * HASTE / (RATE * TURNING))
        camera.follow(shown := toy.frame())
        pictures.append(renderer.capture(shown, camera, DRAWN).resize(SIZE, Image.Resampling.LANCZOS))
    first, *rest = pictures
    durations = [1000 // RATE] * len(rest) + [LAST_FRAME]
    with atomic_write(OUTPUT) as scratch:
        first.save(scratch, "WEBP", save_all=True, append_images=rest, duration=durations, quality=60, kmax=1)
    print(f"Saved {OUTPUT}: {OUTPUT.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
