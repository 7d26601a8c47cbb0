"""The process that turns a recording into a file. Encoders hold the GIL, so a thread would stall the window.

It reads pickles from the window that started it: the request, each frame, None, and then the sound.
It answers with lines of JSON: shares that are done, and then the file's path or a problem.
"""

import json
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.files import write_new
from balloon_app.base.worker_process import become_worker
from balloon_app.shell.capture.clips import Shot, write_clip


def _shots(stream: BinaryIO, size: tuple[int, int]) -> Iterator[Shot]:
    while (message := pickle.load(stream)) is not None:
        time, source_size, pixels = message
        image = Image.frombytes("RGB", source_size, pixels, "raw", "RGBX", 0, -1)
        if image.size != size:  # If the window changed shape, keep the middle of it.
            zoom = min(source_size[0] / size[0], source_size[1] / size[1])
            x, y = (max(0, (whole - zoom * part) / 2) for whole, part in zip(source_size, size, strict=True))
            box = (x, y, source_size[0] - x, source_size[1] - y)
            image = image.resize(size, Image.Resampling.HAMMING, box, reducing_gap=1.0)
        yield time, image


def main() -> None:
    stream, answers = become_worker()

    def answer(**fields: object) -> None:
        with suppress(OSError):  # With the window gone, the clip is still worth finishing.
            os.write(answers.fileno(), json.dumps(fields).encode() + b"\n")

    def write(path: Path) -> None:
        write_clip(path, _shots(stream, size), lambda: pickle.load(stream), lambda done: answer(done=done))

    try:
        folder, suffix, size = pickle.load(stream)
        answer(path=str(write_new(folder, "clip", suffix, write)))
    except UserError as error:
        answer(problem=str(error))
    except (EOFError, pickle.UnpicklingError):
        sys.exit(1)  # The window was killed.


if __name__ == "__main__":
    main()
