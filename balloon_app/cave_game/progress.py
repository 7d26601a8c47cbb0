"""How far the player has got, with their best times, medals and ghosts, kept in one JSON file."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Struct

from balloon_app.base import codec
from balloon_app.base.files import reading, updating
from balloon_app.cave_game.puzzles.rules.room import rooms
from balloon_app.cave_game.rules.records import LONGEST, Ghost, Medal

FILE_NAME = "cave-progress.json"
FORMAT, VERSION = "balloon-cave-progress", 2
SIZE_LIMIT = 2**22  # bytes
MOST_TIMES = 5000  # best times kept besides the campaign's and the rooms'; the oldest give way
MOST_GHOSTS = 20  # ghosts kept besides the campaign's
_CAMPAIGN, _ROOM = "campaign ", "room "

Kept = TypeVar("Kept")
Seconds = Annotated[float, codec.between(0, 10**9)]
_Centimetres = Annotated[int, codec.between(-(10**9), 10**9)]


class Best(Struct, frozen=True, order=True):
    seconds: Seconds
    pops: codec.Count


def chapter_name(step: int) -> str:
    return f"{_CAMPAIGN}{step + 1}"


def room_name(step: int) -> str:
    """By its file's name, so that a time stays with its room if the rooms are ever reordered."""
    return _ROOM + list(rooms())[step]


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

    @property
    def unsolved_rooms(self) -> list[int]:
        return [step for step in range(len(rooms())) if room_name(step) not in self.best]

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
    old = set([name for name in by_level if not name.startswith((_CAMPAIGN, _ROOM))][:-most])
    return {name: kept for name, kept in by_level.items() if name not in old}


class _StoredGhost(Struct):
    seconds: Seconds
    track: str  # every mark's three numbers, with spaces between

    def ghost(self) -> Ghost:
        numbers = codec.convert([int(word) for word in self.track.split()], list[_Centimetres], "track")
        if len(numbers) % 3 or len(numbers) > 3 * LONGEST:
            raise ValueError(f"a track must be up to {LONGEST} sets of three numbers")
        return Ghost(self.seconds, tuple(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)))


class _StoredProgress(Struct):
    cleared: codec.Count
    deepest: codec.Count
    best: dict[str, Best]
    medals: dict[str, list[Medal]]
    ghosts: dict[str, _StoredGhost]


def read_progress(path: Path) -> Progress:
    """No file is no progress. A damaged or newer one is a UserError."""
    if not os.path.exists(path):
        return Progress()
    with reading(path):
        table = codec.read_json(path, FORMAT, VERSION, SIZE_LIMIT)
    is_first = table["version"] == 1
    with codec.naming(path):
        stored = codec.convert(table | {"medals": {}, "ghosts": {}} if is_first else table, _StoredProgress)
        ghosts = {name: one.ghost() for name, one in stored.ghosts.items()}
    medals = {name: frozenset(won) for name, won in stored.medals.items()}
    if is_first:  # Version 1 had no medals or ghosts, but a best time shows whether that flight popped.
        medals = {name: frozenset({Medal.NO_POPS}) for name, time in stored.best.items() if not time.pops}
    return Progress(stored.cleared, stored.deepest, stored.best, medals, ghosts)


def save_progress(path: Path, progress: Progress) -> None:
    """Add to what the file holds now, as another window may have written it. A bad file is kept."""
    with updating(path) as draft:
        progress = read_progress(path).merged(progress)
        medals = {name: sorted(won) for name, won in progress.medals.items()}
        ghosts = {
            name: _StoredGhost(
                ghost.seconds, " ".join(str(number) for mark in ghost.marks for number in mark)
            )
            for name, ghost in progress.ghosts.items()
        }
        stored = _StoredProgress(progress.cleared, progress.deepest, progress.best, medals, ghosts)
        codec.write_json(draft, FORMAT, VERSION, stored)
