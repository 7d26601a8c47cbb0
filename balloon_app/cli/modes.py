"""Joins the toy and the cave game, which know nothing of each other, and runs either in the window."""

from collections.abc import Callable

from balloon_app.cave_game.entry import count_medals, enter_cave
from balloon_app.shell import loop
from balloon_app.shell.launch import Launch
from balloon_app.shell.mode import Mode
from balloon_app.shell.services import Services
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.startup import load_toy


def open_toy(services: Services) -> Mode:
    count_medals(services)
    return load_toy(services, enter_cave)


def run_window(launch: Launch, first_mode: Callable[[Services], Mode]) -> int:
    return loop.run(launch, ACTIONS, first_mode)
