"""Which level is being played, and which comes next."""

import secrets
import shlex
import sys
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from balloon_app.cave.cells import MAX_SEED
from balloon_app.cave_game.puzzles.rules.room import rooms
from balloon_app.cave_game.rules.campaign import CAMPAIGN, Chapter, Topic, endless, single


class GameMode(StrEnum):
    CAMPAIGN = "campaign"
    ENDLESS = "endless"
    SINGLE = "single"
    PUZZLE = "puzzle"


def fresh_seed() -> int:
    """Short enough to read out to a friend."""
    return secrets.randbelow(1_000_000)


def _as_argument(file_name: str) -> str:
    """Written so that this system's shell, and then `balloon`, take it for that file."""
    path = f"./{file_name}" if file_name.startswith(("-", "~")) else file_name
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(path)  # Windows' names hold no ".


@dataclass(frozen=True)
class Journey:
    way: GameMode
    step: int = 0  # levels before this one
    seed: int = 0
    sample: str | None = None

    @property
    def title(self) -> str:
        return list(rooms().values())[self.step].title if self.way == GameMode.PUZZLE else self.chapter.title

    @property
    def chapter(self) -> Chapter:
        """Of a cave; a puzzle room has none."""
        if self.way == GameMode.CAMPAIGN:
            return CAMPAIGN[self.step]
        if self.way == GameMode.ENDLESS:
            return endless(self.seed, self.step, self.sample)
        return single(self.seed, self.sample)

    @property
    def topics(self) -> set[Topic]:
        """What its cave teaches, and what an earlier one did, as a short cut may have missed that."""
        earlier = CAMPAIGN[: self.step] if self.way == GameMode.CAMPAIGN else ()
        return {topic for one in earlier for topic in one.teaches} - {Topic.FLYING} | {*self.chapter.teaches}

    @property
    def following(self) -> "Journey | None":
        """None after the campaign's last level, and after the last room."""
        if self.way == GameMode.PUZZLE:
            return replace(self, step=self.step + 1) if self.step + 1 < len(rooms()) else None
        if self.way == GameMode.SINGLE:
            return replace(self, seed=(self.seed + 1) % (MAX_SEED + 1))
        return None if self.chapter.ending else replace(self, step=self.step + 1)

    @property
    def caption(self) -> str:
        """What goes under the title."""
        if self.way == GameMode.PUZZLE:
            return f"Room {self.step + 1} of {len(rooms())}"
        if self.way == GameMode.CAMPAIGN:
            return f"Cave {self.step + 1} of {len(CAMPAIGN)}"
        if self.way == GameMode.ENDLESS:
            return f"Endless, seed {self.seed}"
        return Path(self.sample).name if self.sample else "A cave to share"

    @property
    def command(self) -> str:
        """The command line that plays the same caves; "" for those that everyone has."""
        if self.way in (GameMode.CAMPAIGN, GameMode.PUZZLE):
            return ""
        sample = f" --sample {_as_argument(Path(self.sample).name)}" if self.sample else ""
        return f"balloon cave{' --endless' * (self.way == GameMode.ENDLESS)} --seed {self.seed}{sample}"
