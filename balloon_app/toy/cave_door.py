"""The way from the toy to the cave game, which the command line supplies."""

from collections.abc import Callable

from balloon_app.scene.definition import BalloonDef
from balloon_app.shell.mode import Mode
from balloon_app.shell.services import Services

# From the balloon to take along, and what makes the mode to return to, to the mode that takes it on.
CaveDoor = Callable[[Services, BalloonDef, Callable[[], Mode]], Mode]
