"""Work that has not been saved is kept in the settings' folder."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from balloon_app.base.codec import Table
from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.definition import TieEnd
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.settings import config_folder
from balloon_app.toy.features.drafts.label import Photograph, prepare_labelled
from balloon_app.toy.files import SCENE_SUFFIX, write_scene
from balloon_app.toy.rules.history import Snapshot, take_snapshot
from balloon_app.toy.rules.toy import Toy

EVERY = 2.0  # s
MOST_DRAFTS = 30


def folder() -> Path:
    return config_folder() / "unsaved"


def newest_first(place: Path, pattern: str) -> list[tuple[float, Path]]:
    """Files, each with when it was written."""
    found = []
    with suppress(OSError):
        for path in place.glob(pattern):
            with suppress(OSError):  # Another window may have removed it.
                found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def left_over() -> list[Path]:
    """The newest first."""
    return [path for _, path in newest_first(folder(), f"draft-*{SCENE_SUFFIX}")]


def delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _new_path() -> Path:
    return folder() / f"draft-{secrets.token_hex(4)}{SCENE_SUFFIX}"


class Draft:
    """Of one toy. Work that is taken up again comes with the `path` that it was left at."""

    def __init__(
        self, toy: Toy, jobs: Jobs, photograph: Photograph = lambda: None, path: Path | None = None
    ) -> None:
        self._toy, self._jobs, self._photograph = toy, jobs, photograph
        self.path = path or _new_path()
        self._seen: Snapshot | None = take_snapshot(toy.rules)  # at the last look
        self._saved = None if path else self._seen
        self._written = self._seen if path else None  # what the file holds
        self._cleared = False  # whether that work has left the room since
        self._retake = False  # whether its thumbnail was taken just after a change, with things in motion
        self._wait = EVERY
        self._failed = False  # The player is told so once, and not at every change.

    @property
    def unsaved(self) -> bool:
        """Whether its file holds any work."""
        return self._written is not None

    def tend(self, seconds: float) -> None:
        self._wait -= seconds
        if self._wait < 0:
            self.keep()

    def keep(self) -> None:
        self._wait, now = EVERY, take_snapshot(self._toy.rules)
        changed = now != self._seen
        if not (changed or self._retake):
            return
        self._seen, self._retake, path = now, False, self.path
        if not self._is_work(now):
            self._cleared = self.unsaved  # The last work stays, in case it was popped or reset by mistake.
        elif now == self._saved:
            self._written = None
            self._jobs.run(lambda: delete(path))
        else:
            if self._cleared and now != self._written:
                self.path = path = _new_path()
            self._written, self._cleared, self._retake = now, False, changed
            data = prepare_labelled(self._toy, self._photograph)
            self._jobs.run(lambda: self._write(path, data))

    def saving(self) -> Callable[[], None]:
        """The scene is being saved as it is now. Returns what to call once it has been."""
        now = take_snapshot(self._toy.rules)

        def saved() -> None:
            self._saved, self._seen = now, None
            self.keep()

        return saved

    def _is_work(self, snapshot: Snapshot) -> bool:
        """Mere play, such as poking or adding a face, is not. Nor is a balloon that an experiment holds."""
        scene = self._toy.scene
        arranged = not (scene.opens_lab and scene.view)
        return any(part.is_work for part in snapshot.parts.values()) or any(
            (one.held_at and arranged)
            or replace(one.decoration, face=None) != BARE
            or one.form.sewn
            or any(isinstance(tie.far, TieEnd) for tie in one.ties)
            for one in snapshot.balloons.values()
        )

    def _write(self, path: Path, data: Callable[[], Table]) -> None:
        try:
            with atomic_write(path) as scratch:
                write_scene(scratch, data())
        except UserError as error:
            if not self._failed:
                self._failed = True
                raise UserError(f"Unsaved work is not being kept: {error}") from None
        for old in left_over()[MOST_DRAFTS:]:
            delete(old)
