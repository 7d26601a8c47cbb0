"""Work that has not been saved is kept in the settings' folder, and offered at the next start."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.scene.decor.decoration import BARE
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.settings import config_folder
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.files import SCENE_SUFFIX, write_scene
from balloon_app.toy.rules.history import Snapshot, take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import prepare_data

EVERY = 2.0  # s
MOST_DRAFTS = 10


def _folder() -> Path:
    return config_folder() / "unsaved"


def left_over() -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        drafts = _folder().glob(f"draft-*{SCENE_SUFFIX}")
        return sorted(drafts, key=lambda path: path.stat().st_mtime, reverse=True)
    return []


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _is_work(snapshot: Snapshot) -> bool:
    """Mere play, such as poking and bumping, is not."""
    made = (one.held_at or one.decoration != BARE or one.form.sewn for one in snapshot.balloons.values())
    return bool(snapshot.parts.keys() - {Banner.name}) or any(made)


class Draft:
    """Of one toy. Work that is taken up again comes with the `path` that it was left at."""

    def __init__(self, toy: Toy, jobs: Jobs, path: Path | None = None) -> None:
        self._toy, self._jobs = toy, jobs
        self._path = path or _folder() / f"draft-{secrets.token_hex(4)}{SCENE_SUFFIX}"
        self._kept: Snapshot | None = take_snapshot(toy.rules)
        self._saved = None if path else self._kept
        self._wait = EVERY
        self._failed = False  # The player is told so once, and not at every change.

    @property
    def left_behind(self) -> Path | None:
        """Where its work is, if there is any that has not been saved."""
        return self._path if self._kept and self._kept != self._saved and _is_work(self._kept) else None

    def tend(self, seconds: float) -> None:
        self._wait -= seconds
        if self._wait < 0:
            self.keep()

    def keep(self) -> None:
        self._wait, now = EVERY, take_snapshot(self._toy.rules)
        if now == self._kept:
            return
        self._kept = now
        if now == self._saved:
            self._jobs.run(lambda: discard(self._path))
        elif _is_work(now):  # Otherwise the last work stays, in case it was popped or reset by mistake.
            data = prepare_data(self._toy)
            self._jobs.run(lambda: self._write(data))

    def saving(self) -> Callable[[], None]:
        """The scene is being saved as it is now. Returns what to call once it has been."""
        now = take_snapshot(self._toy.rules)

        def saved() -> None:
            self._saved, self._kept = now, None
            self.keep()

        return saved

    def _write(self, data: Callable[[], dict[str, object]]) -> None:
        try:
            with atomic_write(self._path) as scratch:
                write_scene(scratch, data())
        except UserError as error:
            if not self._failed:
                self._failed = True
                raise UserError(f"Unsaved work is not being kept: {error}") from None
        for old in left_over()[MOST_DRAFTS:]:
            discard(old)
