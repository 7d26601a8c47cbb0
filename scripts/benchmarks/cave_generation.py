"""Time cave generation beside npm's wavefunctioncollapse, on one core, and check many levels.

The peer needs node and npm. Exits with 1 if a level fails the check or a target is missed.
"""

import argparse
import importlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import pin_to_one_core
from PIL import Image
from tqdm import tqdm

from balloon_app.base.resources import ASSETS
from balloon_app.cave import CAVES, generate_level, wave_function_collapse
from balloon_app.cave.carve.tunnels import Joining
from balloon_app.cave.generate import after_collapse
from balloon_app.cave.wfc.sample import load_sample

SAMPLE = ASSETS / "caves" / "classic.png"
SIDE, LARGE_SIDE = 96, 304  # cells; the second has ten times as many
SEEDS_PER_ROUND = 8

# One run for each line read. As ours: 3×3 patterns, only the sample wraps, symmetry 2.
PEER = """
const { OverlappingModel } = require("wavefunctioncollapse");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { pixels, width, height, side } = JSON.parse(line);
    const before = performance.now();
    const model = new OverlappingModel(Uint8Array.from(pixels), width, height, 3, side, side, true, false, 2);
    const solved = model.generate();
    console.log(JSON.stringify({ solved, seconds: (performance.now() - before) / 1e3 }));
});
"""


def start_peer(folder: str) -> subprocess.Popen[str]:
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        sys.exit("The peer needs node and npm. Install them, or add --no-peer.")
    install = [npm, "install", "--prefix", folder, "--ignore-scripts", "--silent", "wavefunctioncollapse"]
    if subprocess.run(install, cwd=folder, check=False).returncode:
        sys.exit("npm could not install wavefunctioncollapse. Add --no-peer to go on without it.")
    package = json.loads((Path(folder) / "node_modules/wavefunctioncollapse/package.json").read_bytes())
    print(f"Peer: wavefunctioncollapse {package['version']}")
    (Path(folder) / "peer.js").write_text(PEER, encoding="utf-8")
    return subprocess.Popen(
        [node, "peer.js"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def time_peer(peer: subprocess.Popen[str]) -> float:
    """Seconds for a run that succeeds. Runs that end in a contradiction are not charged."""
    assert peer.stdin and peer.stdout
    with Image.open(SAMPLE) as image:
        pixels = list(image.convert("RGBA").tobytes())
        job = {"pixels": pixels, "width": image.width, "height": image.height, "side": SIDE}
    while True:
        print(json.dumps(job), file=peer.stdin, flush=True)
        answer = json.loads(peer.stdout.readline())
        if answer["solved"]:
            return answer["seconds"]


def time_stages(side: int, seeds: range) -> tuple[float, float]:
    """Mean seconds for the collapse, and for all the later stages."""
    name, sample = load_sample(SAMPLE)
    began = time.perf_counter()
    grids = [wave_function_collapse(sample, (side, side), seed, symmetry=2) for seed in seeds]
    collapsed = time.perf_counter()
    for seed, grid in zip(seeds, grids, strict=True):
        after_collapse(name, sample, grid, seed, 0.5, Joining.SALESMAN)
    return (collapsed - began) / len(seeds), (time.perf_counter() - collapsed) / len(seeds)


def measure_speed(rounds: int, peer: subprocess.Popen[str] | None) -> bool:
    began = time.perf_counter()
    generate_level(0, (32, 32))
    print(f"First level, with compiling or loading the kernels: {time.perf_counter() - began:.1f} s")
    if peer:
        time_peer(peer)  # let it compile too
    samples = []
    for turn in range(rounds):
        seeds = range(turn * SEEDS_PER_ROUND, (turn + 1) * SEEDS_PER_ROUND)
        samples.append(
            (
                time_peer(peer) if peer else 0,
                *time_stages(SIDE, seeds),
                sum(time_stages(LARGE_SIDE, seeds[:2])),
            )
        )
    theirs, collapse, later, large = (statistics.median(column) for column in zip(*samples, strict=True))

    growth = large / (collapse + later)
    rows = [
        (
            f"Later stages {later * 1e3:.1f} ms, collapse {collapse * 1e3:.1f} ms",
            later / collapse,
            "<= 1",
            later <= collapse,
        ),
        (
            f"{LARGE_SIDE}×{LARGE_SIDE} level {large * 1e3:.0f} ms, over {SIDE}×{SIDE}",
            growth,
            "<= 15",
            growth <= 15,
        ),
    ]
    if peer:
        rows.insert(
            0,
            (
                f"Peer {theirs * 1e3:.0f} ms, over our collapse",
                theirs / collapse,
                ">= 15",
                theirs >= 15 * collapse,
            ),
        )
    for label, ratio, target, met in rows:
        print(f"{label:<46}{ratio:6.2f}×  target {target:<6}{'met' if met else 'MISSED'}")
    return all(met for *_, met in rows)


def check_levels(count: int) -> bool:
    """Every sample, difficulty and way of joining rooms in turn, against the tests' independent check."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
    faults = importlib.import_module("cave.level_check").faults
    samples, failed, with_squeeze = (*CAVES, "classic"), 0, 0
    for seed in tqdm(range(count), unit="level", leave=False, disable=None):
        sample, difficulty, joining = samples[seed % 5], seed % 11 / 10, tuple(Joining)[seed % 2]
        level = generate_level(seed, sample=sample, difficulty=difficulty, joining=joining)
        with_squeeze += any(asset.kind == "squeeze" for asset in level.assets)
        if found := faults(level):
            failed += 1
            tqdm.write(
                f"--seed {seed} --sample {sample} --difficulty {difficulty} --joining {joining}: {found}"
            )
    print(f"{count} levels checked: {failed} failed, {with_squeeze} have a squeeze")
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="levels to check (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=7, help="timing rounds; 0 skips (default: %(default)s)")
    parser.add_argument("--no-peer", action="store_true", help="leave out npm's package")
    args = parser.parse_args()
    pin_to_one_core()
    if args.rounds <= 0:
        fast = True
    elif args.no_peer:
        fast = measure_speed(args.rounds, None)
    else:
        with tempfile.TemporaryDirectory() as folder, start_peer(folder) as peer:
            fast = measure_speed(args.rounds, peer)
    return 0 if check_levels(args.seeds) and fast else 1


if __name__ == "__main__":
    sys.exit(main())
