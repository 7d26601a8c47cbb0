"""All that the shell knows of the toy, the game or a loading screen, and how often it draws one."""

import math
from enum import Enum, auto
from typing import Protocol

import moderngl

from balloon_app.ui.canvas import Canvas
from balloon_app.ui.inputs import Input

Size = tuple[int, int]

SHORTEST_FRAME = 1 / 250  # s; holds the pace where the driver ignores vertical sync
UNFOCUSED_FRAME = 1 / 20  # s
STILL_FRAME = 1 / 6  # s; under LONGEST_FRAME, so that no time is dropped
AFTER_INPUT = 0.4  # s at the full rate, in which the controls settle


class Activity(Enum):
    LOADING = auto()  # its frames say nothing about the cost of drawing
    MOVING = auto()
    STILL = auto()  # time runs, but nothing can be seen to move
    PAUSED = auto()  # nothing changes without input


class Mode(Protocol):
    """Something that fills the window: the loading screen, the toy, a game."""

    @property
    def title(self) -> str: ...

    @property
    def cursor(self) -> str:
        """The icon to point with, or "" for the arrow."""

    @property
    def activity(self) -> Activity:
        """Decides how often it is drawn."""

    def handle(self, event: Input) -> None:
        """Take an event that the controls did not. Keys arrive as Intents."""

    def update(self, seconds: float, size: Size) -> "Mode":
        """Move on by this much real time, and return the mode to show: this one or its successor."""

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        """Draw the scene. Screenshots and clips hold this and no controls."""

    def draw_controls(self, ui: Canvas) -> None: ...

    def release(self) -> None: ...


def frame_interval(activity: Activity, focused: bool, since_input: float, needs: float) -> float:
    """Seconds from one frame to the next, unless input comes first. The shell itself `needs` no more."""
    if since_input < AFTER_INPUT:
        wanted = 0.0
    elif activity == Activity.PAUSED:
        wanted = math.inf
    elif activity == Activity.STILL:
        wanted = STILL_FRAME
    else:
        wanted = 0.0 if focused else UNFOCUSED_FRAME
    return max(min(wanted, needs), SHORTEST_FRAME)
