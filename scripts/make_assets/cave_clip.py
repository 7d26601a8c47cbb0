"""Film the autopilot on its way past a checkpoint, for the README.

python scripts/make_assets/cave_clip.py [--output FILE]
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image

from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.cave_game.journey import Journey, Way
from balloon_app.cave_game.mode import CaveMode
from balloon_app.cave_game.prepared_level import prepare
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.outfit import Outfit
from balloon_app.render.context import headless_context
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell

JOURNEY = Journey(Way.CAMPAIGN, 1)
DRAWN, SIZE = (1152, 648), (640, 360)  # px
RATE = 20  # frames a second
BEFORE, AFTER = 3.0, 3.0  # s each side of the checkpoint
LARGEST = 1_450_000  # bytes


def first_checkpoint() -> float:
    """When it lights, in seconds. Flights repeat exactly, so a rehearsal tells."""
    stage = prepare(JOURNEY, Outfit(), piloted=True)
    assert stage.pilot
    for tick in range(300 * TICKS_PER_SECOND):
        if any(event.name == CaveEventKind.CHECKPOINT for event in stage.flight.tick(stage.pilot.command())):
            return tick / TICKS_PER_SECOND
    raise SystemExit("the autopilot reached no checkpoint")


def film(start: float, folder: Path) -> list[Image.Image]:
    ctx = headless_context()
    target = ctx.simple_framebuffer(DRAWN)
    services = Services(ctx, NoDesktop(), Settings(folder), Launch(quality="high"))
    game: CaveMode = CaveMode(services, Outfit(), prepare(JOURNEY, Outfit(), piloted=True), lambda: game)
    shell = Shell(services, game)
    while game.frame.time < start:
        game.update(1 / RATE, DRAWN)
    pictures = []
    for _ in range(round(RATE * (BEFORE + AFTER))):
        shell.frame([], 1 / RATE, target, DRAWN)
        picture = Image.frombytes("RGB", DRAWN, target.read(), "raw", "RGB", 0, -1)
        pictures.append(picture.resize(SIZE, Image.Resampling.LANCZOS))
    shell.close()
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the README's clip of the cave game.")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[2] / "docs/images/cave.webp")
    output = parser.parse_args().output
    with tempfile.TemporaryDirectory() as folder:
        first, *rest = film(first_checkpoint() - BEFORE, Path(folder))
    with atomic_write(output) as scratch:
        # Every frame is a key frame: the encoder would leave blocks behind in the haze.
        for quality in range(70, 0, -8):
            first.save(
                scratch,
                "WEBP",
                save_all=True,
                append_images=rest,
                duration=1000 // RATE,
                quality=quality,
                method=5,
                kmax=1,
            )
            if scratch.stat().st_size <= LARGEST:
                break
    print(f"Saved {output}: {output.stat().st_size / 1e6:.2f} MB at quality {quality}")


if __name__ == "__main__":
    main()
