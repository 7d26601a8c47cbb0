"""Time a fresh process to the solver's first tick, compiling and from the cache, and give its peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile

from measuring import print_heading, print_machine, print_row

# The clock starts before the imports, which a program must wait for too.
FIRST_TICK = """
import sys, time
started = time.perf_counter()
from balloon_app import Skin, World
world, skin = World(), Skin.icosphere(int(sys.argv[1]))
for index in range(int(sys.argv[2])):
    world.add(skin, position=(index, 1, 0))
world.step()
seconds = time.perf_counter() - started
world.step(10)
try:
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
except OSError:
    peak = float("nan")
print(seconds, peak / 1024)
"""
RUNS = (  # with the subdivisions and the number of balloons
    ("Compiling, once after installing", 4, 1),
    ("From the cache, one balloon", 4, 1),
    ("From the cache, 100 balloons", 4, 100),
    ("From the cache, 40,962 vertices", 6, 1),
)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print_machine()
    print_heading("A fresh process", "To the end of the first tick, s", "Peak memory, MB")
    with tempfile.TemporaryDirectory() as cache:
        for name, subdivisions, count in RUNS:
            command = [sys.executable, "-c", FIRST_TICK, str(subdivisions), str(count)]
            output = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, text=True)
            seconds, megabytes = map(float, output.split())
            print_row(name, f"{seconds:.2f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
