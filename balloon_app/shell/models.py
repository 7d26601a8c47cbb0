"""The model that a launch names, as a skin."""

from balloon_app.balloon.broadside import broadside
from balloon_app.mesh.skin import Skin
from balloon_app.shell.launch import Launch, Report

MODEL_SIZE = 0.34  # m along its longest side


def load_model(launch: Launch, report: Report = lambda done: None) -> Skin | None:
    if launch.model is None:
        return None
    vertices = 10 * 4**launch.subdivisions + 2  # as many as the ball would have
    return broadside(Skin.load(launch.model, vertices, MODEL_SIZE, up=launch.up, progress=report))
