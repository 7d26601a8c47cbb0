"""All that the shell knows of the toy, the game or a loading screen."""

from enum import Enum, auto
from typing import Protocol

import moderngl

from balloon_app.ui.canvas import Canvas
from balloon_app.ui.inputs import Input

Size = tuple[int, int]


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
