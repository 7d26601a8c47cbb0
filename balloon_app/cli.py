"""The command line: arguments in, exit status out. Heavy modules load only once the arguments are sound."""

import argparse
import io
import re
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NoReturn

from balloon_app.app import level_command
from balloon_app.app.launch import Launch, NoDisplay
from balloon_app.errors import UserError
from balloon_app.play.frame import Look
from balloon_app.play.scenes import SCENES
from balloon_app.render.quality import Quality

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


def _add_toy_arguments(parser: argparse.ArgumentParser) -> None:
    """Flags that are left out stay unset, so that they may come before or after a command."""
    group = parser.add_argument_group("the toy", argument_default=argparse.SUPPRESS)
    add = group.add_argument
    add("--scene", type=str.lower, choices=list(SCENES), metavar="NAME", help=", ".join(SCENES))
    add("--open", type=Path, dest="saved", metavar="FILE", help="start from a saved scene")
    add("--look", type=str.lower, choices=[look.value for look in Look], metavar="NAME", help=", ".join(Look))
    add("--size", type=_size, metavar="WxH", help="of the window or the picture, such as 1280x720")
    add("--quality", type=str.lower, choices=[level.value for level in Quality], help="of the drawing")
    add(
        "--subdivisions",
        type=_number(int, *SUBDIVISIONS),
        metavar="N",
        help="of the skin: 3 to 6 (default 4)",
    )
    add("--mute", action="store_true", help="without sound")


def _version() -> str:
    try:
        return version("balloon-app")
    except PackageNotFoundError:
        return "(not installed)"


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="balloon", description="A balloon to poke, inflate, bump and spike. H shows the controls."
    )
    parser.add_argument("--version", action="version", version=f"balloon {_version()}")
    parser.add_argument(
        "--output",
        type=Path,
        dest="folder",
        metavar="DIR",
        help="for pictures, clips and scenes (default ./output)",
    )
    _add_toy_arguments(parser)
    parser.set_defaults(run=_play)
    commands = parser.add_subparsers(
        title="commands", description="With none, the window opens.", metavar="[COMMAND]"
    )

    about = "write a picture, a clip or a soundtrack, with no display"
    render = commands.add_parser("render", help=about, description=about.capitalize() + ".")
    render.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .png, .gif, .webp, .mp4 or .wav"
    )
    render.add_argument(
        "--seconds",
        type=_number(float, 0, LONGEST_RENDER),
        metavar="S",
        help="a clip's length, or a picture's moment",
    )
    render.add_argument("--force", action="store_true", help="replace FILE if it exists")
    _add_toy_arguments(render)
    render.set_defaults(run=_render)

    about = "generate a cave, and write its map or its data"
    level = commands.add_parser("level", help=about, description=about.capitalize() + ".")
    level_command.add_arguments(level)
    level.set_defaults(run=level_command.run)
    return parser


def _launch(args: argparse.Namespace) -> Launch:
    names = ("scene", "saved", "look", "subdivisions", "size", "quality", "mute")
    given = {name: getattr(args, name) for name in names if hasattr(args, name)}
    if "saved" in given:
        from balloon_app.app.outputs import read_scene

        if clash := given.keys() & {"scene", "look", "subdivisions"}:
            raise UserError(f"--{min(clash)} cannot go with --open: the file holds its own")
        read_scene(given["saved"])  # Refuse a bad file now, not after a wait.
    return Launch(output=args.folder and args.folder.expanduser(), **given)


def _play(args: argparse.Namespace) -> int:
    from balloon_app.app.outputs import require_writable

    launch = _launch(args)
    if launch.output:
        require_writable(launch.output)
    from balloon_app.app.loop import run

    return run(launch)


def _render(args: argparse.Namespace) -> int:
    from balloon_app.app.offline import render

    path = args.output.expanduser()
    render(_launch(args), path, args.seconds, args.force)
    print(f"Saved {path}")
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A file's name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    try:
        return int(args.run(args))
    except UserError as error:
        print(f"balloon: {error}", file=sys.stderr)
        return NO_DISPLAY if isinstance(error, NoDisplay) else FAILED
    except KeyboardInterrupt:
        print("balloon: interrupted", file=sys.stderr)
        return INTERRUPTED
