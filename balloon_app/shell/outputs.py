"""The folder that pictures, clips, scenes and models go into."""

import os
import secrets
import tempfile
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, fresh_path
from balloon_app.shell.jobs import Jobs


def require_writable(folder: Path) -> None:
    """Refuse a folder that files cannot go into, without making it."""
    folder = folder.absolute()
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        with tempfile.NamedTemporaryFile(dir=nearest):
            pass
    except (OSError, StopIteration) as error:
        reason = getattr(error, "strerror", None) or "there is no such drive"
        raise UserError(f"cannot write in {folder}: {reason}") from None


def write_new(folder: Path, stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Have `write` fill a new file. It is named last, as another writer may finish in the meantime."""
    require_writable(folder)
    draft = folder / f".{stem}-{secrets.token_hex(6)}{suffix}"
    with atomic_write(draft) as scratch:
        write(scratch)
    try:
        return draft.rename(fresh_path(folder, stem, suffix))
    except OSError as error:
        raise UserError(f"cannot write in {folder}: {error.strerror or error}") from error


class OutputFolder:
    """Writes new files in the background, and says where they are."""

    def __init__(self, path: Path, jobs: Jobs, say: Callable[[str], None]) -> None:
        self.path, self._jobs, self._say = path, jobs, say

    def write(self, stem: str, suffix: str, write: Callable[[Path], object]) -> None:
        self._jobs.run(lambda: write_new(self.path, stem, suffix, write), self._say_saved)

    def announce(self, saved: Future[Path]) -> None:
        """Of a file that something else is writing."""
        self._jobs.when_done(saved, self._say_saved)

    def _say_saved(self, path: Path) -> None:
        self._say(f"Saved {path}")
