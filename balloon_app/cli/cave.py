"""`balloon cave`: play the game, or have the autopilot fly a level. Light to import."""

import argparse
import json
from dataclasses import asdict

from balloon_app.cli.flags import add_shared_arguments, launch_from
from balloon_app.shell.launch import BadFlag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, metavar="N", help="play this cave, in place of the title screen")
    add(
        "--sample",
        metavar="IMAGE",
        help="a picture (green walls, red hazards, black space), or grotto, galleries, chasms or warren",
    )
    add("--endless", action="store_true", help="one cave after another, each harder than the last")
    add("--autopilot", action="store_true", help="watch the autopilot fly")
    add("--no-window", action="store_true", help="the autopilot flies one level; prints a line of JSON")
    add_shared_arguments(parser, window=True)


def run(args: argparse.Namespace) -> int:
    launch = launch_from(args)
    from balloon_app.cave.cells import checked_seed
    from balloon_app.cave.wfc.sample import load_sample
    from balloon_app.cave_game.journey import GameMode, Journey, fresh_seed
    from balloon_app.shell.models import load_model

    try:
        seed = fresh_seed() if args.seed is None else checked_seed(args.seed)
    except ValueError as error:
        raise BadFlag(str(error)) from None
    if args.sample is not None:
        load_sample(args.sample)  # Refuse a bad picture now, not after a wait.
    journey = Journey(GameMode.ENDLESS if args.endless else GameMode.SINGLE, 0, seed, args.sample)

    if args.no_window:
        from balloon_app.cave_game.rules.autopilot.pilot import fly

        skin, level = load_model(launch), journey.chapter.generate()
        print(f"Flying {level.sample}, seed {seed}", flush=True)
        outcome = fly(level, skin)
        print(json.dumps(asdict(outcome)))
        return 0

    from balloon_app.cave_game.entry import start_cave
    from balloon_app.cli.modes import open_toy, run_window

    chosen = args.endless or args.seed is not None or args.sample is not None
    first = journey if chosen else Journey(GameMode.CAMPAIGN) if args.autopilot else None
    return run_window(
        launch, lambda services: start_cave(services, first, args.autopilot, lambda: open_toy(services))
    )
