"""The way from the toy to the cave game, which the command line supplies."""

from collections.abc import Callable
from typing import Protocol

from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.decoration import BARE, Decoration
from balloon_app.scene.looks import Look
from balloon_app.shell.mode import Mode
from balloon_app.shell.services import Services


class CaveDoor(Protocol):
    def __call__(
        self,
        services: Services,
        *,
        look: Look,
        colour: Colour,
        skin: Skin | None,
        decoration: Decoration = BARE,
        painted: bool = True,
        back: Callable[[], Mode],
    ) -> Mode:
        """The mode that takes this balloon on. `back` makes the mode to return to."""
