"""The mixer: a C function that fills buffers, and the lock-free queue that feeds it."""

import ctypes
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from balloon_app.audio.layout import (
    BUSES,
    END_OF_TICK,
    FREE,
    PLAYING,
    QUEUE,
    RATE,
    RELEASED,
    SLOTS,
    STATE,
    Request,
)
from balloon_app.audio.master import copy_out, limit, reverberate
from balloon_app.audio.voices import (
    add_to_mix,
    advance,
    low_pass,
    make_room,
    renew_loops,
    resample,
    spatialise,
    start_voice,
)
from balloon_app.base.errors import checked_array
from balloon_app.base.jit import c_function
from balloon_app.base.native import load_acquire, store_release
from balloon_app.base.records import record_at
from balloon_app.base.vectors import Vector

WORLD_LIMIT = 1e9  # m


@dataclass(frozen=True)
class Listener:
    """A head that stays level, with y up. `forward` may have any length."""

    position: Vector = (0.0, 0.5, 1.5)  # m
    forward: Vector = (0.0, 0.0, -1.0)

    def __post_init__(self) -> None:
        for name in ("position", "forward"):
            vector = checked_array(name, getattr(self, name), (3,), WORLD_LIMIT, "m")
            object.__setattr__(self, name, tuple(vector.tolist()))

    def axes(self) -> tuple[Vector, Vector]:
        """Unit vectors ahead and to the right. Looking straight up or down, right is +x."""
        x, y, z = self.forward
        length, level = math.hypot(x, y, z), math.hypot(x, z)
        forward = (x / length, y / length, z / length) if length else (0.0, 0.0, -1.0)
        return forward, (-z / level, 0.0, x / level) if level else (1.0, 0.0, 0.0)


WRITTEN, READ = (STATE.fields[name][1] for name in ("written", "read"))  # type: ignore[index]


class Reverb(NamedTuple):
    size: float  # scale of the delays
    seconds: float  # for the echo to fall by 60 dB
    cutoff: float  # Hz; each reflection loses some of what lies above
    wet: float


SPACES = {
    "dry": Reverb(1, 1, 1000, 0),
    "room": Reverb(0.3, 0.42, 9000, 0.06),
    "cave": Reverb(1, 2.8, 5500, 0.11),
}
DELAYS = np.array([2129, 2593, 3011, 3499, 4051, 4597, 5279, 6037, 331, 467, 733, 1091])  # frames, all prime


@functools.cache
def _compile() -> tuple[Any, Any]:
    def fill(device: Any, output: Any, _input: Any, frames: int) -> None:
        """miniaudio's data callback. The word before the device holds the address of the state."""
        address = device[-1]
        state = record_at(address, STATE)
        written = load_acquire(address + WRITTEN)
        for index in range(state.read, written):
            request = state.queue[index % QUEUE]
            if not renew_loops(state, request) and make_room(state, request):
                start_voice(state, request)
        store_release(address + READ, written)

        sent = copy_out(state, output, 0, frames)
        while sent < frames:
            for slot in range(SLOTS):
                voice = state.voices[slot]
                if voice.status != FREE:
                    spatialise(state, voice)
                    for channel in range(voice.request.channels):
                        resample(state, voice, channel)
                        low_pass(state, voice, channel)
                    add_to_mix(state, voice)
                    advance(voice)
            reverberate(state)
            limit(state)
            sent = copy_out(state, output, sent, frames)
        state.callbacks += 1

    def publish(address: int, count: int) -> None:
        store_release(address, count)

    device, buffer = types.CPointer(types.int64), types.CPointer(types.float32)
    return (
        c_function(fill, device, buffer, types.voidptr, types.uint32),
        c_function(publish, types.int64, types.int64),
    )


class Mixer:
    """One thread sends requests. Either the same thread renders, or a device calls `callback`."""

    def __init__(self) -> None:
        fill, publish = _compile()
        self._memory = np.zeros(1, STATE)
        self._state = self._memory[0]
        self._state["reduction"] = 1
        self.address: int = self._memory.ctypes.data
        self.callback: int = fill.address
        self._fill = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3, ctypes.c_uint32)(fill.address)
        # PYFUNCTYPE keeps the GIL: winning it back from a busy thread could take 5 ms.
        self._publish = ctypes.PYFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(publish.address)
        self._written = 0

    @property
    def callbacks(self) -> int:
        """How many buffers have been filled."""
        return int(self._state["callbacks"])

    @property
    def voices(self) -> int:
        """How many voices are in use."""
        return int(np.isin(self._state["voices"]["status"], (PLAYING, RELEASED)).sum())

    def send(self, requests: Sequence[Request]) -> None:
        """Queue one tick's requests. If the reader has stalled, the whole tick is dropped."""
        batch = [*requests[: QUEUE // 2], Request(END_OF_TICK)]
        if self._written + len(batch) - int(self._state["read"]) > QUEUE:
            return
        queue = self._state["queue"]
        for index, request in enumerate(batch, self._written):
            queue[index % QUEUE] = request
        self._written += len(batch)
        self._publish(self.address + WRITTEN, self._written)

    def set_listener(self, listener: Listener) -> None:
        self._state["ear"] = listener.position
        self._state["forward"], self._state["rightward"] = listener.axes()

    def set_gains(self, gains: dict[str, float]) -> None:
        """Linear gains for each bus and for "master"."""
        self._state["bus_gain"] = [gains[bus] for bus in BUSES]
        self._state["master_gain"] = gains["master"]
        if not self.callbacks:
            self._state["master"] = gains["master"]

    def set_space(self, space: Reverb) -> None:
        wanted = self._state["next_space"]
        delays = (DELAYS * space.size).astype(int) | 1
        wanted["delays"] = delays
        wanted["feedback"] = 1e-3 ** (delays[: len(wanted["feedback"])] / (RATE * space.seconds))
        wanted["brightness"] = 1 - math.exp(-2 * math.pi * space.cutoff / RATE)
        wanted["wet"] = space.wet
        wanted["serial"] += 1

    def render(self, frames: int) -> NDArray[np.float32]:
        """The next frames, shape (frames, 2), from the very function that a device would call."""
        output = np.empty((frames, 2), np.float32)
        header = ctypes.c_int64(self.address)
        self._fill(ctypes.addressof(header) + ctypes.sizeof(header), output.ctypes.data, None, frames)
        return output
