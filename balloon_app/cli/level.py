"""`balloon level`: draw a cave's map, or write its data."""

import argparse
import json
import os
import secrets
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, user_path
from balloon_app.shell.launch import BadFlag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help=".png map or .json data"
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed gives the same cave (default: random)"
    )
    parser.add_argument(
        "--sample",
        metavar="IMAGE",
        help="a picture (green walls, red hazards, black space), or grotto, galleries, chasms or warren",
    )
    parser.add_argument("--size", default="96x96", metavar="WxH", help="in cells (default: %(default)s)")
    parser.add_argument(
        "--difficulty", type=float, default=0.5, metavar="D", help="0 to 1 (default: %(default)s)"
    )
    parser.add_argument(
        "--joining",
        type=str.lower,
        choices=("salesman", "kruskal"),
        default="salesman",
        help="how tunnels join the rooms; 11 or more always use kruskal (default: %(default)s)",
    )
    parser.add_argument("--stages", action="store_true", help="show each stage side by side")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> int:
    output: Path = user_path(args.output)
    suffix = output.suffix.lower()
    if suffix not in (".png", ".json"):
        raise UserError(f"{output} must end in .png for a map or .json for the data")
    if args.stages and suffix != ".png":
        raise UserError("--stages draws a picture: give -o a .png file")
    if os.path.lexists(output) and not args.force:
        raise UserError(f"{output} exists: choose another name, or add --force to replace it")

    from balloon_app.cave.generate import SIDES, generate_stages

    seed = secrets.randbelow(1_000_000) if args.seed is None else args.seed
    try:
        stages = generate_stages(
            seed, _rows_and_columns(args.size, *SIDES), args.sample, args.difficulty, args.joining
        )
    except UserError:
        raise
    except ValueError as error:
        raise BadFlag(str(error)) from error
    with atomic_write(output) as scratch:
        if suffix == ".json":
            scratch.write_text(
                json.dumps(stages.level.to_dict(), separators=(",", ":")) + "\n", encoding="utf-8"
            )
        else:
            from balloon_app.cave.map.sheets import draw_map_with_legend, draw_stages

            (draw_stages(stages) if args.stages else draw_map_with_legend(stages.level)).save(scratch, "PNG")
    print(f"Wrote {output}: {stages.level.sample}, seed {seed}")
    return 0


def _rows_and_columns(size: str, low: int, high: int) -> tuple[int, int]:
    width, _, height = size.lower().replace("×", "x").partition("x")
    try:
        if low <= int(width) <= high and low <= int(height) <= high:
            return int(height), int(width)
    except ValueError:
        pass
    raise BadFlag(f"--size must be like 96x96, with each side from {low} to {high} cells, not {size!r}")
