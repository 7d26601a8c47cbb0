"""Small copies of picture files, which are read on a thread as they come into view."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageOps

from balloon_app.base.errors import UserError

SIDE = 200  # px
_MOST_KEPT = 400


def _thumbnail(path: Path) -> Image.Image | None:
    from balloon_app.making.formats.references import read_file
    from balloon_app.making.pictures.opening import open_picture

    try:
        return ImageOps.contain(open_picture(read_file(path), path.suffix.lower(), 2 * SIDE)[0], (SIDE, SIDE))
    except (UserError, ValueError):  # Choosing it will say what is wrong.
        return None


class Thumbnails:
    def __init__(self) -> None:
        self._reader = ThreadPoolExecutor(1, "thumbnails")
        self._made: dict[Path, Future[Image.Image | None]] = {}

    def of(self, path: Path) -> Image.Image | None:
        """None until it is ready. Only a few wait at a time, so scrolling leaves no backlog."""
        if path not in self._made and sum(not job.done() for job in self._made.values()) < 8:
            if len(self._made) >= _MOST_KEPT:
                del self._made[next(iter(self._made))]
            self._made[path] = self._reader.submit(_thumbnail, path)
        job = self._made.get(path)
        return job.result() if job and job.done() else None
