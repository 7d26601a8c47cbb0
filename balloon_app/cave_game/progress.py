"""How far the player has got, and their best times, kept in one JSON file."""

import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.files import updating
from balloon_app.base.text import read_text

FILE_NAME = "cave-progress.json"
FORMAT, VERSION = "balloon-cave-progress", 1
SIZE_LIMIT = 2**22  # bytes
MOST_TIMES = 5000  # besides the campaign's; the oldest give way
_CAMPAIGN = "campaign "
_LARGEST = 10**9


class Best(NamedTuple):
    seconds: float
    pops: int


def chapter_name(step: int) -> str:
    return f"{_CAMPAIGN}{step + 1}"


@dataclass(frozen=True)
class Progress:
    cleared: int = 0  # levels of the campaign
    deepest: int = 0  # levels in one endless run
    best: dict[str, Best] = field(default_factory=dict)  # by level

    def merged(self, other: "Progress") -> "Progress":
        """The better of the two in every respect."""
        best = self.best | {name: min(time, self.best.get(name, time)) for name, time in other.best.items()}
        for name in [name for name in best if not name.startswith(_CAMPAIGN)][:-MOST_TIMES]:
            del best[name]
        return replace(
            self,
            cleared=max(self.cleared, other.cleared),
            deepest=max(self.deepest, other.deepest),
            best=best,
        )


def read_progress(path: Path) -> Progress:
    """No file is no progress. A damaged or newer one is a UserError."""
    if not os.path.exists(path):
        return Progress()
    text = read_text(path, SIZE_LIMIT)
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        version = checked_integer("version", data["version"], 1, _LARGEST)
        if version <= VERSION:
            best = {
                name: Best(
                    checked_number("seconds", time["seconds"], 0, _LARGEST),
                    checked_integer("pops", time["pops"], 0, _LARGEST),
                )
                for name, time in data["best"].items()
            }
            cleared, deepest = (
                checked_integer(name, data[name], 0, _LARGEST) for name in ("cleared", "deepest")
            )
            return Progress(cleared, deepest, best)
    except KeyError as error:
        raise UserError(f"{path} is damaged: it lacks {error}") from None
    except (TypeError, AttributeError, RecursionError):
        raise UserError(f"{path} is damaged: it is not laid out as progress is") from None
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}") from None
    raise UserError(f"{path} comes from a newer Balloon (progress version {version})")


def save_progress(path: Path, progress: Progress) -> None:
    """Add to what the file holds now, as another window may have written it. A bad file is kept."""
    with updating(path) as scratch:
        progress = read_progress(path).merged(progress)
        data = {
            "format": FORMAT,
            "version": VERSION,
            "cleared": progress.cleared,
            "deepest": progress.deepest,
            "best": {name: time._asdict() for name, time in progress.best.items()},
        }
        scratch.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
