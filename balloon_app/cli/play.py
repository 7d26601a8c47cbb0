"""`balloon`: the toy in a window."""

import argparse

from balloon_app.cli.flags import add_toy_arguments, launch_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_toy_arguments(parser)


def run(args: argparse.Namespace) -> int:
    launch = launch_from(args)
    from balloon_app.cli.modes import open_toy, run_window

    return run_window(launch, open_toy)
