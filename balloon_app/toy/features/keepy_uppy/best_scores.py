"""The best score in each scored scene, kept in one JSON file."""

import os
from pathlib import Path

from balloon_app.base import codec
from balloon_app.base.errors import UserError
from balloon_app.base.files import reading, updating
from balloon_app.shell.services import Services
from balloon_app.toy.rules.toy import Toy

FILE_NAME = "best-scores.json"
FORMAT, VERSION = "balloon-best-scores", 1
SIZE_LIMIT = 2**20  # bytes
_LARGEST = 10**9


def read_best(path: Path) -> dict[str, int]:
    """By scene. No file is no scores; a damaged or newer one is a UserError."""
    if not os.path.exists(path):
        return {}
    with reading(path):
        table = codec.read_json(path, FORMAT, VERSION, SIZE_LIMIT)
    with codec.naming(path):
        return codec.convert(table.get("best"), dict[str, codec.Count], "best")


def save_best(path: Path, scene: str, score: int) -> None:
    """Another window may have done better meanwhile. A bad file is kept."""
    with updating(path) as scratch:
        best = read_best(path)
        best[scene] = max(score, best.get(scene, 0))
        codec.write_json(scratch, FORMAT, VERSION, {"best": best})


class ScoreKeeper:
    """Gives one play of a scene its best score, and stores each better one in the background."""

    def __init__(self, services: Services, toy: Toy) -> None:
        self._jobs, self._toy, self._path = services.jobs, toy, services.settings.path.with_name(FILE_NAME)
        self._stored = _LARGEST  # Nothing is written until the file has been read.
        if toy.scene.scored:
            try:
                self._stored = read_best(self._path).get(toy.scene.name, 0)
                toy.rules.best = max(toy.rules.best, self._stored)
            except UserError as error:
                services.toasts.complain(f"{error}. Scores will not be kept.")

    def watch(self) -> None:
        if (best := self._toy.rules.best) > self._stored:
            self._stored = best
            self._jobs.run(lambda: save_best(self._path, self._toy.scene.name, best))
