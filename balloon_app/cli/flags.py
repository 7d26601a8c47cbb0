"""The flags that several commands share, and the Launch that they make."""

import argparse
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.base.resources import IS_APP
from balloon_app.cli.decor_flags import add_decor_arguments, order_from
from balloon_app.cli.values import listed, number
from balloon_app.making.formats.names import name_problem
from balloon_app.making.pictures.fitting import ZOOM_RANGE, Blank, Fit
from balloon_app.making.text.design import FONT_SUFFIXES
from balloon_app.mesh import MODEL_SUFFIXES, PICTURE_SUFFIXES
from balloon_app.render.quality import Quality
from balloon_app.scene.colour_names import colour_named
from balloon_app.scene.colours import Colour
from balloon_app.scene.looks import LOOKS
from balloon_app.shell.launch import Launch
from balloon_app.toy.features.cards import card as cards
from balloon_app.toy.features.cards.rules.banner import LINE_SIZES, Words
from balloon_app.toy.features.cards.templates import TEMPLATES
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.text_entry import CODE_POINTS, length, tidied

SIDES = (16, 8192)  # px
SUBDIVISIONS = (3, 6)
_MAKING_FLAGS = {  # by the fields of Launch
    **{name: name for name in ("scene", "look", "subdivisions", "text", "colour", "template", "decor")},
    **{"printed": "print", "line_sizes": "line-sizes", "line_colours": "line-colours"},
    "fit": "picture-shape, --zoom or --pan",
}


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"must be like 1280x720, with sides from {SIDES[0]} to {SIDES[1]}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def colour(text: str) -> Colour:
    try:
        return colour_named(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error).removeprefix("a colour ")) from None


def _text(least: int, most: int) -> Callable[[str], str]:
    def parse(text: str) -> str:
        text = tidied(text.replace("\\n", "\n")).strip()
        count = length(text) if len(text) <= 100 * most else len(text)
        if not least <= count <= most or len(text) > CODE_POINTS * most:
            raise argparse.ArgumentTypeError(
                f"must have from {least} to {most} characters that show, not {count}"
            )
        return text

    return parse


def _backdrop(text: str) -> Colour | str | Path:
    if (name := text.lower()) in ("room", "clear", *cards.PAINTED_BACKDROPS):
        return name
    return Path(text) if name.endswith(PICTURE_SUFFIXES) else cards.BACKDROPS.get(name) or colour(text)


def _music(text: str) -> str | Path:
    if text.lower() not in cards.MUSIC and not Path(text).suffix:
        raise argparse.ArgumentTypeError(f"must be {', '.join(cards.MUSIC)} or a sound file, not {text!r}")
    return text.lower() if text.lower() in cards.MUSIC else Path(text)


def _existing(name: Path, use: str) -> Path:
    if not os.path.isfile(path := user_path(name)):
        problem = "it is not a file" if os.path.exists(path) else "there is no such file"
        raise UserError(f"cannot {use} {path}: {problem}")
    return path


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
    add(
        "--text",
        type=_text(1, Words.most_characters),
        metavar="WORDS",
        help="to inflate as foil letters; \\n starts a line",
    )
    add(
        "--colour",
        "--color",
        type=colour,
        help="of the words or the balloon: gold, silver, rose-gold, teal, #f80",
    )
    add("--print", type=Path, dest="printed", metavar="PICTURE", help="to print on a balloon")
    add("--font", metavar="FONT", help="for the letters: a file, or the name of one on this computer")
    _add_card_arguments(parser.add_argument_group("cards"))
    add_decor_arguments(parser.add_argument_group("decorations"))


def _add_card_arguments(group: "argparse._ArgumentGroup") -> None:
    add = group.add_argument

    def add_choice(flag: str, choices: Iterable[str], about: str, **more: Any) -> None:
        add(flag, type=str.lower, choices=list(choices), help=about, **more)

    add_choice("--template", TEMPLATES, f"to start from: {', '.join(TEMPLATES)}", metavar="NAME")
    add("--line-sizes", type=listed(number(float, *LINE_SIZES)), metavar="A,B", help="such as 1,0.6")
    add("--line-colours", "--line-colors", type=listed(colour), metavar="A,B", help="such as gold,silver")
    add(
        "--message",
        type=_text(0, cards.Message.most_characters),
        metavar="WORDS",
        help="in plain type beneath",
    )
    add("--ink", type=colour, metavar="COLOUR", help="of the message")
    add_choice("--picture-shape", get_args(Blank), "that the picture goes on")
    add("--zoom", type=number(float, *ZOOM_RANGE), help="of a photo within its balloon")
    add(
        "--pan",
        type=listed(number(float, 0, 1), 2),
        metavar="X,Y",
        help="its point in the middle, from 0,0 to 1,1",
    )
    named = ", ".join(("room", "clear", *cards.PAINTED_BACKDROPS, *cards.BACKDROPS))
    add("--backdrop", type=_backdrop, help=f"{named}, a colour or a photo")
    add_choice("--motion", cards.MOTIONS, "default inflate")
    add_choice("--confetti", cards.CONFETTI_CHOICES, "matching is metal, in the balloons' colours")
    add("--music", type=_music, help=f"{', '.join(cards.MUSIC)} or a sound file")
    add_choice("--shape", cards.SIZES, "of the card")
    add_choice("--resolution", cards.RESOLUTIONS, f"a PNG for paper has {cards.PRINT_DPI} dpi")


def _card_choices(args: argparse.Namespace) -> dict[str, Any]:
    names = ("message", "ink", "backdrop", "motion", "confetti", "music", "shape", "resolution")
    chosen = {name: value for name in names if (value := getattr(args, name, None)) is not None}
    return {name: _existing(one, "use") if isinstance(one, Path) else one for name, one in chosen.items()}


def launch_from(args: argparse.Namespace) -> Launch:
    """Refuses now whatever can be refused without a wait."""
    from balloon_app.shell.outputs import require_writable
    from balloon_app.toy.features.twisting.guide import read_guide
    from balloon_app.toy.files import GUIDE_SUFFIX, SCENE_SUFFIX, read_scene

    names: tuple[str, ...] = (
        "scene",
        "look",
        "subdivisions",
        "size",
        "quality",
        "mute",
        "up",
        "text",
        "colour",
    )
    names += ("template", "line_sizes", "line_colours")
    given = {name: value for name in names if (value := getattr(args, name, None))}
    fitting = {"blank": "picture_shape", "zoom": "zoom", "middle": "pan"}
    if fit := {field: value for field, name in fitting.items() if (value := getattr(args, name, None))}:
        given["fit"] = Fit(**{"blank": "round", **fit})
    if order := order_from(args):
        if given.get("scene", "balloon") != "balloon":
            raise UserError(f"--decor cannot go with --scene {given['scene']}, which has no bare wall")
        given["decor"] = order
    given["card"] = _card_choices(args)
    if printed := getattr(args, "printed", None):
        given["printed"] = _existing(printed, "print")
    if font := getattr(args, "font", None):
        from balloon_app.making.text.fonts import typeface

        is_file = os.path.lexists(path := user_path(Path(font))) or path.suffix.lower() in FONT_SUFFIXES
        given["font"] = str(path.absolute()) if is_file else font
        typeface(given["font"])
    if file := args.file and user_path(args.file):
        if file.suffix.lower() in (SCENE_SUFFIX, GUIDE_SUFFIX) and hasattr(args, "scene"):
            if clash := given.keys() & _MAKING_FLAGS.keys():
                raise UserError(f"--{_MAKING_FLAGS[min(clash)]} cannot go with a saved scene or a guide")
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
