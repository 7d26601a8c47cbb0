"""`balloon render`: a scene as a picture, a clip or a soundtrack, with no display."""

import argparse
from pathlib import Path

from balloon_app.base.files import user_path
from balloon_app.cli.flags import add_toy_arguments, colour, launch_from, number
from balloon_app.scene.colours import Colour
from balloon_app.toy.features.cards.card import BACKDROPS, MOTIONS

LONGEST = 600  # s


def _backdrop(text: str) -> Colour | str:
    name = text.lower()
    return name if name in ("room", "clear") else BACKDROPS.get(name) or colour(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .png, .gif, .webp, .mp4, .wav or .glb",
    )
    add("--seconds", type=number(float, 0, LONGEST), metavar="S", help="of a clip, or before a .png")
    add(
        "--motion",
        type=str.lower,
        choices=list(MOTIONS),
        help="make it a card (default inflate, with --text)",
    )
    add(
        "--backdrop",
        type=_backdrop,
        metavar="COLOUR",
        help=f"room, clear, {', '.join(BACKDROPS)} or a colour",
    )
    add("--force", action="store_true", help="replace FILE if it exists")
    add_toy_arguments(parser, window=False)


def run(args: argparse.Namespace) -> int:
    from balloon_app.toy.offline import render

    path = user_path(args.output)
    render(launch_from(args), path, args.seconds, args.force, args.motion, args.backdrop)
    print(f"Saved {path}")
    return 0
