"""Set up, then build an app that needs no Python, for the system that this runs on.

It writes DIR/Balloon/ and an archive of it. The build plays the whole toy twice, so it needs OpenGL 3.3 and
takes some minutes.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

from environment import GRAPHICS, ROOT, prepare, provide

BINDING = """also bundle the libraries that write MP4 and read HEIC photos. They hold x264 and x265, which
are under the GPL. Whoever passes on an app built so must pass on all of it, Balloon included, under the GPL,
with its source and theirs. Only Balloon's owner can allow that. Using it yourself binds you to nothing."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="the folder to build in")
    parser.add_argument("--with-mp4", action="store_true", help=BINDING)
    parser.add_argument("--force", action="store_true", help="replace an app that was built there before")
    options = parser.parse_args()
    python = prepare(("app", "heic", "mp4") if options.with_mp4 else ("app",))
    if not provide({**GRAPHICS, "objdump": ["binutils"]}):
        return 1
    flags = ["--with-mp4"] * options.with_mp4 + ["--force"] * options.force
    output = str(options.output.expanduser().absolute())
    return subprocess.call([python, "-m", "bundling.build", output, *flags], cwd=ROOT / "scripts")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
