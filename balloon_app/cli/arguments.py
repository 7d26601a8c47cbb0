"""The command line: arguments in, exit status out. Heavy modules load only once the arguments are sound."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from balloon_app.balloon.looks import LOOKS
from balloon_app.base.errors import UserError
from balloon_app.cli import level
from balloon_app.mesh import MODEL_SUFFIXES
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import BadFlag, Launch, NoDisplay
from balloon_app.toy.rules.scenes.scenes import SCENES

FAILED, BAD_USAGE, NO_DISPLAY, INTERRUPTED = 1, 2, 3, 130
SIDES = (16, 8192)  # px
SUBDIVISIONS = (3, 6)
LONGEST_RENDER = 600  # s


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_USAGE, f"balloon: {message} (see `{self.prog} --help`)\n")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"must be like 1280x720, with sides from {SIDES[0]} to {SIDES[1]}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def _number(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {low} to {high}, not {text!r}")

    return parse


def _add_shared_arguments(parser: argparse.ArgumentParser, window: bool) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="MODEL", help=f"to inflate: {' '.join(MODEL_SUFFIXES)}")
    add("--up", type=str.lower, choices=("y", "z"), default="y", help="the model's upward axis (default y)")
    add("--look", type=str.lower, choices=list(LOOKS), metavar="NAME", help=", ".join(LOOKS))
    add("--size", type=_size, metavar="WxH", help="in pixels, such as 1280x720")
    add("--quality", type=str.lower, choices=[level.value for level in Quality], help="of the drawing")
    add("--mute", action="store_true", help="without sound")
    if window:
        add("--output", type=Path, dest="folder", metavar="DIR", help="for new files (default ./output)")


def _add_toy_arguments(parser: argparse.ArgumentParser, window: bool = True) -> None:
    _add_shared_arguments(parser, window)
    add = parser.add_argument
    add("--scene", type=str.lower, choices=list(SCENES), metavar="NAME", help=", ".join(SCENES))
    add("--subdivisions", type=_number(int, *SUBDIVISIONS), metavar="N", help="3 to 6 (default 4)")


def _add_render_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="a .png, .gif, .webp, .mp4 or .wav")
    add("--seconds", type=_number(float, 0, LONGEST_RENDER), metavar="S", help="of a clip, or before a .png")
    add("--force", action="store_true", help="replace FILE if it exists")
    _add_toy_arguments(parser, window=False)


def _add_cave_arguments(parser: argparse.ArgumentParser) -> None:
    from balloon_app.cli import cave

    cave.add_arguments(parser)
    _add_shared_arguments(parser, window=True)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print("balloon", version("balloon-app"))
        parser.exit()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """argparse cannot tell a command from a file's name, so the first word chooses the parser."""
    if argv and argv[0] in _COMMANDS:
        about, add_arguments, run = _COMMANDS[argv[0]]
        parser = _Parser(prog=f"balloon {argv[0]}", description=about.capitalize() + ".")
        add_arguments(parser)
        parser.set_defaults(run=run)
        return parser.parse_args(argv[1:])
    parser = _Parser(
        prog="balloon",
        description="A balloon to poke, inflate, bump and spike. H shows the controls.\n"
        "A saved scene (.json) may stand in place of MODEL.",
        epilog="commands:\n"
        + "\n".join(f"  balloon {name:8}{about[0]}" for name, about in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    _add_toy_arguments(parser)
    parser.set_defaults(run=_play)
    args, unknown = parser.parse_known_args(argv)
    if str(args.file) in _COMMANDS:
        parser.error(f"`{args.file}` must come before the flags")
    if unknown:
        parser.error("unrecognized arguments: " + " ".join(unknown))
    if args.file and not args.file.suffix:
        parser.error(f"{str(args.file)!r} is neither a model's file nor one of {', '.join(_COMMANDS)}")
    return args


def _launch(args: argparse.Namespace) -> Launch:
    """Refuses now whatever can be refused without a wait."""
    from balloon_app.shell.outputs import SCENE_SUFFIX, read_scene, require_writable

    names = ("scene", "look", "subdivisions", "size", "quality", "mute", "up")
    given = {name: value for name in names if (value := getattr(args, name, None))}
    if file := args.file and args.file.expanduser():
        if file.suffix.lower() == SCENE_SUFFIX and hasattr(args, "scene"):
            if clash := given.keys() & {"scene", "look", "subdivisions"}:
                raise UserError(f"--{min(clash)} cannot go with a saved scene, which holds its own")
            read_scene(file)
            given["saved"] = file
        elif file.suffix.lower() not in MODEL_SUFFIXES:
            raise UserError(f"cannot inflate {file}: its name must end in one of {', '.join(MODEL_SUFFIXES)}")
        elif not os.path.isfile(file):
            problem = "it is not a file" if os.path.exists(file) else "there is no such file"
            raise UserError(f"cannot inflate {file}: {problem}")
        else:
            given["model"] = file
    if folder := getattr(args, "folder", None):
        given["output"] = folder.expanduser()
        require_writable(given["output"])
    return Launch(**given)


def _play(args: argparse.Namespace) -> int:
    launch = _launch(args)
    from balloon_app.shell.loop import run

    return run(launch)


def _render(args: argparse.Namespace) -> int:
    from balloon_app.cli.render import render

    path = args.output.expanduser()
    render(_launch(args), path, args.seconds, args.force)
    print(f"Saved {path}")
    return 0


def _cave(args: argparse.Namespace) -> int:
    from balloon_app.cli import cave

    return cave.run(args, _launch(args))


# Name: what it does, what adds its arguments, and what runs it.
_COMMANDS: dict[
    str, tuple[str, Callable[[argparse.ArgumentParser], None], Callable[[argparse.Namespace], int]]
] = {
    "render": ("write a picture, a clip or a soundtrack, with no display", _add_render_arguments, _render),
    "cave": ("fly the balloon out of a cave: a game", _add_cave_arguments, _cave),
    "level": (
        "generate a cave, and write its map or its data",
        level.add_arguments,
        level.run,
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A file's name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return int(args.run(args))
    except UserError as error:
        print(f"balloon: {error}", file=sys.stderr)
        return {NoDisplay: NO_DISPLAY, BadFlag: BAD_USAGE}.get(type(error), FAILED)
    except KeyboardInterrupt:
        print("balloon: interrupted", file=sys.stderr)
        return INTERRUPTED
