"""Records what the window shows, without making it wait."""

import math
import queue
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np
from PIL import Image

from balloon_app.base.files import write_new
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.worker import Worker, report
from balloon_app.render.gpu import read_rgba
from balloon_app.shell.capture.clips import FRAME_RATES, Shot, require_encoder, write_clip
from balloon_app.shell.outputs import require_writable

if TYPE_CHECKING:
    from balloon_app.audio.soundtrack import Soundtrack

LONGEST = 60.0  # s
_PIXELS = {".gif": 640 * 360, ".webp": 960 * 540, ".mp4": 1920 * 1080}  # at most, in one frame
_BACKLOG = 96 * 2**20  # bytes of frames that may wait for the encoder; past that, frames are skipped
_SENDING = 0.2  # of the progress bar, for emptying that backlog


class Recording:
    """One clip. `saved` gives its path once `stop` has been called and the encoder has finished."""

    def __init__(self, folder: Path, suffix: str, size: tuple[int, int], sound: "Soundtrack | None") -> None:
        require_encoder(suffix)
        require_writable(folder)
        self.seconds = 0.0
        self.sound = sound.offline() if sound and suffix == ".mp4" else None
        self._rate = FRAME_RATES[suffix]
        self._last_slot = -1
        self._backlog = 0  # messages that were waiting at the stop
        self._samples: list[np.ndarray] = []
        self._messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        shrink = min(1.0, math.sqrt(_PIXELS[suffix] / (size[0] * size[1])))
        width, height = (max(2, round(side * shrink)) for side in size)
        self.saved = Worker("The clip was not saved", lasting=True).submit_last(
            _encode, folder, suffix, (width, height), self._feed()
        )

    def add(self, target: moderngl.Framebuffer, size: tuple[int, int], seconds: float) -> None:
        """Offer the frame that `target` holds, which came `seconds` after the last."""
        if self._last_slot >= 0:
            self.seconds += seconds
        while self.sound and len(self._samples) < TICKS_PER_SECOND * self.seconds:
            self._samples.append(self.sound.render())
        slot = round(self.seconds * self._rate)
        waiting = (self._messages.qsize() - 1) * 4 * size[0] * size[1]
        if slot > self._last_slot and waiting < _BACKLOG:
            self._last_slot = slot
            self._messages.put((slot / self._rate, size, read_rgba(target, size)))

    def stop(self) -> None:
        from balloon_app.shell.sound import joined

        self._messages.put(None)
        self._messages.put(joined(self._samples))
        self._backlog = self._messages.qsize()

    def _feed(self) -> Iterator[object]:
        while True:
            yield self._messages.get()
            if self._backlog:
                self.saved.progress = _SENDING * (1 - self._messages.qsize() / self._backlog)


def _encode(folder: Path, suffix: str, size: tuple[int, int], messages: Iterator[Any]) -> Path:
    """Runs in a worker, because encoders hold the GIL. The messages are each frame, None, and the sound."""

    def shots() -> Iterator[Shot]:
        for time, source_size, pixels in iter(messages.__next__, None):
            yield time, _fitted(Image.frombytes("RGB", source_size, pixels, "raw", "RGBX", 0, -1), size)

    def encoded(done: float) -> None:
        report(_SENDING + (1 - _SENDING) * done)

    return write_new(
        folder, "clip", suffix, lambda path: write_clip(path, shots(), messages.__next__, encoded)
    )


def _fitted(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """If the window changed shape, keep the middle of it."""
    zoom = min(image.width / size[0], image.height / size[1])
    x, y = (max(0, (whole - zoom * part) / 2) for whole, part in zip(image.size, size, strict=True))
    box = (x, y, image.width - x, image.height - y)
    return image.resize(size, Image.Resampling.HAMMING, box, reducing_gap=1.0)
