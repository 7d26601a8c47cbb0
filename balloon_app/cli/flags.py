"""The flags that several commands share, and the Launch that they make."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.base.resources import IS_APP
from balloon_app.making.formats.names import name_problem
from balloon_app.mesh import MODEL_SUFFIXES, PICTURE_SUFFIXES
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS, METALS, Colour
from balloon_app.scene.looks import LOOKS
from balloon_app.shell.launch import Launch
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.text_entry import MOST_CHARACTERS, length, tidied

SIDES = (16, 8192)  # px
SUBDIVISIONS = (3, 6)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"must be like 1280x720, with sides from {SIDES[0]} to {SIDES[1]}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def colour(text: str) -> Colour:
    from PIL import ImageColor

    name = re.sub(r"[-_\s]", "", text).lower()
    ours = {known.replace(" ", ""): value for known, value in (COLOURS | METALS).items()}
    if name in ours:
        return ours[name]
    try:
        red, green, blue = ImageColor.getrgb("#" * bool(re.fullmatch("[0-9a-f]{6}", name)) + name)[:3]
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"must be {', '.join(METALS)}, a colour's name, or like #ff8800, not {text!r}"
        ) from None
    return min(red / 255, 1), min(green / 255, 1), min(blue / 255, 1)


def _words(text: str) -> str:
    text = tidied(text.replace("\\n", "\n")).strip()
    if not 1 <= length(text) <= MOST_CHARACTERS:
        raise argparse.ArgumentTypeError(
            f"must have from 1 to {MOST_CHARACTERS} characters, not {length(text)}"
        )
    return text


def _existing(name: Path, use: str) -> Path:
    if not os.path.isfile(path := user_path(name)):
        problem = "it is not a file" if os.path.exists(path) else "there is no such file"
        raise UserError(f"cannot {use} {path}: {problem}")
    return path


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


def add_shared_arguments(parser: argparse.ArgumentParser, window: bool, pictures: bool = False) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="MODEL",
        help=f"to inflate: {' '.join(MODEL_SUFFIXES)}{', or a picture' * pictures}",
    )
    add("--up", type=str.lower, choices=("y", "z"), default="y", help="the model's upward axis (default y)")
    add("--look", type=str.lower, choices=list(LOOKS), metavar="NAME", help=", ".join(LOOKS))
    add("--size", type=_size, metavar="WxH", help="in pixels, such as 1280x720")
    add("--quality", type=str.lower, choices=[level.value for level in Quality], help="of the drawing")
    add("--mute", action="store_true", help="without sound")
    if window:
        usual = "Pictures/Balloon" if IS_APP else "./output"
        add("--output", type=Path, dest="folder", metavar="DIR", help=f"for new files (default {usual})")


def add_toy_arguments(parser: argparse.ArgumentParser, window: bool = True) -> None:
    add_shared_arguments(parser, window, pictures=True)
    add = parser.add_argument
    add("--scene", type=str.lower, choices=list(SCENES), metavar="NAME", help=", ".join(SCENES))
    add("--subdivisions", type=number(int, *SUBDIVISIONS), metavar="N", help="3 to 6 (default 4)")
    add("--text", type=_words, metavar="WORDS", help="to inflate as foil letters; \\n starts a line")
    add(
        "--colour",
        "--color",
        type=colour,
        help="of the words or the balloon: gold, silver, rose-gold, teal, #f80",
    )
    add("--print", type=Path, dest="printed", metavar="PICTURE", help="to print on a balloon")
    add("--font", type=Path, metavar="FILE", help="for the letters: TrueType, OpenType or WOFF")


def launch_from(args: argparse.Namespace) -> Launch:
    """Refuses now whatever can be refused without a wait."""
    from balloon_app.shell.outputs import require_writable
    from balloon_app.toy.features.twisting.guide import read_guide
    from balloon_app.toy.files import GUIDE_SUFFIX, SCENE_SUFFIX, read_scene

    names = ("scene", "look", "subdivisions", "size", "quality", "mute", "up", "text", "colour")
    given = {name: value for name in names if (value := getattr(args, name, None))}
    if printed := getattr(args, "printed", None):
        given["printed"] = _existing(printed, "print")
    if font := getattr(args, "font", None):
        from balloon_app.making.fonts import typeface

        typeface(font := user_path(font))
        given["font"] = font.absolute()
    if file := args.file and user_path(args.file):
        if file.suffix.lower() in (SCENE_SUFFIX, GUIDE_SUFFIX) and hasattr(args, "scene"):
            if clash := given.keys() & {"scene", "look", "subdivisions", "text", "colour", "printed"}:
                raise UserError(f"--{min(clash).removesuffix('ed')} cannot go with a saved scene or a guide")
            (read_scene if file.suffix.lower() == SCENE_SUFFIX else read_guide)(file)
            given["saved"] = file
        elif problem := name_problem(file.name):
            raise UserError(f"cannot inflate {file}: {problem}")
        elif file.suffix.lower() not in PICTURE_SUFFIXES:
            given["model"] = _existing(file, "inflate")
        elif hasattr(args, "scene"):
            given["picture"] = _existing(file, "inflate")
        else:
            raise UserError(
                f"cannot fly {file}: a picture makes a foil balloon, which the cave does not take"
            )
    if folder := getattr(args, "folder", None):
        given["output"] = user_path(folder)
        require_writable(given["output"])
    return Launch(**given)
