"""The sound device. It calls the mixer's C function directly, so sound never waits for the GIL."""

import ctypes
import functools
import math
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from miniaudio import Backend, ffi, get_enabled_backends, lib

from balloon_app.audio.layout import RATE
from balloon_app.audio.mixer import Mixer
from balloon_app.base.errors import UserError

PERIOD_FRAMES = 480  # 10 ms
STALL_SECONDS = 2.0
STALL_CHECKS = 10  # a computer that wakes from sleep has let seconds pass, but no checks
CLOSE_SECONDS = 0.5
RETRY_SECONDS = 2.0  # between looks for a device
HEADER_WORDS = 8  # before the device, keeping it aligned

# The null backend only pretends to play. JACK prints when it finds no server, and ALSA reaches it anyway.
REAL_BACKENDS = [each for each in Backend if each not in (Backend.NULL, Backend.CUSTOM, Backend.JACK)]


@functools.cache
def _quieten_alsa() -> object:
    """Without a card ALSA prints a page of errors. The cache keeps it and its new handler alive."""
    if sys.platform != "linux":
        return None
    try:
        alsa = ctypes.CDLL("libasound.so.2")
    except OSError:
        return None
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    alsa.snd_lib_error_set_handler(handler)
    return alsa, handler


def _closer(device: Any, context: Any, in_use: object) -> Callable[[], None]:
    """A function that closes the device, but waits only a while: a driver that lost its server hangs.

    Its thread starts now, because an interpreter that is exiting starts no more.
    """
    asked = threading.Event()

    def release(_kept_alive: object) -> None:
        asked.wait()
        lib.ma_device_uninit(device)
        lib.ma_context_uninit(context)

    thread = threading.Thread(target=release, args=(in_use,), name="sound-close", daemon=True)
    thread.start()

    def close() -> None:
        asked.set()
        thread.join(CLOSE_SECONDS)

    return close


class Device:
    """Plays a mixer on the default output until closed. Raises UserError if there is none."""

    def __init__(self, mixer: Mixer, owner: object, backends: Sequence[Backend] | None = None) -> None:
        """`owner` holds the samples that the mixer reads, and is kept alive for as long as it may."""
        _quieten_alsa()
        memory = np.zeros(HEADER_WORDS + ffi.sizeof("ma_device") // 8 + 1, np.int64)
        memory[HEADER_WORDS - 1] = mixer.address
        self._device = ffi.cast("ma_device *", memory[HEADER_WORDS:].ctypes.data)
        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.sampleRate = RATE
        config.playback.channels = 2
        config.playback.format = lib.ma_format_f32
        config.periodSizeInFrames = PERIOD_FRAMES
        config.dataCallback = ffi.cast(ffi.typeof(config.dataCallback), mixer.callback)
        name = ffi.new("char[]", b"Balloon")
        context = self._start(config, name, REAL_BACKENDS if backends is None else backends)
        self.close = weakref.finalize(self, _closer(self._device, context, (memory, name, mixer, owner)))
        self.mixer = mixer
        self._callbacks, self._heard_at, self._checks = -1, time.monotonic(), 0

    def _start(self, config: Any, name: Any, backends: Sequence[Backend]) -> Any:
        """A backend can load and still have no device, so each is tried all the way."""
        settings = lib.ma_context_config_init()
        settings.pulse.pApplicationName = name
        enabled = get_enabled_backends()
        for backend in (each for each in backends if each in enabled):
            context, choice = ffi.new("ma_context *"), ffi.new("ma_backend[]", [backend.value])
            if lib.ma_context_init(choice, 1, ffi.addressof(settings), context) != lib.MA_SUCCESS:
                continue
            if lib.ma_device_init(context, ffi.addressof(config), self._device) == lib.MA_SUCCESS:
                if lib.ma_device_start(self._device) == lib.MA_SUCCESS:
                    return context
                lib.ma_device_uninit(self._device)
            lib.ma_context_uninit(context)
        raise UserError("No sound device was found: playing without sound")

    def is_playing(self) -> bool:
        """Whether it still asks for sound. Drivers do not reliably announce that they have stopped."""
        callbacks, now = self.mixer.callbacks, time.monotonic()
        if callbacks != self._callbacks:
            self._callbacks, self._heard_at, self._checks = callbacks, now, 0
        self._checks += 1
        return self._checks < STALL_CHECKS or now - self._heard_at < STALL_SECONDS


class DeviceSearch:
    """Looks for a device now and then, on another thread: asking a driver can take a second.

    Each device gets a mixer of its own, so that a lost one which wakes up cannot race with it.
    """

    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._found: Device | None = None
        self._due = time.monotonic() + RETRY_SECONDS

    def poll(self) -> Device | None:
        if self._found is None and time.monotonic() >= self._due:
            self._due = math.inf
            threading.Thread(target=self._look, name="sound-search", daemon=True).start()
        return self._found

    def _look(self) -> None:
        with suppress(UserError, RuntimeError):  # No device yet, or the interpreter is exiting.
            self._found = Device(Mixer(), self._owner)
        self._due = time.monotonic() + RETRY_SECONDS
