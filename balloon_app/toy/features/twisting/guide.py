"""Guides: short lists of steps, as TOML. docs/twisting.md has the format."""

from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, structs, to_builtins

from balloon_app.base import codec
from balloon_app.base.codec import between
from balloon_app.base.errors import UserError, checked_integer
from balloon_app.base.resources import ASSETS
from balloon_app.scene import tube
from balloon_app.scene.colours import COLOURS

VERSION = 1
BUILT_IN = ("dog", "sword", "flower", "giraffe")
MAX_BYTES = 2**20
MOST_STEPS, MOST_BALLOONS = 100, 3
LONGEST_TITLE, LONGEST_WORDS = 24, 100  # characters
USUAL_WORDS = {
    "pump": "Pump it up, and leave a thin tail",
    "twist": "Click the mark to twist a bubble",
    "lock": "Drag one twist onto the other to lock them",
    "join": "Drag one balloon onto the other to join them",
    "pop": "Pop what is left over",
    "balloon": "Add another balloon",
}


Twist = Annotated[int, between(0, MOST_STEPS)]


class GuideStep(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """It has words, and one of the other fields."""

    say: Annotated[str, Meta(min_length=1, max_length=LONGEST_WORDS)]
    pump: Annotated[float, between(3, 35, "cm")] = 0.0  # of tail to leave
    twist: Annotated[float, between(8, 150, "cm")] = 0.0  # from the last twist
    lock: tuple[Twist, Twist] | None = None  # two twists of this balloon, counted from its knot, which is 0
    join: tuple[Twist, Twist] | None = None  # a twist of this balloon, and one of the first
    pop: bool = False  # what is left of this balloon
    balloon: str = ""  # the colour of one more


class Guide(Struct, frozen=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=LONGEST_TITLE)]
    steps: tuple[GuideStep, ...]
    colour: str = "red"
    # How far the last balloon rises at the end. None stands it up.
    hold: Annotated[float, between(-180, 180, "degrees")] | None = None


@cache
def guides() -> dict[str, Guide]:
    return {name: read_guide(ASSETS / "guides" / f"{name}.toml") for name in BUILT_IN}


def read_guide(path: Path) -> Guide:
    table = codec.read_toml(path, VERSION, MAX_BYTES)
    try:
        return guide_from(table)
    except ValueError as error:
        raise UserError(f"{path} is not a guide that can be followed: {error}") from None


def guide_data(guide: Guide) -> codec.Table:
    return {**to_builtins(guide), "version": VERSION}


def guide_from(data: object) -> Guide:
    table = _tidied(data, "a guide")
    codec.check_version(table.pop("version", VERSION), VERSION)
    entries = codec.convert(
        table.get("steps"), Annotated[list, Meta(min_length=1, max_length=MOST_STEPS)], "steps"
    )
    steps, rehearsal = [], Rehearsal()
    for number, entry in enumerate(entries, 1):
        try:
            steps.append(_step(_tidied(entry, "the step")))
            rehearsal.follow(steps[-1])
        except ValueError as error:
            raise ValueError(f"in step {number}, {error}") from None
    return codec.convert(table | {"steps": steps}, Guide)


def _step(table: codec.Table) -> GuideStep:
    step = codec.convert({"say": USUAL_WORDS["pump"]} | table, GuideStep)
    deeds = table.keys() - {"say"}
    if len(deeds) != 1 or not getattr(step, deed := deeds.pop()):
        raise ValueError(f"there must be exactly one of {', '.join(USUAL_WORDS)}")
    return step if "say" in table else structs.replace(step, say=USUAL_WORDS[deed])


def _tidied(data: object, name: str) -> codec.Table:
    """A table as a person typed it, with its keys, colours and spaces in their usual form."""
    table: codec.Table = {}
    for typed, value in codec.convert(data, codec.Table, name).items():
        if (key := typed.lower().replace("color", "colour")) in table:
            raise ValueError(f"{key} is given twice, in two spellings")
        if key in ("colour", "balloon"):
            value = codec.choice(value, COLOURS, key)
        table[key] = " ".join(value.split()) if isinstance(value, str) else value
    return table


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
