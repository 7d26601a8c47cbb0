"""Records what the window shows, without making it wait."""

import json
import math
import pickle
import queue
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import moderngl
import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.worker_process import start_worker
from balloon_app.render.gpu import read_rgba
from balloon_app.shell.capture.clips import FRAME_RATES, require_encoder
from balloon_app.shell.outputs import require_writable

if TYPE_CHECKING:
    from balloon_app.audio.soundtrack import Soundtrack

LONGEST = 60.0  # s
_PIXELS = {".gif": 640 * 360, ".webp": 960 * 540, ".mp4": 1920 * 1080}  # at most, in one frame
_BACKLOG = 96 * 2**20  # bytes of frames that may wait for the encoder; past that, frames are skipped
_SENDING = 0.2  # of the progress bar, for emptying that backlog
_END = object()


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
        self._encoded = 0.0  # the share that the encoder has reported
        self._samples: list[np.ndarray] = []
        self._messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        shrink = min(1.0, math.sqrt(_PIXELS[suffix] / (size[0] * size[1])))
        self._messages.put((folder, suffix, tuple(max(2, round(side * shrink)) for side in size)))
        feeder = ThreadPoolExecutor(1, "recording")
        self.saved: Future[Path] = feeder.submit(self._feed)
        feeder.shutdown(wait=False)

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

        for message in (None, joined(self._samples), _END):
            self._messages.put(message)
        self._backlog = self._messages.qsize()

    @property
    def progress(self) -> float:
        """How much of the work that was left at the stop is done."""
        sent = 1 - self._messages.qsize() / self._backlog if self._backlog else 0.0
        return _SENDING * sent + (1 - _SENDING) * self._encoded

    def _feed(self) -> Path:
        answer = {}
        with start_worker("balloon_app.shell.capture.encoder") as encoder:
            assert encoder.stdin and encoder.stdout
            with suppress(OSError), encoder.stdin:  # If the encoder gave up, its answer says why.
                while (message := self._messages.get()) is not _END:
                    pickle.dump(message, encoder.stdin, pickle.HIGHEST_PROTOCOL)
            for answer in map(json.loads, encoder.stdout):
                self._encoded = answer.get("done", 1.0)
        if "path" not in answer:
            raise UserError(answer.get("problem", "The clip was not saved: its encoder stopped early"))
        return Path(answer["path"])
