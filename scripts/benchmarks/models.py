"""Time Skin.load on large models, beside the time that trimesh takes just to read the same file.

Each load runs in a process of its own, with an empty cache. Exits with 1 if one needs 2 GB.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from balloon_app import Skin

FORMATS = {"GLB": "glb", "PLY": "ply", "STL": "stl", "OBJ": "obj", "OFF": "off", "text STL": "stl_ascii"}
MEMORY_LIMIT = 2000  # MB


def write_model(path: Path, kind: str, faces: int) -> None:
    """A rippled torus."""
    sections = round((faces / 4) ** 0.5)
    torus = trimesh.creation.torus(1, 0.4, 2 * sections, sections)
    torus.vertices += 0.04 * np.sin(9 * np.roll(torus.vertices, 1, axis=1))
    torus.export(path, kind)


def cpu_seconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure_ours(path: Path, small: Path) -> tuple[float, float, float, float]:
    """Seconds afresh and from the cache, the longest wait of another thread, and peak memory."""
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["BALLOON_CACHE_DIR"] = empty_cache
        Skin.load(small, 100)  # Imports and compiling are not counted.
        loader = threading.Thread(target=Skin.load, args=(path,))
        started, wakings = time.process_time(), [time.perf_counter()]
        loader.start()
        while loader.is_alive():
            time.sleep(0.01)
            wakings.append(time.perf_counter())
        fresh = time.process_time() - started
        return fresh, cpu_seconds(lambda: Skin.load(path)), np.diff(wakings).max() - 0.01, peak_megabytes()


def measure_peer(path: Path) -> tuple[float, float]:
    return cpu_seconds(lambda: trimesh.load_mesh(path)), peak_megabytes()


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    print("| Faces | Format | File MB | CPU s | Cached s | Stall ms | Peak MB | trimesh s, MB | Ratio |")
    print("|---" * 9 + "|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder) / "small.obj"
        write_model(small, "obj", 500)
        for faces in options.faces:
            for name in options.formats:
                path = Path(folder) / f"model.{FORMATS[name][:3]}"
                apart(write_model, path, FORMATS[name], faces)
                fresh, cached, stall, peak = apart(measure_ours, path, small)
                peer, peer_peak = apart(measure_peer, path)
                worst = max(worst, peak)
                print(
                    f"| {faces:,} | {name} | {path.stat().st_size / 1e6:.0f} | {fresh:.1f} | {cached:.2f} "
                    f"| {1000 * stall:.0f} | {peak:.0f} "
                    f"| {peer:.2f}, {peer_peak:.0f} | {fresh / peer:.1f}× |",
                    flush=True,
                )
    if worst >= MEMORY_LIMIT:
        sys.exit(f"A load took {worst:.0f} MB, and the limit is {MEMORY_LIMIT} MB.")


if __name__ == "__main__":
    main()
