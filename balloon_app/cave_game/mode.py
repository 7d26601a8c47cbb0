"""The cave game in the window: which screen shows, and how one level gives way to the next."""

import gc
import math
from collections.abc import Callable
from dataclasses import replace

import moderngl

from balloon_app.base.errors import UserError
from balloon_app.base.tick import LONGEST_FRAME, Ticker
from balloon_app.cave_game.draw.renderer import CaveRenderer, Veil, on_screen, radius_to_show
from balloon_app.cave_game.journey import GameMode, Journey, fresh_seed
from balloon_app.cave_game.prepared_level import LevelLoader, PreparedLevel, Stage
from balloon_app.cave_game.progress import FILE_NAME, Progress, read_progress, save_progress
from balloon_app.cave_game.puzzles.controls import PuzzleControls, sides_towards
from balloon_app.cave_game.puzzles.rules.puzzle import Control, Puzzle
from balloon_app.cave_game.puzzles.screens import BARS
from balloon_app.cave_game.resolution import ResolutionScaler
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.frame import CaveFrame, Phase
from balloon_app.cave_game.screens.layout import Screens
from balloon_app.cave_game.screens.status import (
    CaveAction,
    CaveStatus,
    Device,
    Fly,
    FlyFreshSeed,
    MenuAction,
    MenuSound,
    RoomAction,
    Screen,
    ShowScreen,
)
from balloon_app.cave_game.sound import CaveSound
from balloon_app.cave_game.steering import Steering, menu_act
from balloon_app.render.quality import Quality
from balloon_app.scene.definition import BalloonDef
from balloon_app.shell.mode import Activity, Mode, Size
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.shell.services import Services
from balloon_app.ui.canvas import Canvas
from balloon_app.ui.inputs import Click, Drop, Focus, Input, Intent, Move, Wheel
from balloon_app.ui.theme import MARGIN

IRIS_SECONDS = 0.5  # to close or to open
LINGER = 0.9  # s between reaching the exit and the results
AUTOPILOT_WAIT = 3.0  # s that the autopilot leaves the results up
PAUSED_DIM, REWIND_DIM = 0.68, 0.4
HUD_CLEARANCE = 90  # points that toasts keep from the edge in flight
TITLE_SHIFT = 0.45  # of the view's half width: the balloon flies beside the menu, not behind it
_REACHING = 0.2  # of the window's height: a mouse this near the balloon is shown what its buttons do
_TITLE_SCREENS = (Screen.TITLE, Screen.CAVES, Screen.ROOMS)
_ROOM_ACTS = {
    **dict.fromkeys(("pop", "undo", "rewind"), RoomAction.REWIND),
    **dict.fromkeys(("let_go", "cancel"), RoomAction.HINT),
    "reset": RoomAction.RESTART,
}


def title_journey(step: int = 1) -> Journey:
    return Journey(GameMode.CAMPAIGN, step)


