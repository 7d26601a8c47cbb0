"""The two ways into the cave, each through the loading screen."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import moderngl

from balloon_app.base.errors import UserError
from balloon_app.cave_game.progress import FILE_NAME, read_progress
from balloon_app.cave_game.screens import style
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form
from balloon_app.scene.looks import DEFAULT_LOOK, look_named
from balloon_app.shell.launch import Report
from balloon_app.shell.loading import PATIENCE, Loaded, Loading
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.models import Tell, load_model
from balloon_app.shell.services import Services
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect

if TYPE_CHECKING:
    from balloon_app.cave_game.journey import Journey
    from balloon_app.cave_game.prepared_level import Stage


class _DarkLoading(Loading[Loaded]):
    """Looks like the shut iris, so that the first level opens out of it."""

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        target.use()
        target.clear(*style.NIGHT, 1.0, viewport=(0, 0, *size))

    def draw_controls(self, ui: Canvas) -> None:
        x, y = ui.window.center
        style.loading_sign(ui, (x, y), 44, theme.ACCENT)
        bar = Rect.around((x, y + 84), 180, 6)
        style.pill(ui, bar, style.FAINT)
        style.pill(ui, bar._replace(w=bar.h + (bar.w - bar.h) * ui.ease("loaded", self._creep)), style.GOLD)
        if time.monotonic() - self._started > PATIENCE:
            ui.text("Digging the caves. The next start will be quick.", (x, y + 114), style.DIM, align=0.5)


def count_medals(services: Services) -> None:
    """For the toy's stickers. The game itself reports a file that cannot be read."""
    with suppress(UserError):
        services.medals = read_progress(services.settings.path.with_name(FILE_NAME)).medal_count


def enter_cave(services: Services, outfit: BalloonDef, back: Callable[[], Mode]) -> Mode:
    """From the toy, with its balloon. `back` makes the mode to return to."""
    return _loading(services, lambda report, tell: outfit, back, None, autopilot=False)


def start_cave(
    services: Services, first: "Journey | None", autopilot: bool, back: Callable[[], Mode]
) -> Mode:
    """From the command line. With no `first` level, it opens on the title."""
    launch = services.launch
    look = look_named(launch.look) if launch.look else DEFAULT_LOOK
    return _loading(
        services,
        lambda report, tell: BalloonDef(look=look, form=Form(model=load_model(launch, report, tell))),
        back,
        first,
        autopilot,
    )


def _loading(
    services: Services,
    dress: Callable[[Report, Tell], BalloonDef],
    back: Callable[[], Mode],
    first: "Journey | None",
    autopilot: bool,
) -> Mode:
    for sound in services.speakers.tracks():
        sound.hear(())  # The toy's lasting sounds end here.
    notes: list[str] = []

    def work(report: Report) -> "tuple[BalloonDef, Stage]":
        """Compiles everything here, as the compiler holds the GIL and would freeze the game."""
        from balloon_app.cave_game.mode import title_journey
        from balloon_app.cave_game.prepared_level import prepare_stage
        from balloon_app.draw.warm_up import warm_up_painter
        from balloon_app.physics.world import compile_kernels

        compile_kernels(lambda done: report(0.1 + 0.4 * done))
        warm_up_painter()
        outfit = dress(lambda done: report(0.55 + 0.1 * done), notes.append)
        report(0.65)
        stage = prepare_stage(first or title_journey(), outfit, autopilot or first is None)
        report(0.9)
        services.speakers.load()
        return outfit, stage

    def finish(loaded: "tuple[BalloonDef, Stage]") -> Mode:
        from balloon_app.cave_game.mode import CaveMode

        for note in notes:
            services.toasts.complain(note)
        return CaveMode(services, *loaded, back, on_title=first is None)

    return _DarkLoading(work, finish)
