"""Guides: short lists of steps, as TOML. docs/twisting.md has the format."""

import tomllib
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.resources import ASSETS
from balloon_app.base.text import read_text
from balloon_app.scene import tube
from balloon_app.scene.colours import COLOURS

VERSION = 1
BUILT_IN = ("dog", "sword", "flower", "giraffe")
MAX_BYTES = 2**20
MOST_STEPS, MOST_BALLOONS = 100, 3
LONGEST_TITLE, LONGEST_WORDS = 24, 100  # characters
TAILS, BUBBLES = (3.0, 35.0), (8.0, 150.0)  # cm
USUAL_WORDS = {
    "pump": "Pump it up, and leave a thin tail",
    "twist": "Click the mark to twist a bubble",
    "lock": "Drag one twist onto the other to lock them",
    "join": "Drag one balloon onto the other to join them",
    "pop": "Pop what is left over",
    "balloon": "Add another balloon",
}


@dataclass(frozen=True)
class GuideStep:
    """It has words, and one of the other fields."""

    say: str
    pump: float = 0.0  # cm of tail to leave
    twist: float = 0.0  # cm from the last twist
    lock: tuple[int, int] | None = None  # two twists of this balloon, counted from its knot, which is 0
    join: tuple[int, int] | None = None  # a twist of this balloon, and one of the first
    pop: bool = False  # what is left of this balloon
    balloon: str = ""  # the colour of one more


@dataclass(frozen=True)
class Guide:
    title: str
    steps: tuple[GuideStep, ...]
    colour: str = "red"
    hold: float | None = None  # degrees by which the last balloon rises at the end; None stands it up


@cache
def guides() -> dict[str, Guide]:
    return {name: read_guide(ASSETS / "guides" / f"{name}.toml") for name in BUILT_IN}


def read_guide(path: Path) -> Guide:
    text = read_text(path, MAX_BYTES)
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None
    try:
        return guide_from(data)
    except ValueError as error:
        raise UserError(f"{path} is not a guide that can be followed: {error}") from None


def guide_data(guide: Guide) -> dict[str, Any]:
    steps = [{key: value for key, value in asdict(step).items() if value} for step in guide.steps]
    return asdict(guide) | {"version": VERSION, "steps": steps}


def guide_from(data: object) -> Guide:
    if isinstance(data, dict):  # A newer version may have keys that this one does not know.
        version = next((value for key, value in data.items() if key.lower() == "version"), VERSION)
        if version not in (VERSION, str(VERSION)):
            raise ValueError(f"it has version {version!r:.20}, and this release reads version {VERSION}")
    table = _table(data, ["version", *(field.name for field in fields(Guide))])
    entries, hold = table.get("steps"), table.get("hold")
    if not isinstance(entries, list) or not 0 < len(entries) <= MOST_STEPS:
        raise ValueError(f"steps must be a list of 1 to {MOST_STEPS} steps")
    steps, rehearsal = [], Rehearsal()
    for number, entry in enumerate(entries, 1):
        try:
            steps.append(_step(entry))
            rehearsal.follow(steps[-1])
        except ValueError as error:
            raise ValueError(f"in step {number}, {error}") from None
    return Guide(
        _words("title", table.get("title"), LONGEST_TITLE),
        tuple(steps),
        _colour("colour", table.get("colour", "red")),
        None if hold is None else checked_number("hold", hold, -180, 180, "degrees"),
    )


class Rehearsal:
    """Refuses a step that could not be done after those before it."""

    def __init__(self) -> None:
        self._balloons: list[list[float]] = [[]]  # each one's bubbles, as m of unstretched tube
        self._pumped = self._popped = False
        self._swollen = 0.0  # m of unstretched tube after the last twist

    def follow(self, step: GuideStep) -> None:
        bubbles = self._balloons[-1]
        if step.balloon:
            self._balloons.append([])
            self._pumped = self._popped = False
            checked_integer("the number of balloons", len(self._balloons), 1, MOST_BALLOONS)
        elif bool(step.pump) == self._pumped:
            raise ValueError("each balloon must be pumped once, before anything else is done to it")
        elif step.pump:
            self._pumped, self._swollen = True, tube.BALLOON_LENGTH - step.pump / 100
        elif self._popped and (step.twist or step.pop):
            raise ValueError("the rest of this balloon has been popped")
        elif step.twist:
            bubbles.append(tube.unstretched(step.twist / 100))
            self._swollen += tube.DISPLACED - bubbles[-1]
            if self._swollen < tube.SHORTEST_BUBBLE + tube.DISPLACED:
                raise ValueError("the balloon is used up: make shorter bubbles, or leave less tail")
        elif step.pop:
            self._popped = True
            if not bubbles:
                raise ValueError("there is no twist yet, so the whole balloon would pop")
        elif step.lock:
            first, last = sorted(self._twist("lock", twist, -1) for twist in step.lock)
            if last - first < 2 and sum(bubbles[first:last]) < tube.SHORTEST_LOOP:
                raise ValueError("lock needs two bubbles between its twists, or one of 22 cm or more")
        elif step.join:
            if len(self._balloons) == 1:
                raise ValueError("there is no second balloon to join")
            self._twist("join", step.join[0], -1), self._twist("join", step.join[1], 0)

    def _twist(self, name: str, twist: int, balloon: int) -> int:
        if twist > (made := len(self._balloons[balloon])):
            raise ValueError(f"{name} names twist {twist}, but that balloon has only {made} so far")
        return twist


def _step(entry: object) -> GuideStep:
    table = _table(entry, [field.name for field in fields(GuideStep)])
    if len(deeds := table.keys() - {"say"}) != 1:
        raise ValueError(f"there must be exactly one of {', '.join(USUAL_WORDS)}")
    value = table[deed := deeds.pop()]
    match deed:
        case "pump" | "twist":
            value = checked_number(deed, value, *(TAILS if deed == "pump" else BUBBLES), "cm")
        case "lock" | "join":
            if not isinstance(value, list | tuple) or len(value) != 2:
                raise ValueError(f"{deed} must be two twists, such as [1, 3], not {value!r:.40}")
            value = tuple(checked_integer("a twist", twist, 0, MOST_STEPS) for twist in value)
        case "balloon":
            value = _colour(deed, value)
        case _ if value is not True:
            raise ValueError(f"pop must be true, not {value!r:.40}")
    return GuideStep(_words("say", table.get("say", USUAL_WORDS[deed]), LONGEST_WORDS), **{deed: value})


def _table(data: object, keys: list[str]) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"a table such as {{ twist = 12 }} is needed, not {data!r:.40}")
    table = {key.lower().replace("color", "colour"): value for key, value in data.items()}
    if unknown := table.keys() - keys:
        raise ValueError(f"{min(unknown)!r:.40} is not one of {', '.join(keys)}")
    if len(table) < len(data):
        raise ValueError("a key is given twice, in two spellings")
    return table


def _words(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str) or not 0 < len(words := " ".join(value.split())) <= longest:
        raise ValueError(f"{name} must be 1 to {longest} characters in quotes, not {value!r:.40}")
    return words


def _colour(name: str, value: object) -> str:
    if (colour := str(value).strip().lower()) not in COLOURS:
        raise ValueError(f"{name} must be one of {', '.join(COLOURS)}, not {value!r:.40}")
    return colour
