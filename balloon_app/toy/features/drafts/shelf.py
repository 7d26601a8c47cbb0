"""The player's own work, for the gallery: drafts, and the scenes in the output folder."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.services import Services
from balloon_app.toy import files
from balloon_app.toy.features.drafts import drafts
from balloon_app.toy.features.drafts.label import Label, Photograph, read_label
from balloon_app.toy.panels.actions import ShelfAction
from balloon_app.toy.panels.status import ShelfItem
from balloon_app.toy.rules.toy import Toy

MOST_SAVED = 30  # scenes that are shown
LOOK_AGAIN = 1.0  # s, while the gallery is open
NOTICE = "Your unsaved work is kept under Scenes"
_DISCARDED = ".discarded"  # in place of a draft's suffix
_TOLD = "announced"  # an empty file, touched when the notice is given


class Shelf:
    def __init__(self, services: Services, toy: Toy, photograph: Photograph) -> None:
        self.items: tuple[ShelfItem, ...] = ()  # the newest first
        self._services, self._toy, self._photograph = services, toy, photograph
        self._jobs = Jobs(services.toasts.complain)  # At a first start, the shell's wait for the compiler.
        self.draft = drafts.Draft(toy, self._jobs, photograph)
        self._discarded: set[Path] = set()  # since the gallery was opened, so still on show, to be put back
        self._labels: dict[tuple[float, Path], Label | None] = {}
        self._age = math.inf  # s, of `items`

    def greet(self) -> None:
        """At a start, mention drafts that have never been mentioned."""
        newest, told = (drafts.newest_first(drafts.folder(), name)[:1] for name in ("draft-*.json", _TOLD))
        if newest > told:
            self._mention()

    def start(self, toy: Toy, path: Path | None = None) -> None:
        """Another toy takes over. `path` is the draft that it was opened from."""
        if toy is not self._toy:
            self.draft.keep()
            if self.draft.unsaved and not path:  # Another scene must not seem to have thrown it away.
                self._mention()
            self._toy, self.draft = toy, drafts.Draft(toy, self._jobs, self._photograph, path)

    def update(self, seconds: float) -> None:
        self.draft.tend(seconds)
        if self._services.popup != "menu":
            if self._discarded:
                self.items = tuple(item for item in self.items if not item.discarded)
            self._discarded, self._age = set(), math.inf
        elif self._age > LOOK_AGAIN:
            self._look()
        self._age += seconds
        self._jobs.collect()

    def perform(self, action: ShelfAction, start: Callable[[Toy], None]) -> None:
        path = action.item.path

        def opened(toy: Toy) -> None:
            self.start(toy, path if action.item.draft else None)
            start(toy)

        if action.deed == "open":
            self.draft.keep()
            self._jobs.run(lambda: files.open_scene(path), opened)
            return
        if action.deed == "discard":
            self._discarded.add(path)
            self._jobs.run(lambda: _discard(path))
        else:
            self._discarded.discard(path)
            self._jobs.run(lambda: _rename(path.with_suffix(_DISCARDED), path))
        self.items = tuple(replace(one, discarded=one.path in self._discarded) for one in self.items)

    def finish(self) -> None:
        """Wait for what is being read or written."""
        self._jobs.collect(patiently=True)

    def release(self) -> None:
        self.draft.keep()
        self._jobs.close()

    def _mention(self) -> None:
        def note_it() -> None:
            with suppress(OSError):  # It is only said again.
                (drafts.folder() / _TOLD).touch()

        if "shelf" not in self._services.tried:
            self._services.tried.add("shelf")
            self._services.toasts.tell(NOTICE, quiet=True)
            self._jobs.run(note_it)

    def _look(self) -> None:
        def show(items: list[ShelfItem]) -> None:
            kept = [one for one in self.items if one.discarded]
            kept += [one for one in items if one.path not in self._discarded]
            self.items, self._age = tuple(sorted(kept, key=lambda one: -one.written)), 0.0

        if self._age == math.inf:
            self.draft.keep()
        self._age = -math.inf  # until it is done
        self._jobs.run(self._read, show)

    def _read(self) -> list[ShelfItem]:
        unsaved = drafts.newest_first(drafts.folder(), f"draft-*{files.SCENE_SUFFIX}")
        saved = drafts.newest_first(self._services.output.path, f"[!.]*{files.SCENE_SUFFIX}")[:MOST_SAVED]
        known = self._labels
        self._labels = {
            file: known[file] if file in known else read_label(file[1]) for file in unsaved + saved
        }
        return [
            ShelfItem(path, written, *label, draft=(written, path) in unsaved, open=path == self.draft.path)
            for (written, path), label in self._labels.items()
            if label
        ]


def _discard(path: Path) -> None:
    """The last few stay in the folder under another suffix."""
    for _, old in drafts.newest_first(drafts.folder(), f"*{_DISCARDED}")[drafts.MOST_DRAFTS :]:
        drafts.delete(old)
    _rename(path, path.with_suffix(_DISCARDED))


def _rename(path: Path, to: Path) -> None:
    try:
        path.replace(to)
    except OSError as error:
        raise UserError(f"cannot move {path}: {error.strerror}") from None
