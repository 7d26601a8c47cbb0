"""Writing frames as GIF, WebP or MP4. Frames arrive one at a time and wait on disk, not in memory."""

import io
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.files import WriteError
from balloon_app.base.optional import lack_of
from balloon_app.shell.launch import Report


class FrameStore:
    """Pictures in one nameless temporary file, which the system removes even after a kill."""

    def __init__(self) -> None:
        self._ends = [0]  # bytes
        with _blaming_the_temporary_folder():
            self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def append(self, image: Image.Image) -> None:
        with _blaming_the_temporary_folder():
            self._file.seek(self._ends[-1])
            image.save(self._file, "PNG", compress_level=1)
            self._file.flush()
        self._ends.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Image.Image:
        self._file.seek(self._ends[index])
        image = Image.open(io.BytesIO(self._file.read(self._ends[index + 1] - self._ends[index])))
        return image.copy()

    def close(self) -> None:
        with suppress(OSError):  # On a full disk, it tries again to write what nobody will read.
            self._file.close()


@contextmanager
def _blaming_the_temporary_folder() -> Iterator[None]:
    """It may be on another disk than the clip."""
    try:
        yield
    except OSError as error:
        folder = tempfile.tempdir or "the temporary folder"
        raise WriteError(f"the clip's frames in {folder}", error.strerror or str(error)) from error


# Frames a second. Each divides the 60 ticks of a second, and a GIF's delays are whole hundredths.
FRAME_RATES = {".gif": 20, ".webp": 30, ".mp4": 30}
GIF_PIXELS = 10**9  # in all frames together: Pillow holds them in memory

Shot = tuple[float, Image.Image]  # seconds from the start, and an RGB picture; or RGBA, but not for MP4
Sound = tuple[NDArray[np.float32], int]  # (n, 2) samples, and their rate

_LOUDEST = 0.75  # of full scale: AAC overshoots on a bang.
_PALETTE_FRAMES = 24
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_CLEAR = 255  # the index that the palette leaves free
_DITHER = 8  # levels of 255, from the darkest offset to the lightest


def missing_encoder(suffix: str) -> str:
    """What has to be installed to write this format, or ""."""
    return lack_of("av", "writing MP4") if suffix == ".mp4" else ""


def require_encoder(suffix: str) -> None:
    if problem := missing_encoder(suffix):
        raise UserError(problem)


def write_clip(
    path: Path,
    shots: Iterable[Shot],
    sound: Callable[[], Sound | None] = lambda: None,
    report: Report = lambda done: None,
) -> None:
    """Write by `path`'s suffix. `sound` is called after the last shot, for formats that carry it.

    `report` is told how much is done of any encoding that has to wait for the last shot.
    """
    suffix = path.suffix.lower()
    if suffix == ".mp4":
        _write_mp4(path, shots, sound)
        return
    with closing(FrameStore()) as frames:
        times = []
        for time, image in shots:
            frames.append(image)
            times.append(time)
        times.append(times[-1] + 1 / FRAME_RATES[suffix])
        write = _write_gif if suffix == ".gif" else _write_webp
        write(path, frames, times, report)


def _delays(times: list[float], step: int) -> list[int]:
    """Milliseconds in multiples of `step`, rounded so that errors do not add up."""
    marks = [round(1000 * time / step) * step for time in times]
    return [max(after - before, 20) for before, after in itertools.pairwise(marks)]


def _write_gif(path: Path, frames: FrameStore, times: list[float], report: Report) -> None:
    # One palette and a fixed dither pattern keep still pixels still: no flicker, and a small file.
    chosen = range(0, len(frames), max(1, len(frames) // _PALETTE_FRAMES))
    samples = np.concatenate([np.asarray(frames[index])[::3, ::3, :3] for index in chosen])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=20)
    (width, height), clear = frames[0].size, frames[0].mode == "RGBA"
    offsets = (_BAYER * _DITHER // 16 - _DITHER // 2).astype(np.int16)
    pattern = np.tile(offsets, (height // 4 + 1, width // 4 + 1))[:height, :width, None]

    def indexed(index: int) -> Image.Image:
        report((index + 1) / len(frames))
        pixels = np.asarray(frames[index])
        dithered = (pixels[..., :3] + pattern).clip(0, 255).astype(np.uint8)
        image = Image.fromarray(dithered).quantize(palette=palette, dither=Image.Dither.NONE)
        if clear:
            image.paste(_CLEAR, mask=Image.fromarray(pixels[..., 3] < 128))
        return image

    delays, colours = _delays(times, 10), bytes(palette.getpalette() or ())
    indexed(0).save(
        path,
        save_all=True,
        append_images=map(indexed, range(1, len(frames))),
        duration=delays if len(delays) > 1 else delays[0],
        loop=0,
        **({"transparency": _CLEAR, "disposal": 2} if clear else {"palette": colours, "optimize": True}),
    )


class _Animation(Image.Image):
    """Stored frames as one image, so that Pillow holds one of them at a time."""

    def __init__(self, frames: FrameStore, report: Report) -> None:
        super().__init__()
        self._frames, self._report = frames, report
        self.n_frames = len(frames)
        self.seek(0)

    def seek(self, frame: int) -> None:
        self._report((frame + 1) / self.n_frames)
        image = self._frames[frame]
        self.im, self._mode, self._size = image.im, image.mode, image.size


def _write_webp(path: Path, frames: FrameStore, times: list[float], report: Report) -> None:
    _Animation(frames, report).save(
        path, save_all=True, duration=_delays(times, 1), loop=0, quality=82, method=2
    )


def _write_mp4(path: Path, shots: Iterable[Shot], sound: Callable[[], Sound | None]) -> None:
    import av

    rate = FRAME_RATES[".mp4"]
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", rate, options={"crf": "19", "preset": "veryfast"})
        # Players assume BT.709 for HD pictures, so convert with it and say so.
        video.codec_context.colorspace = video.codec_context.color_primaries = 1
        video.codec_context.color_trc = 1
        packets = []  # Held back until it is known whether there is a sound stream.
        last = -1
        for time, image in shots:
            if last < 0:
                video.width, video.height = (side + side % 2 for side in image.size)  # H.264 wants even sides
            frame = av.VideoFrame.from_image(image).reformat(
                video.width, video.height, "yuv420p", dst_colorspace="ITU709"
            )
            last = max(last + 1, round(time * rate))
            frame.pts, frame.time_base = last, Fraction(1, rate)
            packets += video.encode(frame)
        packets += video.encode()

        if (track := sound()) is not None and len(track[0]):
            samples, sample_rate = track
            gain = _LOUDEST / max(float(abs(samples).max()), _LOUDEST)
            audio = container.add_stream("aac", sample_rate, layout="stereo")
            block = av.AudioFrame.from_ndarray(np.ascontiguousarray(gain * samples.T), "fltp", "stereo")
            block.sample_rate, block.pts = sample_rate, 0
            packets += [*audio.encode(block), *audio.encode()]
        container.mux(sorted(packets, key=lambda packet: float((packet.dts or 0) * (packet.time_base or 0))))
