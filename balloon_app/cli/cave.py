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
    add("--puzzle", type=int, metavar="N", help="play this puzzle room, counted from 1")
    add("--autopilot", action="store_true", help="watch the autopilot fly")
    add(
        "--no-window",
        action="store_true",
        help="the autopilot flies one level or room; prints a line of JSON",
    )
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
    if args.puzzle is not None:
        journey = Journey(GameMode.PUZZLE, _room_step(args))

    if args.no_window and args.puzzle is not None:
        return _solve_room(journey.step)
    if args.no_window:
        from balloon_app.cave_game.rules.autopilot.pilot import fly

        skin, level = load_model(launch), journey.chapter.generate()
        print(f"Flying {level.sample}, seed {seed}", flush=True)
        outcome = fly(level, skin)
        print(json.dumps(asdict(outcome)))
        return 0

    from balloon_app.cave_game.entry import start_cave
    from balloon_app.cli.modes import open_toy, run_window

    chosen = args.endless or args.seed is not None or args.sample is not None or args.puzzle is not None
    first = journey if chosen else Journey(GameMode.CAMPAIGN) if args.autopilot else None
    return run_window(
        launch, lambda services: start_cave(services, first, args.autopilot, lambda: open_toy(services))
    )


def _room_step(args: argparse.Namespace) -> int:
    from balloon_app.cave_game.puzzles.rules.room import rooms

    if args.endless or args.seed is not None or args.sample is not None:
        raise BadFlag("--puzzle names a room, so it cannot go with --seed, --sample or --endless")
    if not 1 <= args.puzzle <= len(rooms()):
        raise BadFlag(f"--puzzle must be a room from 1 to {len(rooms())}, not {args.puzzle}")
    return int(args.puzzle - 1)


def _solve_room(step: int) -> int:
    from balloon_app.cave_game.puzzles.rules.attempt import Attempt
    from balloon_app.cave_game.puzzles.rules.carving import carve
    from balloon_app.cave_game.puzzles.rules.pilot import solve
    from balloon_app.cave_game.puzzles.rules.room import rooms
    from balloon_app.cave_game.rules.frame import Phase

    room = list(rooms().values())[step]
    print(f"Playing room {step + 1}, {room.title}", flush=True)
    solve(attempt := Attempt(room, carve(room)))
    solved, pops = attempt.phase == Phase.ESCAPED, int(attempt.phase == Phase.POPPED)
    seconds = round(attempt.seconds, 2)
    print(
        json.dumps(
            {"puzzle": step + 1, "solved": solved, "escaped": solved, "seconds": seconds, "pops": pops}
        )
    )
    return int(not solved)
