"""Playing the toy from a test."""

import numpy as np

from balloon_app.base.vectors import Ray
from balloon_app.toy.rules.command import Command

EYE = np.array([0.0, 0.47, 1.1])


def ray_to(point, eye=EYE):
    direction = np.asarray(point) - eye
    return Ray(tuple(eye), tuple(direction / np.linalg.norm(direction)))


def run(toy, ticks, command=None):
    return [event for _ in range(ticks) for event in toy.tick(command or Command())]


def do(toy, *actions):
    return toy.tick(Command(actions=actions))


def press(toy, tool: str, point, ticks=1):
    return run(toy, ticks, Command(ray_to(point), tool))


def names(events):
    return [str(event.name) for event in events]


def only(toy):
    (view,) = toy.frame().balloons
    return view


def radii(view):
    return np.linalg.norm(view.positions - view.center, axis=1) / view.radius