class CaveMode:
    cursor = ""

    def __init__(
        self,
        services: Services,
        outfit: BalloonDef,
        stage: Stage,
        back: Callable[[], Mode],
        on_title: bool = False,
    ) -> None:
        self.services = services
        self.renderer = CaveRenderer(services.ctx, services.quality)
        self.steering = Steering(services.pad)
        self.controls = PuzzleControls()
        self.sound = CaveSound(services)
        self.screens = Screens()
        self.progress = Progress()
        self.earlier = Progress()  # as it was before this level was flown
        self.destination: Screen | None = None  # while the iris closes on the way there
        self.iris = 0.0  # 1 is wide open
        self._loader, self._back = LevelLoader(outfit), back
        self._autopilot = stage.piloted and not on_title
        self._dim = self._side = 0.0
        self._resolution = ResolutionScaler()
        self._told: set[Topic] = set()  # since the game was opened
        self._pointer = (0.0, 0.0)  # px
        self._size: Size = (1, 1)
        self._scale = 1.0  # px to a point
        self._leaving = False
        self._progress_path = services.settings.path.with_name(FILE_NAME)
        try:
            self.progress = read_progress(self._progress_path)
        except UserError as error:
            services.toasts.complain(f"{error}. It is left as it is, and new times are not saved.")
        self._begin(stage, Screen.TITLE if on_title else Screen.PLAY)
        # A full collection, over all that numba has made, would drop several frames. So it is done now,
        # in the dark, and later ones skip all that is alive. Garbage that was frozen would stay for good.
        gc.collect()
        gc.freeze()

    def _begin(self, stage: Stage, screen: Screen | None) -> None:
        self.stage, self.frame = stage, stage.game.frame()
        self._portrait = self.frame.balloon  # in its plain shape, for the ending
        self.earlier = self.progress
        if isinstance(stage, PreparedLevel):
            stage.flight.tutorial.skip(self._told)
            stage.flight.rival = None if stage.pilot else self.progress.ghosts.get(stage.name)
        self.controls.take_over()
        self._ticker = Ticker()
        self._finished = False
        self._dim, self._side = 0.0, float(screen != Screen.PLAY)
        if screen:
            self.show(screen)

    def show(self, screen: Screen) -> None:
        self.screen, self.screen_time = screen, 0.0
        self.services.popup = ""

    @property
    def puzzle(self) -> Puzzle | None:
        return self.stage.game if isinstance(self.stage.game, Puzzle) else None

    @property
    def title(self) -> str:
        if self.destination and not self.on_title:
            return "Balloon: Cave Escape (loading)"
        if self.screen in (*_TITLE_SCREENS, Screen.ENDING):
            return "Balloon: Cave Escape"
        finished = " (solved)" if self.puzzle else " (escaped)"
        state = " (paused)" if self.paused else finished if self._finished else ""
        return f"Balloon: {self.stage.journey.title}{state}"

    @property
    def paused(self) -> bool:
        return self.screen == Screen.PLAY and bool(self.services.popup)

    @property
    def _playing(self) -> bool:
        return self.screen == Screen.PLAY and not self.paused

    @property
    def _playing_room(self) -> bool:
        return self._playing and self.puzzle is not None

    @property
    def activity(self) -> Activity:
        if self.iris < 1:
            return Activity.LOADING
        dimmed = self.paused and self._dim > 0.99 * PAUSED_DIM
        return Activity.PAUSED if dimmed and not self.destination else Activity.MOVING

    @property
    def on_title(self) -> bool:
        """Whether the title's menu is up. It stays up while the level behind it changes."""
        return self.screen in _TITLE_SCREENS and self.destination in (None, Screen.TITLE)

    @property
    def loading(self) -> bool:
        return self._loader.busy

    @property
    def status(self) -> CaveStatus:
        by_mouse = self.controls.by_mouse and self.puzzle is not None
        return CaveStatus(
            screen=self.screen,
            screen_time=self.screen_time,
            popup=self.services.popup,
            paused=self.paused,
            on_title=self.on_title,
            iris=self.iris,
            departing=self.destination is not None,
            loading=self.loading,
            journey=self.stage.journey,
            level=self.stage.game.level,
            frame=self.frame,
            piloted=self.stage.piloted,
            progress=self.progress,
            earlier=self.earlier,
            name=self.stage.name,
            keymap=self.services.keymap,
            device=Device.MOUSE if by_mouse else Device.PAD if self.steering.on_pad else Device.KEYS,
            recording=bool(self.services.capture.recording),
            puzzle=self.puzzle.view() if self.puzzle else None,
            kept=self.controls.kept.keys(),
            pointed=sides_towards(self.controls.pointer) if by_mouse else (),
        )

    def _carry_out(self, actions: list[CaveAction]) -> None:
        for action in actions:
            match action:
                case Fly(journey):
                    self.play(journey)
                case FlyFreshSeed(way):
                    self.play(Journey(way, 0, fresh_seed()))
                case ShowScreen(screen):
                    self.show(screen)
                case TogglePopup(name):
                    self.services.toggle_popup(name)
                case MenuSound(name):
                    self.sound.click(name)
                case MenuAction.GO_ON:
                    self.go_on()
                case MenuAction.TITLE:
                    self.go_to_title()
                case MenuAction.ROOMS:
                    self.go_to_title(screen=Screen.ROOMS)
                case RoomAction() if self.puzzle:
                    self._in_room(self.puzzle, action)
                case MenuAction.COPY_SEED:
                    self.services.desktop.copy(command := self.stage.journey.command)
                    self.services.toasts.announce(f"Copied: {command}")
                case MenuAction.LEAVE:
                    self._leaving = True

    def _in_room(self, puzzle: Puzzle, action: RoomAction) -> None:
        """At once, with no iris."""
        if self.stage.piloted:
            self.play(self.stage.journey)
        elif action == RoomAction.REWIND:
            puzzle.rewind()
        elif action == RoomAction.GO_ON:
            puzzle.go_on()
        else:
            puzzle.restart(hint=action == RoomAction.HINT)
            self.controls.take_over()
            self._finished, self.earlier = False, self.progress
            self.show(Screen.PLAY)
        self.sound.click("menu_choose")

    # Going places

    def play(self, journey: Journey) -> None:
        self._loader.request(journey, self._autopilot)
        self.destination = Screen.PLAY

    def go_on(self) -> None:
        if following := self.stage.journey.following:
            self.play(following)
        else:
            self.destination = Screen.ENDING

    def go_to_title(self, step: int = 1, screen: Screen = Screen.TITLE) -> None:
        self._autopilot = False
        self._loader.request(title_journey(step), piloted=True)
        self.destination = screen

    def _travel(self, seconds: float) -> None:
        """Close the iris, wait for the next level, change the scene and open it again."""
        self.iris = min(max(self.iris + seconds / IRIS_SECONDS * (-1 if self.destination else 1), 0.0), 1.0)
        if not self.destination or self.iris > 0 or self.loading:
            return
        stays = self.on_title
        destination, order, self.destination = self.destination, self._loader.collect(), None
        if order is None:
            self.show(destination)
        elif error := order.level.exception():
            cause = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            self.services.toasts.complain(f"cannot make {order.journey.title}: {cause}")
            self._autopilot = False  # It would only ask again.
        else:
            self._begin(order.level.result(), None if stays else destination)

    def _finish(self) -> None:
        """The exit is reached: request the next level, and keep the time."""
        self._finished = True
        stage, journey = self.stage, self.stage.journey
        if self.screen != Screen.PLAY:
            return
        if isinstance(stage, PreparedLevel):
            self._told |= stage.flight.tutorial.told
        if journey.following and not self.destination:
            self._loader.request(journey.following, self._autopilot)
        if not stage.piloted:
            progress = self.progress = self.progress.merged(stage.achieved())
            self.services.medals = progress.medal_count
            self.services.jobs.run(lambda: save_progress(self._progress_path, progress))

    # Input

    def handle(self, event: Input) -> None:
        match event:
            case Intent():
                self.steering.act(event)
                if self._playing_room or not event.down:
                    self.controls.act(event)
                if event.down:
                    self.steering.on_pad = False
                    self._act(event.name)
            case Move(at):
                self._pointer = at
                if self._playing_room:
                    self._point()
                    self.controls.by_mouse |= abs(self.controls.pointer) < _REACHING * self._size[1]
            case Click(at, button, down):
                self._pointer = at
                self.steering.click(button, down)
                self._point()
                if self._playing_room or not down:
                    self.controls.click(button, down)
            case Wheel(notches) if self._playing_room:
                self.controls.scroll(notches)
            case Drop(path):
                self.play(Journey(GameMode.SINGLE, 0, fresh_seed(), str(path)))
            case Focus(gained=False):
                self.steering.let_go()
                if self.screen == Screen.PLAY and not (self.stage.piloted or self.services.popup):
                    self.services.popup = "menu"

    def _act(self, name: str) -> None:
        if self.destination and not self.on_title:
            return
        puzzle = self.puzzle
        if not self._playing:
            self._carry_out(self.screens.act(menu_act(name), self.status))
        elif puzzle and puzzle.control == Control.WAITING and name in ("right", "pause"):
            puzzle.go_on()
        elif puzzle and name in ("left", "right") and not self.steering.on_pad:
            self.services.toasts.tell("Nothing steers here. Push off the rock with one of your six sides.")
        elif name == "pause":
            self.services.popup = "menu"
        elif puzzle and name in _ROOM_ACTS:
            self._in_room(puzzle, _ROOM_ACTS[name])

    def _point(self) -> None:
        x, y = on_screen(self.frame, self.frame.position, self._size)
        self.steering.pointer = self.controls.pointer = complex(self._pointer[0] - x, y - self._pointer[1])

    def _read_pad(self) -> None:
        services = self.services
        pointing = services.pad_as_pointer and services.popup == "settings"
        self.controls.take_pad(services.pad, self._playing_room)
        for name in self.steering.take_pad(services.pad):
            if pointing and name != "cancel":
                continue
            if name in ("menu", "help"):
                services.request(name)
            elif name == "reset" and not self.puzzle:
                self.steering.act(Intent(name))
                self.steering.act(Intent(name, down=False))
            else:
                self._act(name)
        # The settings need a pointer, but the press that opened them must not click in them.
        services.pad_as_pointer = services.popup == "settings" and (pointing or not services.pad.held)

    # Time

    def update(self, seconds: float, size: Size) -> Mode:
        if self.iris == 1 and not self.services.throttled:
            self._resolution.note(seconds, size)
        seconds, self._size = min(seconds, LONGEST_FRAME), size
        self._read_pad()
        if self._leaving:
            self.services.popup = ""
            return self._back()
        if self.services.popup == "menu" and self.screen != Screen.PLAY:
            self.services.popup = ""
            self._act("cancel")
        self._travel(seconds)
        self.screen_time += 0.0 if self.paused else seconds
        outdoors = self.screen == Screen.ENDING
        self.sound.set_ambience(
            None if outdoors else self.stage.game.level, self.stage.scenery.theme.name, self.paused
        )
        self._point()
        if not self._playing:
            self.steering.forget_taps()
        if self.paused and self.puzzle:  # Keys will be let go meanwhile, and a pebble must not drop.
            self.controls.take_over(self.puzzle.held)
        tick = self.sound.hear if self.paused else self.sound.hear_sky if outdoors else self._tick
        for _ in range(self._ticker.advance(seconds)):
            tick()
        self.frame = self._fitted(self.frame if self.paused else self.stage.game.frame(self._ticker.blend))
        self._move_on()
        easing = 1 - math.exp(-7 * seconds)
        self._dim += easing * (self._wanted_dim() - self._dim)
        self._side += easing / 2 * ((self.screen != Screen.PLAY) - self._side)
        return self

    def _wanted_dim(self) -> float:
        if self.paused or self.screen == Screen.ROOMS:
            return PAUSED_DIM
        return REWIND_DIM if self.puzzle and self.puzzle.control == Control.REWIND else 0.0

    def _fitted(self, frame: CaveFrame) -> CaveFrame:
        """All of a puzzle room shows, between the controls, whatever the window's shape."""
        if not self.puzzle:
            return frame
        width, height = self.puzzle.room.view
        height /= max(1 - 2 * BARS * self._scale / self._size[1], 0.5)
        return replace(frame, focus_radius=radius_to_show(width / 100, height / 100, self._size))

    def _tick(self) -> None:
        stage = self.stage
        if isinstance(stage, PreparedLevel):
            events = stage.flight.tick(stage.pilot.command() if stage.pilot else self.steering.command())
        else:
            events = self.controls.play(stage.game)
        self.sound.hear_cave(events, self.frame.focus)
        if stage.game.phase == Phase.ESCAPED and not self._finished:
            self._finish()

    def _move_on(self) -> None:
        """The changes of screen that nobody has to ask for."""
        if self.destination or not self._finished or self.frame.phase_time < LINGER:
            return
        if self.screen == Screen.PLAY:
            self.show(Screen.RESULTS)
        elif self.screen == Screen.RESULTS and self._autopilot and self.screen_time > AUTOPILOT_WAIT:
            self.go_on()
        elif self.on_title:
            self.go_to_title(self.stage.journey.step % 4 + 1)

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        if self.renderer.quality != self.services.quality:
            self.renderer.release()
            self.renderer = CaveRenderer(self.services.ctx, self.services.quality)
        self.renderer.sharpness = self._resolution.sharpness if self.renderer.quality == Quality.LOW else 1.0
        veil, frame = Veil(self.iris, self._dim, self._side), self.frame
        if self.screen == Screen.ENDING and self._portrait:
            self.renderer.draw_sky(self._portrait, self.screen_time, target, size, Veil(self.iris))
            return
        if self._side > 0.001 and not self.puzzle:
            x, y, z = frame.focus
            frame = replace(
                frame,
                focus=(x - self._side * TITLE_SHIFT * frame.focus_radius * min(size[0] / size[1], 2), y, z),
            )
        self.renderer.draw(self.stage.scenery, frame, target, size, veil)

    def draw_controls(self, ui: Canvas) -> None:
        self._scale = ui.scale
        self.services.toasts.clearance = HUD_CLEARANCE if self.screen == Screen.PLAY else MARGIN
        self._carry_out(self.screens.draw(ui, self.status))

    def release(self) -> None:
        self._loader.cancel()
        gc.unfreeze()
        self.sound.leave()
        self.renderer.release()
