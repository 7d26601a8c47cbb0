"""Where a clip's frames wait to be encoded."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PIL import Image

from balloon_app.base.files import WriteError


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
