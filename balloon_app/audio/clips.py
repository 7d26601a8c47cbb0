"""Sound files in and out."""

import functools
import io
import math
import re
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from miniaudio import ffi, lib
from numpy.typing import NDArray

from balloon_app.audio.layout import PADDING, RATE
from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.base.text import read_bytes

MAX_BYTES = 256 * 2**20
MAX_SAMPLES = 15 * 60 * RATE * 2  # a quarter of an hour of stereo
LOWEST_DIRECT_RATE = 22_050  # Hz; from here to RATE the mixer's own interpolation is clean enough
SEAM_SECONDS = 0.004
RATES = (1000, 768_000)  # Hz
WAV_MAX_BYTES = 2**32 - 64
_WAV_RATE = re.compile(rb"fmt .\0\0\0.{4}(.{4})", re.DOTALL)  # after the chunk's size, coding and channels

Frames = NDArray[np.float32]  # (frames, channels), −1..1


@dataclass(frozen=True, eq=False)
class Clip:
    samples: NDArray[np.int16]  # (channels, 1 + frames + PADDING); a loop's padding wraps round
    frames: int
    rate: int  # Hz

    @functools.cached_property
    def address(self) -> int:
        return self.samples.ctypes.data


@dataclass(frozen=True)
class Recording:
    """A sound file that is held in memory."""

    content: bytes
    called: str

    def __str__(self) -> str:
        return self.called


SoundFile = Path | Recording


@contextmanager
def _decoder(path: SoundFile) -> Iterator[tuple[Any, int]]:
    """And its rate. Python reads the file, so any name works anywhere, and the content decides the format."""
    content = path.content if isinstance(path, Recording) else read_bytes(path, MAX_BYTES)
    rate = None
    if content[8:12] == b"WAVE" and (header := _WAV_RATE.search(content, 12)):
        # miniaudio takes a WAV above 384 kHz for a damaged one, so it is not told the rate.
        rate = int.from_bytes(header[1], "little")
        content = content[: header.start(1)] + RATE.to_bytes(4, "little") + content[header.end(1) :]
    decoder = ffi.new("ma_decoder *")
    config = lib.ma_decoder_config_init(lib.ma_format_f32, 0, 0)  # as many channels and Hz as the file has
    if lib.ma_decoder_init_memory(content, len(content), ffi.addressof(config), decoder) != lib.MA_SUCCESS:
        raise UserError(f"{path} is damaged, or is not WAV, FLAC, Ogg Vorbis or MP3")
    try:
        rate = decoder.outputSampleRate if rate is None else rate
        if not RATES[0] <= rate <= RATES[1]:
            raise UserError(f"{path} has a rate of {rate:,} Hz: save it at {RATES[0]:,} to {RATES[1]:,} Hz")
        yield decoder, rate
    finally:
        lib.ma_decoder_uninit(decoder)


def _read(decoder: Any, frames: int) -> Frames:
    chunk = np.empty((frames, decoder.outputChannels), np.float32)
    count = ffi.new("ma_uint64 *")
    lib.ma_decoder_read_pcm_frames(decoder, ffi.from_buffer(chunk), frames, count)
    return chunk[: count[0]]


def check_file(path: Path) -> None:
    """Raise UserError unless the file starts like a sound. Much quicker than decoding it."""
    with _decoder(path) as (decoder, _):
        if not len(_read(decoder, 1)):
            raise UserError(f"{path} holds no sound")


def read_sound(path: SoundFile) -> tuple[Frames, int]:
    """The frames of a WAV, FLAC, Ogg Vorbis or MP3 file, and their rate."""
    with _decoder(path) as (decoder, rate):
        channels = decoder.outputChannels
        most = MAX_SAMPLES * min(rate, RATE) // RATE  # a low rate is raised afterwards
        chunks, total = [], 0
        while len(chunk := _read(decoder, 2**18 // channels)):
            total += chunk.size
            if total > most:
                raise UserError(f"{path} is longer than {most / channels / rate / 60:.1f} minutes")
            chunks.append(chunk)
    if not chunks:
        raise UserError(f"{path} holds no sound")
    frames = np.concatenate(chunks)
    if not np.isfinite(frames).all():
        raise UserError(f"{path} is damaged: some samples are not numbers")
    return frames, rate


def beginning_of(path: Path, seconds: float) -> bytes:
    """A sound file with at least these first seconds of another: itself, or a WAV if that is smaller."""
    with _decoder(path) as (decoder, rate):
        frames = _read(decoder, round(seconds * rate))
    if not len(frames) or not np.isfinite(frames).all():
        raise UserError(f"{path} is damaged, or holds no sound")
    if path.stat().st_size <= 2 * frames.size:
        return read_bytes(path, MAX_BYTES)
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((frames.shape[1], 2, rate, 0, "NONE", ""))
        writer.writeframes(_to_int16(frames).tobytes())
    return file.getvalue()


def _close_seam(frames: Frames, width: int) -> None:
    """Spread any jump from the end to the start over a few milliseconds, keeping the length."""
    slope = (frames[-1] - frames[-2] + frames[1] - frames[0]) / 2
    jump = frames[0] - frames[-1] - slope
    ramp = (0.5 - 0.5 * np.cos(np.linspace(0, np.pi, width)))[:, None] * jump / 2
    frames[-width:] += ramp
    frames[:width] -= ramp[::-1]


def load_clip(path: SoundFile, *, loop: bool, mono: bool) -> Clip:
    """Decode a file into what the mixer reads."""
    frames, rate = read_sound(path)
    if frames.shape[1] > (1 if mono else 2):
        frames = frames.mean(axis=1, keepdims=True)
    if not LOWEST_DIRECT_RATE <= rate <= RATE:
        from scipy.signal import resample_poly

        common = math.gcd(RATE, rate)
        frames = resample_poly(frames, RATE // common, rate // common, padtype="wrap" if loop else "constant")
        rate = RATE
    width = min(int(SEAM_SECONDS * rate), len(frames) // 2)
    if width > 1 and loop:
        _close_seam(frames, width)
    elif width > 1:
        frames[-width:] *= np.linspace(1, 0, width)[:, None]
    samples = np.pad(_to_int16(frames).T, ((0, 0), (1, PADDING)), "wrap" if loop else "constant")
    return Clip(np.ascontiguousarray(samples), len(frames), rate)


def _to_int16(frames: Frames) -> NDArray[np.int16]:
    scaled = np.clip(frames, -1, 32767 / 32768)
    scaled *= 32768
    return np.rint(scaled, out=scaled).astype(np.int16)


def write_wav(path: Path | str, frames: Frames | Iterable[Frames]) -> None:
    """Write stereo frames, or blocks of them as they come, as 16-bit WAV: whole or not at all."""
    blocks = [frames] if isinstance(frames, np.ndarray) else frames
    with atomic_write(Path(path)) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        for block in blocks:
            if block.ndim != 2 or block.shape[1] != 2:
                raise ValueError(f"frames must have shape (n, 2), not {block.shape}")
            if 4 * (file.tell() + len(block)) > WAV_MAX_BYTES:
                raise UserError(f"cannot write {path}: a WAV file holds six hours at most")
            file.writeframesraw(_to_int16(block).tobytes())
