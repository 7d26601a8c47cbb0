"""Turns the player's presses, which come at any moment, into one Command for each tick."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from balloon_app.base.vectors import Ray
from balloon_app.toy.rules.command import Action, Command, SetRegion, SetTuning
from balloon_app.toy.tools import TOOLS
from balloon_app.ui.inputs import Point

SHORTEST_PRESS = 6  # ticks: even an instant click or key tap is felt for this long
_TRACING_SPEED = 24.0  # px a tick at least, along the path of a tool that traces
_CATCHING_UP = 6  # ticks in which it would have covered all that is left
_MOST_WAITING = 8  # presses; more than that arrive only during a stall


@dataclass
class _Stroke:
    tool: str
    at: Point  # where the toy last saw it
    goal: Point  # where the pointer is, or was on release
    ticks: int = 0
    released: bool = False
    trail: deque[Point] = field(default_factory=deque)  # from `at` to `goal`, for a tool that traces

    def trace(self) -> None:
        """Go on along the pointer's own path, however few frames it took."""
        left = sum(map(math.dist, (self.at, *self.trail), self.trail))
        stride = max(_TRACING_SPEED, min(left / _CATCHING_UP, 3 * _TRACING_SPEED))
        while self.trail and stride > 0:
            stride -= math.dist(self.at, self.trail[0])
            self.at = self.trail.popleft()


class CommandBuilder:
    def __init__(self) -> None:
        self.pointer: Point | None = None
        self.pumping = 0.0  # from the on-screen gauge
        self._strokes: deque[_Stroke] = deque(maxlen=_MOST_WAITING)
        self._actions: list[Action] = []
        self._held: set[int] = set()  # +1 inflates, -1 deflates
        self._owed = {1: 0, -1: 0}  # ticks that each still lasts after a short tap

    @property
    def tool(self) -> str | None:
        """The tool that is being pressed."""
        return self._strokes[-1].tool if self._strokes and not self._strokes[-1].released else None

    @property
    def waiting(self) -> bool:
        """Whether there are actions for the next tick."""
        return bool(self._actions)

    def move(self, to: Point) -> None:
        self.pointer = to
        if self.tool:
            self._strokes[-1].goal = to
            if TOOLS[self.tool].traces:
                self._strokes[-1].trail.append(to)

    def press(self, tool: str, at: Point) -> None:
        self.release()
        self._strokes.append(_Stroke(tool, at, at))

    def release(self) -> None:
        if self._strokes:
            self._strokes[-1].released = True

    def pump(self, direction: int, down: bool) -> None:
        if down:
            self._held.add(direction)
            self._owed[direction] = SHORTEST_PRESS
        else:
            self._held.discard(direction)

    def do(self, *actions: Action) -> None:
        for action in actions:
            if isinstance(action, SetTuning | SetRegion):  # Drags must not pile up during a pause.
                same = (type(action), getattr(action, "region", None))
                self._actions = [
                    old for old in self._actions if (type(old), getattr(old, "region", None)) != same
                ]
            self._actions.append(action)

    def let_go(self) -> None:
        """End all that is held."""
        self.release()
        self._held.clear()

    def forget_finished(self) -> None:
        """Drop presses that began and ended while time stood still."""
        self._owed = {1: 0, -1: 0}
        kept = [stroke for stroke in self._strokes if stroke.ticks or not stroke.released]
        self._strokes = deque(kept, _MOST_WAITING)

    def command(self, ray: Callable[[Point], Ray], ticks_left: int = 1) -> Command:
        """The next tick's input. A drag is spread evenly over the `ticks_left` in this frame."""
        actions, self._actions = tuple(self._actions), []
        pumped = sum(way for way, owed in self._owed.items() if owed or way in self._held)
        self._owed = {way: max(owed - 1, 0) for way, owed in self._owed.items()}
        inflate = float(pumped or self.pumping)

        stroke = self._strokes[0] if self._strokes else None
        if (
            stroke
            and stroke.released
            and stroke.ticks >= SHORTEST_PRESS
            and stroke.at == stroke.goal
            and not stroke.trail
        ):
            self._strokes.popleft()  # The tool lifts for a tick, even if another press waits.
            stroke = None
        if stroke is None:
            return Command(ray(self.pointer) if self.pointer else None, None, inflate, actions)
        if stroke.ticks and stroke.trail:
            stroke.trace()
        elif stroke.ticks:
            (x, y), (to_x, to_y) = stroke.at, stroke.goal
            steps = max(ticks_left, SHORTEST_PRESS - stroke.ticks if stroke.released else 1)
            stroke.at = stroke.goal if steps == 1 else (x + (to_x - x) / steps, y + (to_y - y) / steps)
        stroke.ticks += 1
        return Command(ray(stroke.at), stroke.tool, inflate, actions)
