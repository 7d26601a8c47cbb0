"""The folder that pictures, clips, scenes and models go into."""

import os
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.files import WriteError, sweep_drafts, write_new
from balloon_app.shell.jobs import Jobs


def require_usable_name(path: Path) -> None:
    """Refuse a new file's name that its folder would not take. On Windows only trying it tells."""
    if os.path.lexists(path) or not os.path.isdir(path.parent):
        return
    try:
        path.touch(exist_ok=False)
        path.unlink()
    except OSError as error:
        raise WriteError(path, error.strerror or str(error)) from None


def require_writable(folder: Path) -> None:
    """Refuse a folder that files cannot go into, without making it."""
    folder = folder.absolute()
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        # On Windows, tempfile would meet a refusal with all but endless retries.
        probe = nearest / f".{secrets.token_hex(6)}"
        probe.touch(exist_ok=False)
        probe.unlink()
    except (OSError, StopIteration) as error:
        reason = getattr(error, "strerror", None) or "there is no such drive"
        raise UserError(f"cannot write in {folder}: {reason}") from None


class OutputFolder:
    """Writes new files in the background, and says where they are."""

    def __init__(self, path: Path, jobs: Jobs, say: Callable[[str], None]) -> None:
        self.path, self._jobs, self._say = path, jobs, say
        jobs.run(lambda: sweep_drafts(path))

    def write(
        self, stem: str, suffix: str, write: Callable[[Path], object], then: Callable[[], None] = lambda: None
    ) -> None:
        def written(path: Path) -> None:
            self._say_saved(path)
            then()

        self._jobs.run(lambda: write_new(self.path, stem, suffix, write), written)

    def announce(self, saved: Future[Path]) -> None:
        """Of a file that something else is writing."""
        self._jobs.when_done(saved, self._say_saved)

    def _say_saved(self, path: Path) -> None:
        self._say(f"Saved {path}")
