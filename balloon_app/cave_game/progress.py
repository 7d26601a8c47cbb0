"""How far the player has got, with their best times, medals and ghosts, kept in one JSON file."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.files import updating
from balloon_app.base.text import read_text
from balloon_app.cave_game.rules.ghost import LONGEST, Ghost
from balloon_app.cave_game.rules.medals import Medal

FILE_NAME = "cave-progress.json"
FORMAT, VERSION = "balloon-cave-progress", 2
SIZE_LIMIT = 2**22  # bytes
MOST_TIMES = 5000  # besides the campaign's; the oldest give way
MOST_GHOSTS = 20  # the same
_CAMPAIGN = "campaign "
_LARGEST = 10**9

Kept = TypeVar("Kept")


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
    medals: dict[str, frozenset[Medal]] = field(default_factory=dict)  # by level, from any of its flights
    ghosts: dict[str, Ghost] = field(default_factory=dict)  # by level

    @property
    def medal_count(self) -> int:
        """In the campaign, whose medals unlock stickers."""
        return sum(len(won) for name, won in self.medals.items() if name.startswith(_CAMPAIGN))

    def merged(self, other: "Progress") -> "Progress":
        """The better of the two in every respect."""
        best = {name: min(time, self.best.get(name, time)) for name, time in other.best.items()}
        medals = {name: won | self.medals.get(name, won) for name, won in other.medals.items()}
        ghosts = {
            name: min(self.ghosts.get(name, ghost), ghost, key=lambda one: one.seconds)
            for name, ghost in other.ghosts.items()
        }
        return Progress(
            max(self.cleared, other.cleared),
            max(self.deepest, other.deepest),
            _latest(self.best | best, MOST_TIMES),
            _latest(self.medals | medals, MOST_TIMES),
            _latest(self.ghosts | ghosts, MOST_GHOSTS),
        )


def _latest(by_level: dict[str, Kept], most: int) -> dict[str, Kept]:
    old = set([name for name in by_level if not name.startswith(_CAMPAIGN)][:-most])
    return {name: kept for name, kept in by_level.items() if name not in old}


def _read_ghost(data: Any) -> Ghost:
    numbers = [
        checked_integer("a track's number", int(word), -_LARGEST, _LARGEST) for word in data["track"].split()
    ]
    if len(numbers) % 3 or len(numbers) > 3 * LONGEST:
        raise ValueError(f"a track must be up to {LONGEST} sets of three numbers")
    marks = zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
    return Ghost(checked_number("seconds", data["seconds"], 0, _LARGEST), tuple(marks))


def _ghost_data(ghost: Ghost) -> dict[str, Any]:
    return {
        "seconds": ghost.seconds,
        "track": " ".join(str(number) for mark in ghost.marks for number in mark),
    }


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
            if version == 1:  # It had no medals, but a best time shows whether that flight popped.
                clean = {name: frozenset({Medal.NO_POPS}) for name, time in best.items() if not time.pops}
                return Progress(cleared, deepest, best, clean)
            medals = {name: frozenset(map(Medal, won)) for name, won in data["medals"].items()}
            ghosts = {name: _read_ghost(ghost) for name, ghost in data["ghosts"].items()}
            return Progress(cleared, deepest, best, medals, ghosts)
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
            "medals": {name: sorted(won) for name, won in progress.medals.items()},
            "ghosts": {name: _ghost_data(ghost) for name, ghost in progress.ghosts.items()},
        }
        scratch.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
