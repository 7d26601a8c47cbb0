"""The model that a launch names, as a skin."""

import sys
from collections.abc import Callable

from balloon_app.mesh.skin import Skin
from balloon_app.scene.broadside import broadside
from balloon_app.shell.launch import Launch, Report

MODEL_SIZE = 0.34  # m along its longest side

Tell = Callable[[str], object]  # is given what the user should know, such as colour that was left out


def tell_terminal(note: str) -> None:
    print(f"balloon: {note}", file=sys.stderr)


def load_model(launch: Launch, report: Report = lambda done: None, tell: Tell = tell_terminal) -> Skin | None:
    if launch.model is None:
        return None
    from balloon_app.making import loading  # Late, because most starts have no model.

    vertices = 10 * 4**launch.subdivisions + 2  # as many as the ball would have
    arrays, notes = loading.load_model(launch.model, vertices, MODEL_SIZE, launch.up, report)
    for note in notes:
        tell(note)
    return broadside(Skin(*arrays))
