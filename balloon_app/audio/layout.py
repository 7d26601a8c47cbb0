"""The buses, and the one block of memory that Python and the audio thread share."""

from typing import NamedTuple

import numpy as np

BUSES = ("music", "effects", "ambience")

# Slider positions from 0 to 1. The gain is the square, which the ear hears as an even scale.
DEFAULT_VOLUMES = {"master": 1.0, "music": 0.5, "effects": 1.0, "ambience": 1.0}


SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
RATE = 48_000  # frames/s
BLOCK = 80  # frames mixed at a time: a tenth of a tick, and the limiter's look-ahead
BLOCK_SECONDS = BLOCK / RATE
VOICES = 64
SLOTS = 2 * VOICES  # a stolen voice keeps its slot while it fades
QUEUE = 2048  # requests in flight
MAX_STEP = 8.0  # clip frames per output frame
PADDING = int(MAX_STEP * BLOCK) + 4  # frames after a clip's end, so that a block needs no bounds check

REVERB_LINES = 8
DIFFUSERS = 4
LINE_FRAMES = 8192  # a power of two, longer than any delay

END_OF_TICK = -1  # a request with this handle releases every loop that was not asked for again


class Request(NamedTuple):
    """Play a clip once (handle 0), or keep the loop with this handle going for another tick."""

    handle: int
    address: int = 0  # of the clip's int16 samples, one padded channel after the other
    frames: int = 0
    channels: int = 1
    start: int = 0  # frame
    group: int = 0  # voices of one group count against one limit
    limit: int = 1
    priority: int = 0
    bus: int = 0
    gain: float = 0.0
    step: float = 1.0  # clip frames per output frame
    brightness: float = 1.0  # one-pole low-pass coefficient; 1 lets everything through
    reverb: float = 0.0
    fade_in: float = 0.0  # s
    fade_out: float = 0.0  # s
    near: float = 0.0  # m, within which it is at full loudness
    range: float = 0.0  # m, beyond which it is silent; 0 if it has no position
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


REQUEST = np.dtype(list(Request.__annotations__.items()), align=True)

FREE, PLAYING, RELEASED, STOLEN = range(4)

VOICE = np.dtype(
    [
        ("request", REQUEST),
        ("status", int),
        ("renewed", int),  # whether this tick asked for the loop again
        ("age", int),  # blocks
        ("cursor", float),  # frames into the clip
        ("fade", float),  # 0..1
        # These glide towards what the request and the listener call for.
        ("step", float),
        ("brightness", float),
        ("level", float, 3),  # left, right, reverb; before the fade
        ("applied", np.float32, 3),  # `level` times the fade, at the end of the last block
        ("filtered", np.float32, 2),
    ],
    align=True,
)

SPACE = np.dtype(
    [
        ("serial", int),  # changes when the rest does
        ("wet", float),
        ("brightness", float),  # one-pole coefficient in each feedback line
        ("delays", int, REVERB_LINES + DIFFUSERS),  # frames
        ("feedback", np.float32, REVERB_LINES),
    ],
    align=True,
)

STATE = np.dtype(
    [
        # Written by Python. Levels are smoothed on reading, so a half-written set does no harm.
        ("written", int),  # requests so far; published with release ordering
        ("queue", REQUEST, QUEUE),
        ("ear", float, 3),
        ("rightward", float, 3),
        ("forward", float, 3),
        ("bus_gain", float, len(BUSES)),
        ("master_gain", float),
        ("next_space", SPACE),
        # Written by the audio thread.
        ("read", int),  # requests so far
        ("callbacks", int),
        ("voices", VOICE, SLOTS),
        ("neighbours", np.int64, BLOCK),  # for each frame, the four int16 samples round it
        ("source", np.float32, (2, BLOCK)),  # one voice, resampled
        ("mix", np.float32, (3, BLOCK)),  # left, right, reverb
        ("space", SPACE),
        ("wet", float),
        ("lines", np.float32, (REVERB_LINES + DIFFUSERS, LINE_FRAMES + 16)),  # staggered across cache sets
        ("line_cursor", int),
        ("taps", np.float32, (REVERB_LINES, BLOCK)),
        ("damped", np.float32, REVERB_LINES),
        ("held", np.float32, (2, BLOCK)),  # the block that waits in the limiter
        ("held_peak", float),
        ("reduction", float),  # the limiter's gain
        ("master", float),
        ("output", np.float32, (BLOCK, 2)),
        ("unsent", int),  # frames at the end of `output`
    ],
    align=True,
)
