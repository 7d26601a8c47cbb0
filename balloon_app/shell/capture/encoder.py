"""The process that turns a recording into a file. Encoders hold the GIL, so a thread would stall the window.

It reads pickles from the window that started it: the request, each frame, None, and then the sound.
It answers with one line of JSON: the file's path, or a problem.
"""

import json
import pickle
import sys
from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.worker_process import become_worker
from balloon_app.shell.capture.clips import Shot, write_clip
from balloon_app.shell.outputs import write_new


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
    try:
        folder, suffix, size = pickle.load(stream)
        shots = _shots(stream, size)
        path = write_new(
            folder, "clip", suffix, lambda to: write_clip(to, shots, lambda: pickle.load(stream))
        )
        answer = {"path": str(path)}
    except UserError as error:
        answer = {"problem": str(error)}
    except (EOFError, pickle.UnpicklingError):
        sys.exit(1)  # The window was killed.
    answers.write(json.dumps(answer).encode())
    answers.flush()


if __name__ == "__main__":
    main()
