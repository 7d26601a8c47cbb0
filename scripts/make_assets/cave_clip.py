"""Film the autopilot for the README's clip, and for the pictures of the trials, the flood and the rooms.

python scripts/make_assets/cave_clip.py [--folder FOLDER]
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.cave_game.draw.renderer import CaveRenderer, on_screen
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.mode import CaveMode
from balloon_app.cave_game.prepared_level import prepare, prepare_stage
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.definition import BalloonDef
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell

LAST_CAVE = Journey(GameMode.CAMPAIGN, len(CAMPAIGN) - 1)
DRAWN, SIZE = (1152, 648), (640, 360)  # px
RATE = 16  # frames a second
BEFORE, AFTER = 2.0, 6.0  # s each side of the geyser's blast
LARGEST = 1_450_000  # bytes
# For each cave of the campaign: its trial's event, and the seconds before that at which it shows best.
MOMENTS = (
    (CaveEventKind.SQUEEZED, 0.45),
    (CaveEventKind.GEYSER_BLAST, 0.1),
    (CaveEventKind.GATE_OPEN, 0.15),
    (CaveEventKind.SHOVE, 0.0),
    (CaveEventKind.BRAMBLE_WITHER, 0.4),
    (CaveEventKind.WEB_TEAR, 0.05),
)
# The same for the flood, counted from when it breaks.
FLOOD_MOMENTS = (
    (CaveEventKind.BRAMBLE_WITHER, -0.9),
    (CaveEventKind.GEYSER_BLAST, 0.25),
    (CaveEventKind.SQUEEZED, 0.2),
    (CaveEventKind.WEB_TEAR, 0.9),
)
ROOM_MOMENTS = (1.95, 7.05, 5.3, 2.2, 3.65, 5.9, 4.2, 0.95, 3.4, 3.9, 9.3, 5.9)  # s into each solution
ROOM_DRAWN, ROOM_TILE = (1152, 576), (512, 256)  # px
CROP, TILE = (720, 450), (400, 250)  # px


def time_of(journey: Journey, kind: CaveEventKind) -> float:
    """When this first happens, in seconds. Flights repeat exactly, so a rehearsal tells."""
    stage = prepare(journey, BalloonDef(), piloted=True)
    assert stage.pilot
    for tick in range(300 * TICKS_PER_SECOND):
        if any(event.name == kind for event in stage.flight.tick(stage.pilot.command())):
            return tick / TICKS_PER_SECOND
    raise SystemExit(f"the autopilot met no {kind} in {journey.chapter.title}")


def film(ctx: moderngl.Context, journey: Journey, start: float, controls: bool) -> Iterator[Image.Image]:
    """Without the `controls`, each picture is cropped round the balloon."""
    target = ctx.simple_framebuffer(DRAWN)
    with tempfile.TemporaryDirectory() as folder:
        services = Services(ctx, NoDesktop(), Settings(Path(folder)), Launch(quality="high"))
        game: CaveMode = CaveMode(
            services, BalloonDef(), prepare(journey, BalloonDef(), piloted=True), lambda: game
        )
        with closing(Shell(services, game)) as shell:
            while game.frame.time < start - 1 / RATE:
                game.update(1 / RATE, DRAWN)
            while True:
                shell.frame([], 1 / RATE, target, DRAWN)
                if not controls:
                    game.draw(target, DRAWN)
                picture = picture_of(target)
                middle = on_screen(game.frame, game.frame.position, DRAWN)
                x, y = np.clip(middle - np.divide(CROP, 2), 0, np.subtract(DRAWN, CROP)).tolist()
                box = None if controls else (x, y, x + CROP[0], y + CROP[1])
                yield picture.resize(SIZE if controls else TILE, Image.Resampling.LANCZOS, box)


def picture_of(target: moderngl.Framebuffer) -> Image.Image:
    return Image.frombytes("RGB", target.size, target.read(), "raw", "RGB", 0, -1)


def save_sheet(sheet: Image.Image, output: Path) -> None:
    with atomic_write(output) as scratch:
        sheet.save(scratch, "WEBP", quality=80, method=6)
    print(f"Saved {output}")


def save_trials(ctx: moderngl.Context, output: Path) -> None:
    sheet = Image.new("RGB", (3 * TILE[0], 2 * TILE[1]))
    for step, (kind, lead) in enumerate(MOMENTS):
        journey = Journey(GameMode.CAMPAIGN, step)
        (picture,) = islice(film(ctx, journey, time_of(journey, kind) - lead, controls=False), 1)
        sheet.paste(picture, (step % 3 * TILE[0], step // 3 * TILE[1]))
    save_sheet(sheet, output)


def save_flood(ctx: moderngl.Context, output: Path) -> None:
    stage = prepare(LAST_CAVE, BalloonDef(), piloted=True)
    assert stage.pilot
    frames, times = {}, dict[str, int]()
    for tick in range(300 * TICKS_PER_SECOND):
        events = stage.flight.tick(stage.pilot.command())
        if (frame := stage.flight.frame()).water:
            frames[tick], times = frame, {event.name: tick for event in events} | times
        if frame.phase == Phase.ESCAPED:
            break
    renderer, target = CaveRenderer(ctx, Quality.HIGH), ctx.simple_framebuffer(DRAWN)
    sheet = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]))
    for step, (kind, lead) in enumerate(FLOOD_MOMENTS):
        frame = frames[times[kind] - round(lead * TICKS_PER_SECOND)]
        renderer.draw(stage.scenery, replace(frame, focus_radius=1.0), target, DRAWN)
        picture = picture_of(target).resize(SIZE, Image.Resampling.LANCZOS)
        sheet.paste(picture, (step % 2 * SIZE[0], step // 2 * SIZE[1]))
    save_sheet(sheet, output)


def save_rooms(ctx: moderngl.Context, output: Path) -> None:
    renderer, target = CaveRenderer(ctx, Quality.HIGH), ctx.simple_framebuffer(ROOM_DRAWN)
    sheet = Image.new("RGB", (3 * ROOM_TILE[0], 4 * ROOM_TILE[1]))
    for step, seconds in enumerate(ROOM_MOMENTS):
        stage = prepare_stage(Journey(GameMode.PUZZLE, step), BalloonDef(), piloted=True)
        for _ in range(round(seconds * TICKS_PER_SECOND)):
            stage.game.tick()
        frame = stage.game.frame()
        renderer.draw(
            stage.scenery, replace(frame, focus_radius=1.14 * frame.focus_radius), target, ROOM_DRAWN
        )
        picture = picture_of(target).resize(ROOM_TILE, Image.Resampling.LANCZOS)
        sheet.paste(picture, (step % 3 * ROOM_TILE[0], step // 3 * ROOM_TILE[1]))
    save_sheet(sheet, output)


def save_clip(ctx: moderngl.Context, output: Path) -> None:
    start = time_of(LAST_CAVE, CaveEventKind.GEYSER_BLAST) - BEFORE
    first, *rest = islice(film(ctx, LAST_CAVE, start, controls=True), round(RATE * (BEFORE + AFTER)))
    with atomic_write(output) as scratch:
        # Every frame is a key frame: the encoder would leave blocks behind in the haze.
        for quality in range(38, 0, -8):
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


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the docs' pictures of the cave game.")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parents[2] / "docs/images")
    folder, ctx = parser.parse_args().folder, headless_context()
    save_trials(ctx, folder / "cave-trials.webp")
    save_flood(ctx, folder / "cave-flood.webp")
    save_rooms(ctx, folder / "puzzle-rooms.webp")
    save_clip(ctx, folder / "cave.webp")


if __name__ == "__main__":
    main()
