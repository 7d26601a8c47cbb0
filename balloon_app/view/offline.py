"""Pictures and clips of a world, with no display."""

import base64
import inspect
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.files import WriteError, atomic_write, user_path
from balloon_app.base.tick import TICK, TICKS_PER_SECOND
from balloon_app.physics.world import World
from balloon_app.render.context import headless_context, release_context
from balloon_app.render.quality import Quality
from balloon_app.shell.capture import clips
from balloon_app.shell.outputs import require_usable_name, require_writable
from balloon_app.view.camera import Camera, Pose, Size, frame, frame_clip
from balloon_app.view.renderer import Renderer
from balloon_app.view.snapshot import Colours, Reader, Snapshot
from balloon_app.view.stretch import top_of_scale

EachTick = Callable[[World], object] | None

LONGEST_SIDE = 8192  # px
LONGEST_CLIP = 600.0  # s
SHARP_SHADOWS_ABOVE = 1200  # px


def picture(
    world: World, size: Size = (640, 360), colours: Colours = None, *, camera: Camera | None = None
) -> Image.Image:
    """The world as it is now, as an RGB Pillow image.

    `colours` is like `{balloon: "gold", crate: (0.2, 0.4, 1)}`, or is "stretch" to chart that on the skins.
    Without a `camera`, whatever is there is framed.
    """
    reader, size = Reader(world, colours, camera), checked_size(size)
    with _darkroom(size) as capture:
        shot = reader.read()
        return capture(shot, frame(shot.layout, reader.camera, size), top_of_scale(most_stretch(shot)))


@dataclass(frozen=True)
class Clip(os.PathLike[str]):
    """Made by `record`. It plays in a notebook, and can be used as its path."""

    path: Path | None
    suffix: str
    _data: bytes = field(default=b"", repr=False)  # if it has no file

    @property
    def data(self) -> bytes:
        return self.path.read_bytes() if self.path else self._data

    def __fspath__(self) -> str:
        if self.path is None:
            raise ValueError("this clip was recorded without a path; its bytes are in `data`")
        return str(self.path)

    def _repr_html_(self) -> str:
        encoded = base64.b64encode(self.data).decode()
        if self.suffix == ".mp4":
            return f'<video src="data:video/mp4;base64,{encoded}" controls autoplay loop muted></video>'
        return f'<img src="data:image/{self.suffix[1:]};base64,{encoded}" alt="A clip of the world">'


def record(
    world: World,
    path: str | os.PathLike[str] | None = None,
    seconds: float = 3.0,
    size: Size = (640, 360),
    each_tick: EachTick = None,
    *,
    colours: Colours = None,
    camera: Camera | None = None,
    overwrite: bool = False,
) -> Clip:
    """Step the world for `seconds`, and write what happens as .mp4, .webp or .gif.

    `each_tick(world)` is called before every tick. With no `path` the clip is only returned, for a notebook.
    """
    reader, size = Reader(world, colours, camera), checked_size(size)
    ticks = round(checked_number("seconds", seconds, TICK, LONGEST_CLIP, "s") * TICKS_PER_SECOND)
    check_each_tick(each_tick)
    if path is None:
        with tempfile.TemporaryDirectory() as folder:
            _film(reader, scratch := Path(folder, "clip.webp"), ticks, size, each_tick)
            return Clip(None, ".webp", scratch.read_bytes())
    file = _checked_path(path, overwrite)
    if (
        file.suffix.lower() == ".gif"
        and size[0] * size[1] * seconds * clips.FRAME_RATES[".gif"] > clips.GIF_PIXELS
    ):
        raise UserError("that GIF would be too large; lower size or seconds, or write .webp or .mp4")
    _film(reader, file, ticks, size, each_tick)
    return Clip(file.absolute(), file.suffix.lower())


