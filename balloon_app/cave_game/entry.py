"""The two ways into the cave, each through the loading screen."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import moderngl

from balloon_app.balloon.colours import COLOURS, Colour
from balloon_app.balloon.look import Look
from balloon_app.balloon.looks import DEFAULT_LOOK, look_named
from balloon_app.cave_game.screens import style
from balloon_app.shell.launch import Report
from balloon_app.shell.loading import PATIENCE, Loaded, Loading
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.models import Tell, load_model
from balloon_app.shell.services import Services
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect

if TYPE_CHECKING:
    from balloon_app.cave_game.journey import Journey
    from balloon_app.cave_game.prepared_level import Outfit, PreparedLevel
    from balloon_app.mesh.skin import Skin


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


def enter_cave(
    services: Services, *, look: Look, colour: Colour, skin: "Skin | None", back: Callable[[], Mode]
) -> Mode:
    """From the toy, with its balloon. `back` makes the mode to return to."""
    return _loading(services, look, colour, lambda report, tell: skin, back, None, autopilot=False)


def start_cave(
    services: Services, first: "Journey | None", autopilot: bool, back: Callable[[], Mode]
) -> Mode:
    """From the command line. With no `first` level, it opens on the title."""
    launch = services.launch
    return _loading(
        services,
        look_named(launch.look) if launch.look else DEFAULT_LOOK,
        COLOURS["red"],
        lambda report, tell: load_model(launch, report, tell),
        back,
        first,
        autopilot,
    )


def _loading(
    services: Services,
    look: Look,
    colour: Colour,
    find_skin: "Callable[[Report, Tell], Skin | None]",
    back: Callable[[], Mode],
    first: "Journey | None",
    autopilot: bool,
) -> Mode:
    for sound in services.speakers.tracks():
        sound.hear(())  # The toy's lasting sounds end here.
    notes: list[str] = []

    def work(report: Report) -> "tuple[Outfit, PreparedLevel]":
        """Compiles everything here, as the compiler holds the GIL and would freeze the game."""
        from balloon_app.balloon.draw.painter import warm_up_painter
        from balloon_app.cave_game.mode import title_journey
        from balloon_app.cave_game.prepared_level import Outfit, prepare
        from balloon_app.physics.world import compile_kernels

        compile_kernels(lambda done: report(0.1 + 0.4 * done))
        warm_up_painter()
        outfit = Outfit(look, colour, find_skin(lambda done: report(0.55 + 0.1 * done), notes.append))
        report(0.65)
        stage = prepare(first or title_journey(), outfit, autopilot or first is None)
        report(0.9)
        services.speakers.load()
        return outfit, stage

    def finish(loaded: "tuple[Outfit, PreparedLevel]") -> Mode:
        from balloon_app.cave_game.mode import CaveMode

        for note in notes:
            services.toasts.complain(note)
        return CaveMode(services, *loaded, back, on_title=first is None)

    return _DarkLoading(work, finish)
