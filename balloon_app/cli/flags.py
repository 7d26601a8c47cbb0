"""The flags that several commands share, and the Launch that they make."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

from balloon_app.balloon.looks import LOOKS
from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.making.formats.names import name_problem
from balloon_app.mesh import MODEL_SUFFIXES
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import Launch
from balloon_app.toy.rules.scenes import SCENES

SIDES = (16, 8192)  # px
SUBDIVISIONS = (3, 6)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"must be like 1280x720, with sides from {SIDES[0]} to {SIDES[1]}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def number(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {low} to {high}, not {text!r}")

    return parse


def add_shared_arguments(parser: argparse.ArgumentParser, window: bool) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="MODEL", help=f"to inflate: {' '.join(MODEL_SUFFIXES)}")
    add("--up", type=str.lower, choices=("y", "z"), default="y", help="the model's upward axis (default y)")
    add("--look", type=str.lower, choices=list(LOOKS), metavar="NAME", help=", ".join(LOOKS))
    add("--size", type=_size, metavar="WxH", help="in pixels, such as 1280x720")
    add("--quality", type=str.lower, choices=[level.value for level in Quality], help="of the drawing")
    add("--mute", action="store_true", help="without sound")
    if window:
        add("--output", type=Path, dest="folder", metavar="DIR", help="for new files (default ./output)")


def add_toy_arguments(parser: argparse.ArgumentParser, window: bool = True) -> None:
    add_shared_arguments(parser, window)
    add = parser.add_argument
    add("--scene", type=str.lower, choices=list(SCENES), metavar="NAME", help=", ".join(SCENES))
    add("--subdivisions", type=number(int, *SUBDIVISIONS), metavar="N", help="3 to 6 (default 4)")


def launch_from(args: argparse.Namespace) -> Launch:
    """Refuses now whatever can be refused without a wait."""
    from balloon_app.shell.outputs import require_writable
    from balloon_app.toy.files import SCENE_SUFFIX, read_scene

    names = ("scene", "look", "subdivisions", "size", "quality", "mute", "up")
    given = {name: value for name in names if (value := getattr(args, name, None))}
    if file := args.file and user_path(args.file):
        if file.suffix.lower() == SCENE_SUFFIX and hasattr(args, "scene"):
            if clash := given.keys() & {"scene", "look", "subdivisions"}:
                raise UserError(f"--{min(clash)} cannot go with a saved scene, which holds its own")
            read_scene(file)
            given["saved"] = file
        elif problem := name_problem(file.name):
            raise UserError(f"cannot inflate {file}: {problem}")
        elif not os.path.isfile(file):
            problem = "it is not a file" if os.path.exists(file) else "there is no such file"
            raise UserError(f"cannot inflate {file}: {problem}")
        else:
            given["model"] = file
    if folder := getattr(args, "folder", None):
        given["output"] = user_path(folder)
        require_writable(given["output"])
    return Launch(**given)