def _film(reader: Reader, path: Path, ticks: int, size: Size, each_tick: EachTick) -> None:
    """All that can be refused comes first. Then all is stepped, so that the camera knows what is coming."""
    rate = clips.FRAME_RATES[path.suffix.lower()]
    with _darkroom(size) as capture, tempfile.TemporaryFile() as spool:
        reel = _Reel(spool)
        for tick in range(ticks):
            if tick % (TICKS_PER_SECOND // rate) == 0:
                reel.append(reader.read())
            if each_tick:
                each_tick(reader.world)
            reader.world.step()
            reader.note_tick()
        poses = frame_clip([shot.layout for shot in reel.shots], reader.camera, size, rate)
        top = top_of_scale(reel.most_stretch)
        images = (capture(shot, pose, top) for shot, pose in zip(reel, poses, strict=True))
        with atomic_write(path) as draft:
            clips.write_clip(draft, ((number / rate, image) for number, image in enumerate(images)))


class _Reel:
    """Snapshots whose vertices wait in a file, as a long clip's would not fit in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.shots: list[Snapshot] = []
        self.most_stretch, self._file = 1.0, file

    def append(self, shot: Snapshot) -> None:
        self.most_stretch, nothing = max(self.most_stretch, most_stretch(shot)), np.zeros(0, np.float32)
        np.save(self._file, shot.balloons.vertices)
        if shot.stretches is not None:
            np.save(self._file, shot.stretches)
            shot = replace(shot, stretches=nothing)
        self.shots.append(_with_vertices(shot, nothing))

    def __iter__(self) -> Iterator[Snapshot]:
        self._file.seek(0)
        for shot in self.shots:
            shot = _with_vertices(shot, np.load(self._file))
            yield shot if shot.stretches is None else replace(shot, stretches=np.load(self._file))


def _with_vertices(shot: Snapshot, vertices: Any) -> Snapshot:
    return replace(shot, balloons=replace(shot.balloons, vertices=vertices, earlier_vertices=vertices))


def most_stretch(shot: Snapshot) -> float:
    return 1.0 if shot.stretches is None else float(shot.stretches.max(initial=1))


@contextmanager
def _darkroom(size: Size) -> Iterator[Callable[[Snapshot, Pose, float], Image.Image]]:
    """Yields `Renderer.capture`, in a GL context of its own.

    A thread has one current context. So on Linux this has a thread too, and leaves the caller's alone.
    Elsewhere the context is a hidden window's, which belongs on the main thread.
    """
    with ThreadPoolExecutor(1, "view") as thread, ExitStack() as cleanup:

        def run(work: Callable[..., Any], *arguments: object) -> Any:
            return thread.submit(work, *arguments).result() if sys.platform == "linux" else work(*arguments)

        ctx = run(headless_context)
        cleanup.callback(run, release_context, ctx)
        renderer = run(Renderer, ctx, Quality.HIGH if max(size) > SHARP_SHADOWS_ABOVE else Quality.MEDIUM)
        cleanup.callback(run, renderer.release)
        run(renderer.resize, size)
        yield lambda *arguments: run(renderer.capture, *arguments)


def checked_size(size: object) -> Size:
    if not (isinstance(size, tuple | list | np.ndarray) and np.shape(np.array(size, object)) == (2,)):
        raise ValueError(f"size must be a width and a height in pixels, like (640, 360), not {size!r:.60}")
    width, height = (checked_integer("each side of size", side, 1, LONGEST_SIDE) for side in size)
    return width, height


def check_each_tick(each_tick: Any) -> None:
    try:
        if each_tick is not None:
            inspect.signature(each_tick).bind("the world")
    except TypeError:
        raise ValueError(
            f"each_tick must be a function that takes the world, not {each_tick!r:.60}"
        ) from None
    except ValueError:  # Some built-in functions do not tell what they take.
        pass


def _checked_path(name: object, overwrite: bool) -> Path:
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise ValueError(f"path must be the name of a file, not {name!r:.60}")
    path = user_path(name)
    if path.suffix.lower() not in clips.FRAME_RATES:
        raise WriteError(path, f"the name must end in {', '.join(clips.FRAME_RATES)}")
    if not os.path.isdir(path.parent):
        raise WriteError(path, f"there is no folder {path.parent}")
    try:
        found = path.stat()
    except FileNotFoundError:
        found = None
    except OSError as error:
        raise WriteError(path, error.strerror or str(error)) from None
    if found and not stat.S_ISREG(found.st_mode):
        raise WriteError(path, "it is a folder" if path.is_dir() else "it is not a file")
    if found and found.st_size and not overwrite:
        raise UserError(f"{path} already exists; choose another name, or pass overwrite=True to replace it")
    if found and not (found.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise WriteError(path, "it is write-protected")
    require_writable(path.parent)
    require_usable_name(path)
    clips.require_encoder(path.suffix.lower())
    return path
