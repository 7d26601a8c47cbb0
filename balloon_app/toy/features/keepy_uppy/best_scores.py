"""The best score in each scored scene, kept in one JSON file."""

import json
import os
from pathlib import Path

from balloon_app.base.errors import UserError, checked_integer
from balloon_app.base.files import updating
from balloon_app.base.text import read_text
from balloon_app.shell.services import Services
from balloon_app.toy.rules.toy import Toy

FILE_NAME = "best-scores.json"
FORMAT, VERSION = "balloon-best-scores", 1
SIZE_LIMIT = 2**16  # bytes
_LARGEST = 10**9


def read_best(path: Path) -> dict[str, int]:
    """By scene. No file is no scores; a damaged or newer one is a UserError."""
    if not os.path.exists(path):
        return {}
    text = read_text(path, SIZE_LIMIT)
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        if (version := checked_integer("version", data["version"], 1, _LARGEST)) <= VERSION:
            return {name: checked_integer(name, best, 0, _LARGEST) for name, best in data["best"].items()}
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise UserError(f"{path} is damaged: it is not laid out as best scores are") from None
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}") from None
    raise UserError(f"{path} comes from a newer Balloon (scores version {version})")


def save_best(path: Path, scene: str, score: int) -> None:
    """Another window may have done better meanwhile. A bad file is kept."""
    with updating(path) as scratch:
        best = read_best(path)
        best[scene] = max(score, best.get(scene, 0))
        data = {"format": FORMAT, "version": VERSION, "best": best}
        scratch.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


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
