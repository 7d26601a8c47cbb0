"""`balloon render`: a scene as a picture, a clip, a soundtrack or a list to buy from, with no display."""

import argparse
from pathlib import Path

from balloon_app.base.files import user_path
from balloon_app.cli.flags import add_toy_arguments, launch_from
from balloon_app.cli.values import number

LONGEST = 600  # s


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .png, .gif, .webp, .mp4, .wav or .glb; or what to buy, as a .csv or a .pdf",
    )
    add("--seconds", type=number(float, 0, LONGEST), metavar="S", help="of a clip, or before a still")
    add("--force", action="store_true", help="replace FILE if it exists")
    add_toy_arguments(parser, window=False)


def run(args: argparse.Namespace) -> int:
    from balloon_app.toy.offline import render

    path = user_path(args.output)
    render(launch_from(args), path, args.seconds, args.force)
    print(f"Saved {path}")
    return 0
