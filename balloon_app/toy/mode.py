"""The toy in the window: input becomes commands, ticks become frames and sound."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import moderngl

from balloon_app.balloon.colours import COLOURS
from balloon_app.balloon.looks import DEFAULT_LOOK, LOOKS
from balloon_app.base.errors import UserError
from balloon_app.base.tick import LONGEST_FRAME, Ticker
from balloon_app.base.vectors import Ray
from balloon_app.render.camera import Camera
from balloon_app.shell import outputs
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.services import Services
from balloon_app.shell.sound import listener_at
from balloon_app.toy.command_builder import Hands
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.model_loader import Inflating
from balloon_app.toy.panels.layout import ToyControls
from balloon_app.toy.rules.command import (
    Puff,
    SetColour,
    SetHelium,
    SetLook,
    SetSkin,
    SetTuning,
    SimpleAction,
    ToggleRegion,
    Tool,
)
from balloon_app.toy.rules.saving import to_data
from balloon_app.toy.rules.toy import Toy
from balloon_app.ui.canvas import Canvas
from balloon_app.ui.inputs import Button, Click, Drop, Focus, Input, Intent, Move, Point, Turn, Wheel

Item = TypeVar("Item")

TURN_PER_HEIGHT = 2.6  # radians for a drag as long as the window is high
KEY_TURN_SPEED = 0.6  # window heights of drag a second
SLOW_MOTION = 0.2
_DEEDS = {
    "plain": SimpleAction.PLAIN,
    "add_balloon": SimpleAction.ADD_BALLOON,
    "pop": SimpleAction.POP,
    "let_go": SimpleAction.LET_GO,
    "tie": SimpleAction.TOGGLE_STRING,
}


def _after(current: Item, items: Sequence[Item]) -> Item:
    return items[(items.index(current) + 1) % len(items)] if current in items else items[0]


class ToyMode:
    def __init__(self, services: Services, toy: Toy, renderer: Renderer | None = None) -> None:
        self.services = services
        self.renderer = renderer or Renderer(services.ctx, services.quality)
        self.camera = Camera()
        self.overlay = Overlay()
        self.tool = Tool.POKE
        self.slow = self.lab_open = False
        self.simulation_seconds = self.drawing_seconds = 0.0  # spent on the last frame
        self.tried = services.tried
        self.controls = ToyControls(self)
        self.inflating: Inflating | None = None
        self.after_first_frame: Callable[[], None] | None = None
        self._successor: Mode = self
        self._frames = 0
        self._turning: Counter[str] = Counter()  # which of "left" and "right" are held
        self._size = (1, 1)
        self._button: Button | None = None  # the one that is down
        self._turning_from: Point | None = None
        self._after_ticks: deque[Callable[[], None]] = deque()
        services.pad_as_pointer = True
        self._start(toy)

    def _start(self, toy: Toy) -> None:
        self.toy, self.status, self.frame = toy, toy.status(), toy.frame()
        self.hands = Hands()
        self.paused = False
        if self.status.score is not None:  # A game must not begin with the pin in hand.
            self.tool = Tool.POKE
        self.lab_open |= self.status.scene == "lab"
        self._ticker = Ticker()
        self._steps = 0
        self.camera.reset()
        self.camera.follow(self.frame)

    def start_scene(self, name: str) -> None:
        form = self.toy.supply.form
        self.lab_open &= self.status.scene != "lab"
        self.services.in_background(lambda: Toy(name, None, form.subdivisions, form.model), self._start)

    def open(self, path: Path) -> None:
        """Open a saved scene, or inflate a model."""

        def opened(toy: Toy) -> None:
            self._start(toy)
            self.services.toasts.announce(f"Opened {path}")

        if path.suffix.lower() == outputs.SCENE_SUFFIX:
            self.services.in_background(lambda: outputs.open_scene(path), opened)
            return
        if self.inflating:
            self.inflating.cancel()
        self.inflating = Inflating(self.services.launch, path)

    def _take_model(self) -> None:
        if self.inflating and self.inflating.skin.done():
            inflated, self.inflating = self.inflating, None
            try:
                self.hands.do(SetSkin(inflated.skin.result()))
                self.paused = False
                self.services.toasts.announce(f"Inflated {inflated.path.name}")
            except UserError as error:
                self.services.toasts.complain(error)

    def enter_cave(self) -> None:
        from balloon_app.cave_game.entry import enter_cave

        self.services.toggle_popup("")
        services, toy, balloon = self.services, self.toy, self.status.balloon
        self._successor = enter_cave(
            services,
            look=balloon.look if balloon else DEFAULT_LOOK,
            colour=balloon.colour if balloon else COLOURS["red"],
            skin=toy.supply.form.model,
            back=lambda: ToyMode(services, toy),
        )

    @property
    def title(self) -> str:
        return "Balloon (paused)" if self.paused else "Balloon"

    @property
    def cursor(self) -> str:
        pointer = self.hands.pointer
        if self.hands.tool or self.tool in (Tool.FAN, Tool.STRING, Tool.PIN):
            return self.hands.tool or self.tool
        return self.tool if pointer and not self._turning_from and self.toy.hit(self.ray(pointer)) else ""

    def ray(self, at: Point) -> Ray:
        width, height = self._size
        return self.camera.ray(at[0] / width, at[1] / height, width / height)

    # Input

    def handle(self, event: Input) -> None:
        match event:
            case Move(at):
                self.hands.move(at)
                if start := self._turning_from:
                    self._turn((at[0] - start[0]) / self._size[1], (at[1] - start[1]) / self._size[1])
                    self._turning_from = at
            case Turn(by):
                self._turn(*by)
            case Click(down=True):
                self._press(event)
            case Click() if event.button == self._button:
                self._button = self._turning_from = None
                self.hands.release()
            case Wheel(notches, ctrl=True):
                self.camera.zoom(notches)
            case Wheel(notches) if notches:
                self.hands.do(Puff(notches))
            case Intent("inflate" | "deflate"):
                self.hands.pump(1 if event.name == "inflate" else -1, event.down)
            case Intent("left" | "right"):
                self._turning[event.name] = event.down
            case Intent(down=True):
                self._act(event)
            case Drop(path):
                self.open(path)
            case Focus(gained=False):
                self._button = self._turning_from = None
                self.hands.let_go()
                self._turning.clear()

    def _turn(self, dx: float, dy: float) -> None:
        self.camera.orbit(TURN_PER_HEIGHT * dx, TURN_PER_HEIGHT * dy)

    def _press(self, click: Click) -> None:
        tool = Tool.PINCH if click.button == Button.RIGHT else self.tool
        aimed = tool in (Tool.FAN, Tool.STRING) or self.toy.hit(self.ray(click.at))
        self._button, self._turning_from = click.button, None
        self.hands.release()
        if aimed and click.button != Button.MIDDLE:
            self.hands.press(tool, click.at)
            self.tried.add(tool)
        else:
            self._turning_from = click.at

    def _act(self, act: Intent) -> None:
        balloon = self.status.balloon
        match act.name:
            case name if name in REGION_ACTIONS:
                self.hands.do(ToggleRegion(REGION_ACTIONS.index(name), spike=act.shift))
            case name if name in _DEEDS:
                self.hands.do(_DEEDS[name])
            case name if name in tuple(Tool):
                self.tool = Tool(name)
            case "next_tool":
                self.tool = _after(self.tool, list(Tool)[:: -1 if act.shift else 1])
            case "look" if balloon:
                self.choose(look=_after(balloon.look, list(LOOKS.values())))
            case "colour" if balloon:
                self.choose(colour=_after(balloon.colour, list(COLOURS.values())))
            case "helium" if balloon:
                self.choose(helium=not balloon.helium)
                self.services.toasts.tell("Filled with air" if balloon.helium else "Filled with helium")
            case "reset":
                self.hands.do(SimpleAction.RESET)
                self.camera.reset()
                self.paused = False
            case "pause":
                self.paused = not self.paused
            case "slow":
                self.slow = not self.slow
            case "step":
                self.paused, self._steps = True, self._steps + 1
            case "lab":
                self.lab_open = not self.lab_open
            case "export":
                self._after_ticks.append(self.export)
            case "save":
                self._after_ticks.append(self._save)
            case "open":
                self.services.toggle_popup("open")

    def choose(self, **choices: object) -> None:
        """Set the balloon's look, colour, helium or tuning. The status shows it before the next tick."""
        if self.status.balloon:
            balloon = replace(self.status.balloon, **choices)  # type: ignore[arg-type]
            self.status = replace(self.status, balloon=balloon)
            setters = {"look": SetLook, "colour": SetColour, "helium": SetHelium, "tuning": SetTuning}
            self.hands.do(*(setters[name](value) for name, value in choices.items()))
            if choices.keys() & {"look", "colour"}:
                self._steps = 1  # so that it shows during a pause too

    def export(self, suffix: str = ".obj") -> None:
        try:
            balloon = outputs.selected_balloon(self.toy)
        except UserError as error:
            self.services.toasts.tell(str(error), problem=True)
        else:
            self.services.write("balloon", suffix, lambda path: outputs.write_skin(path, balloon))

    def _save(self) -> None:
        data = to_data(self.toy)
        self.services.write("scene", outputs.SCENE_SUFFIX, lambda path: outputs.write_scene(path, data))

    # Time

    def update(self, seconds: float, size: Size) -> Mode:
        started = time.perf_counter()
        self._size = size
        self._frames += 1
        if self._frames == 2 and self.after_first_frame:
            self.after_first_frame()
        self._take_model()
        if way := self._turning["right"] - self._turning["left"]:
            self._turn(KEY_TURN_SPEED * way * min(seconds, LONGEST_FRAME), 0)
        if not self.paused:
            ticks = self._ticker.advance(min(seconds, LONGEST_FRAME) * (SLOW_MOTION if self.slow else 1))
        elif not (ticks := self._steps):
            self.hands.forget_finished()
        self._steps = 0
        for sound in self.services.soundtracks():
            sound.set_scene(self.status.scene)
            if sound.paused != self.paused:
                sound.paused = self.paused
        listener = listener_at(self.camera)
        for left in range(ticks, 0, -1):
            self.services.hear(self.toy.tick(self.hands.command(self.ray, left)), listener)
        if ticks:
            self.status = self.toy.status()
        self.frame = self.toy.frame(1.0 if self.paused else self._ticker.blend)
        self.camera.follow(self.frame)
        self.simulation_seconds = time.perf_counter() - started
        while self._after_ticks:
            self._after_ticks.popleft()()
        return self._successor

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        started = time.perf_counter()
        self.renderer.quality = self.services.quality
        self.renderer.draw(
            self.frame, self.camera, target, size, self.overlay if self.lab_open else Overlay()
        )
        if self.lab_open:  # Wait for GL, so that the lab's timings include its work.
            self.services.ctx.finish()
        self.drawing_seconds = time.perf_counter() - started

    def draw_controls(self, ui: Canvas) -> None:
        self.controls.draw(ui)

    def release(self) -> None:
        if self.inflating:
            self.inflating.cancel()
        self.renderer.release()
