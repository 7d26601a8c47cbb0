"""The last pop again, as high-speed film: thousands of times slower, over and over, from any side."""

import math
from dataclasses import replace

from balloon_app.base.tick import LONGEST_FRAME
from balloon_app.render.camera import Camera
from balloon_app.shell.mode import Size
from balloon_app.shell.services import Services
from balloon_app.toy.features.slow_motion.footage import Footage
from balloon_app.toy.rules.debris import Pop
from balloon_app.toy.view_control import ViewControl
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Click, Input, Intent, Wheel

SIDELONG = 0.5  # rad by which the view starts to one side of the hole...
DRIFT = 0.07  # rad/s ...and drifts until the player turns it
PITCH = 0.1  # rad more than in play
BAR = 58.0  # points of black, above and below
_AGAIN = "M4.5 8 C8 0.5 21 2.5 21 12 C21 23 5 24 3.4 13.5 M4 3 L4.3 8.2 L9.4 7.8 M10 9 L15.6 12 L10 15 Z F"
_FILM = theme.packed((0.03, 0.025, 0.04))


class Replay:
    def __init__(self, pop: Pop, seen_by: Camera) -> None:
        self.camera, self.paused, self.over = Camera(), False, False
        self.share = 0.0  # of the showing
        self._film, self._cracks = Footage(pop), pop.skin.cut.crack_count
        self._view, self._drifting = ViewControl(self.camera), True
        self.still = self._film.still(0.0)
        x, _, z = self._film.hole - self._film.middle
        self._way = math.copysign(1.0, float(seen_by.axes[0] @ (x, 0, z)))
        self.camera.follow(self.still)
        self.camera.orbit(self._way * SIDELONG - math.atan2(x, z), PITCH)

    def handle(self, event: Input) -> None:
        self._view.handle(replace(event, ctrl=True) if isinstance(event, Wheel) else event)
        match event:
            case Click(at, _, down):
                self._view.dragged_from, self._drifting = at if down else None, False
            case Intent("pause", down=True):
                self.paused = not self.paused
            case Intent("left" | "right"):
                self._drifting = False
            case Intent(down=True):
                self.over = True

    def update(self, seconds: float, size: Size) -> None:
        seconds = min(seconds, LONGEST_FRAME)
        self._view.update(seconds, size)
        if not self.paused:
            self.share = (self.share + seconds / self._film.seconds) % 1
            self.camera.orbit(
                self._way * DRIFT * seconds * self._drifting * math.cos(math.pi * self.share), 0
            )
        self.still = self._film.still(self.share * self._film.seconds)
        self.camera.follow(self.still)

    def draw_controls(self, ui: Canvas, services: Services) -> None:
        self.over |= bool(services.popup)  # Escape, too, goes back.
        if services.popup == "menu":
            services.toggle_popup("")
        window = ui.window
        bar = BAR * ui.ease("replay", 1, start=0)
        top, bottom = Rect(0, 0, window.w, bar), Rect(0, window.h - bar, window.w, bar)
        ui.rect(top, _FILM)
        ui.text(f"{1000 * self.still.seconds:.2f} ms", (24, top.center[1]), theme.WHITE, 28, display=True)
        facts = f"{self._cracks} cracks"
        if self.still.seconds:
            passing = self._film.real_seconds(self.share * self._film.seconds + 0.1) - self.still.seconds
            facts += f", {float(f'{0.1 / passing:.2g}'):,.0f} times slower"
        ui.text(f"{facts}. Drag to look around", (window.w - 24, top.center[1]), theme.LINE, 17, 1)

        with ui.panel("replay", bottom, None):
            ui.rect(bottom, _FILM)
            self._transport(ui, Rect(24, bottom.center[1] - 17, window.w - 48, 34))

    def _transport(self, ui: Canvas, row: Rect) -> None:
        pause, back = row._replace(w=84), row._replace(x=row.right - 84, w=84)
        if widgets.button(ui, "Play" if self.paused else "Pause", pause, name="replay pause"):
            self.paused = not self.paused
        self.over |= widgets.button(ui, "Back", back, name="replay back")
        track = Rect(pause.right + 22, row.y, back.x - pause.right - 44, row.h)
        if ui.press("replay time", track).held:
            self.share, self.paused = min(max((ui.pointer[0] - track.x) / track.w, 0.0), 0.999), True
        line = Rect(track.x, track.center[1] - 2, track.w, 4)
        ui.rect(line, theme.MUTED, 2)
        ui.rect(line._replace(w=line.w * self.share), theme.SUN, 2)
        ui.disc((line.x + line.w * self.share, line.center[1]), 8, theme.WHITE)


def offer_replay(ui: Canvas, box: Rect, key: str, new: bool) -> bool:
    """A button that is lit while it is `new`. Returns whether it is clicked."""
    box = box._replace(x=box.x + 30 * (1 - ui.ease("offer replay", 1, start=0)))
    with ui.panel("replay offer", box):
        tip = "See that pop in slow motion"
        return widgets.icon_button(ui, "replay", box.inset(3), _AGAIN, tip, key, new, "Replay").clicked
