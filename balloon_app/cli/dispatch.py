"""The command line: arguments in, exit status out. Heavy modules load only once the arguments are sound."""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from balloon_app import __version__
from balloon_app.base.errors import UserError
from balloon_app.cli import cave, level, play, render
from balloon_app.shell.launch import BadFlag, NoDisplay

FAILED, BAD_USAGE, NO_DISPLAY = 1, 2, 3


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_USAGE, f"balloon: {message} (see `{self.prog} --help`)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        print("balloon", __version__)
        parser.exit()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """argparse cannot tell a command from a file's name, so the first word chooses the parser."""
    if argv and (name := argv[0].lower()) in _COMMANDS:
        about, command = _COMMANDS[name]
        parser = _Parser(prog=f"balloon {name}", description=about.capitalize() + ".")
        command.add_arguments(parser)
        parser.set_defaults(run=command.run)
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
    play.add_arguments(parser)
    parser.set_defaults(run=play.run)
    args, unknown = parser.parse_known_args(argv)
    if str(args.file) in _COMMANDS:
        parser.error(f"`{args.file}` must come before the flags")
    if unknown:
        parser.error("unrecognized arguments: " + " ".join(unknown))
    if args.file and not args.file.suffix:
        parser.error(f"{str(args.file)!r} is neither a model's file nor one of {', '.join(_COMMANDS)}")
    return args


# Name: what it does, and the module that has its `add_arguments` and its `run`.
_COMMANDS = {
    "render": ("write a picture, a clip or a soundtrack, with no display", render),
    "cave": ("fly the balloon out of a cave: a game", cave),
    "level": ("generate a cave, and write its map or its data", level),
}


def dispatch(argv: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A file's name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return int(args.run(args))
    except UserError as error:
        print(f"balloon: {error}", file=sys.stderr)
        return {NoDisplay: NO_DISPLAY, BadFlag: BAD_USAGE}.get(type(error), FAILED)
    except Exception as error:
        if not _is_lack_of_memory(error):
            raise
        print(
            "balloon: there is not enough memory; try a smaller --size or a lower --quality", file=sys.stderr
        )
        return FAILED


def _is_lack_of_memory(error: Exception) -> bool:
    """GL's shows as a framebuffer whose attachment has no storage."""
    from moderngl import Error

    return isinstance(error, MemoryError) or (
        isinstance(error, Error) and "INCOMPLETE_ATTACHMENT" in str(error)
    )
