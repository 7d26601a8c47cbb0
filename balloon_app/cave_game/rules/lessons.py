"""What the game can teach, and when each lesson is timely. A subject is in sight, and not left behind."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.campaign import BRAMBLE, GATE, GEYSER, HEADWIND, SQUEEZE, WEB, Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.entities import Entities
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import VIEW_RADIUS, HazardState
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import along, cell_at, heading, in_plane

NOTICE = 1.7  # m: far enough to read the prompt before reaching its subject
TRIAL_NOTICE = 1.1  # m
DANGER = 1.0  # m from a hazard that is warning or striking, within which no lesson begins
PRACTICE_SECONDS = 0.35  # of a held key
_BEHIND = 1.5  # cells further from the exit than the balloon is


@dataclass(frozen=True)
class Situation:
    cavern: Cavern
    entities: Entities
    flyer: Flyer
    command: FlightCommand

    @property
    def here(self) -> complex:
        return self.flyer.body.center

    @property
    def safe(self) -> bool:
        hazards = (*self.entities.stalactites, *self.entities.spiders)
        active = (one for one in hazards if one.state in (HazardState.WARNING, HazardState.STRIKING))
        return all(abs(one.place - self.here) > DANGER for one in active)

    def heard(self, name: CaveEventKind) -> complex | None:
        return next((in_plane(event.position) for event in self.cavern.events if event.name == name), None)

    def nearest(self, places: Iterable[complex], within: float = NOTICE) -> complex | None:
        """Of those in plain sight."""
        near = sorted((p for p in places if abs(p - self.here) < within), key=lambda p: abs(p - self.here))
        return next((place for place in near if self.cavern.rock.in_sight(self.here, place)), None)

    def ahead(self, places: Iterable[complex], within: float = NOTICE) -> complex | None:
        """The nearest that is in view, in sight and not yet passed."""
        shown = (place for place in places if abs((place - self.cavern.listener).imag) < 0.8 * VIEW_RADIUS)
        near = [place for place in shown if abs(place - self.here) < within]
        limit = self._to_finish(self.here) + _BEHIND if near else 0.0
        return self.nearest((place for place in near if self._to_finish(place) < limit), within)

    def facing(self, kind: TrialKind) -> complex | None:
        """A trial that is still to be passed. A headwind never stops, so that one may always be."""
        barriers = [one for one in self.entities.barriers if one.trial.kind == kind]
        shut = [one for one in barriers if kind == HEADWIND or not one.beaten]
        return self.nearest((one.center for one in shut if one.local(self.here).real < 0.15), TRIAL_NOTICE)

    def crack_ahead(self) -> complex | None:
        """Only one that the balloon is making for, or is pressed against."""
        for crack in self.entities.cracks:
            offset = crack.throat - self.here
            headed = (
                along(heading(offset), self.flyer.facing) > 0.5 and along(heading(offset), crack.way) > 0.75
            )
            if abs(offset) < (0.8 if headed else 0.3) and not crack.passed:
                return self.nearest([crack.throat])
        return None

    def bramble(self, carried: bool) -> complex | None:
        """Where to take the lantern, or where to fetch it."""
        for one in self.entities.brambles:
            if not one.beaten and one.carried == carried:
                if carried:
                    return one.center
                if self.nearest([one.center, one.lantern], TRIAL_NOTICE) is not None:
                    return one.lantern
        return None

    def gust_ahead(self) -> complex | None:
        gusty = [draught for draught in self.entities.draughts if not draught.steady]
        inside = next((draught.middle for draught in gusty if draught.flow(self.here)), None)
        return inside or self.ahead((complex(draught.path[-1]) for draught in gusty), TRIAL_NOTICE)

    def in_the_flood(self, since: float = math.inf, under: float = -1.0) -> complex | None:
        """Here, if the flood began less than `since` s ago and has held it under for more than `under` s."""
        flood = self.entities.flood
        if flood is None or flood.running_for is None:
            return None
        return self.here if flood.running_for < since and flood.held_under > under else None

    def cut_off(self) -> complex | None:
        flood = self.entities.flood
        return self.here if flood and flood.cuts_off(self.here) else None

    def _to_finish(self, place: complex) -> float:
        """From the nearest cells where the balloon fits."""
        (row, column), field = cell_at(place), self.cavern.level.to_finish
        for reach in (1, 3, 5):
            near = field[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
            if (least := float(near.min())) < math.inf:
                return least + reach
        return math.inf


@dataclass(frozen=True)
class Lesson:
    text: str
    controls: tuple[str, ...]
    subject: Callable[[Situation], complex | None]  # where it is, whenever the lesson is timely
    done_when: Callable[[Situation], object] = lambda _: False
    topic: Topic | None = None  # Only the cave that teaches this has it. With none, every cave has.
    practice: float = 0.0  # s for which the deed must be kept up
    patience: float = 7.0  # s in all that it is shown for
    needed: bool = False  # The way is shut until it is done, so it waits for no other, and it comes again.
    trial: TrialKind | None = None  # the one that it tells of
    marks: bool = True  # whether its subject is pointed out


def _event(name: CaveEventKind) -> Callable[[Situation], complex | None]:
    return lambda now: now.heard(name)


def _key(text: str, control: str, done_when: Callable[[Situation], object]) -> Lesson:
    return Lesson(
        text,
        (control,),
        lambda now: now.here,
        done_when,
        Topic.FLYING,
        PRACTICE_SECONDS,
        math.inf,
        marks=False,
    )


def _trial(
    kind: TrialKind,
    text: str,
    control: str,
    done: CaveEventKind,
    subject: Callable[[Situation], complex | None] | None = None,
) -> Lesson:
    controls, subject = (control,) if control else (), subject or (lambda now: now.facing(kind))
    return Lesson(text, controls, subject, _event(done), patience=math.inf, needed=True, trial=kind)


def _alarm(text: str, subject: Callable[[Situation], complex | None], *controls: str) -> Lesson:
    return Lesson(text, controls, subject, patience=math.inf, needed=True, marks=False)


def _under_a_shelf(now: Situation) -> complex | None:
    gate = now.facing(GATE)
    return gate if gate and abs((now.here - gate).real) < 0.36 and now.here.imag < gate.imag else None


# The more urgent come first.
LESSONS = (
    _alarm("The way on is under water. Go back to the checkpoint", Situation.cut_off, "give_up"),
    _alarm(
        "Held under! Steer for open air, or dash", lambda now: now.in_the_flood(under=0.8), "steer", "dash"
    ),
    _alarm(
        "A flood! Ride it up, and don't be caught under the roof", lambda now: now.in_the_flood(since=2.5)
    ),
    _alarm(
        "Out of gas. Find a vent, or go back to the checkpoint",
        lambda now: None if now.flyer.gas else now.here,
        "give_up",
    ),
    _trial(
        SQUEEZE,
        "Too tight. Shrink, and squeeze through",
        "down",
        CaveEventKind.SQUEEZED,
        Situation.crack_ahead,
    ),
    _trial(GEYSER, "Fly into the nozzle, and swell to plug it", "up", CaveEventKind.GEYSER_BLAST),
    _trial(GATE, "Now swell, and lift the gate", "up", CaveEventKind.GATE_OPEN, _under_a_shelf),
    _trial(
        GATE,
        "Shrink, and slip under the gate's shelf",
        "down",
        CaveEventKind.GATE_OPEN,
        lambda now: None if _under_a_shelf(now) else now.facing(GATE),
    ),
    _trial(HEADWIND, "Rest on the drum, then bump off it across the wind", "bump", CaveEventKind.SHOVE),
    _trial(
        BRAMBLE,
        "Carry the light to the brambles",
        "",
        CaveEventKind.BRAMBLE_WITHER,
        lambda now: now.bramble(True),
    ),
    _trial(
        BRAMBLE,
        "Brambles shrink from light. Fetch the lantern",
        "",
        CaveEventKind.BRAMBLE_WITHER,
        lambda now: now.bramble(False),
    ),
    _trial(WEB, "Steer at the web, and dash through it", "dash", CaveEventKind.WEB_TEAR),
    _key("Steer left and right", "steer", lambda now: abs(now.command.steer) > 0.3),
    _key("Swell to rise", "up", lambda now: now.command.inflate > 0.3),
    Lesson(
        "Cracked stalactites fall as you come. Let it drop, then pass",
        (),
        lambda now: now.ahead(
            one.place - 0.6j * one.length for one in now.entities.stalactites if one.loose and one.length
        ),
        _event(CaveEventKind.STALACTITE_SHATTER),
        Topic.FALLING,
    ),
    Lesson(
        "A spider! Hold a spike out, and it finds its own aim",
        ("spike",),
        lambda now: now.ahead(one.place for one in now.entities.spiders if one.state != HazardState.KNOCKED),
        _event(CaveEventKind.SPIDER_KNOCKED),
        Topic.SPIDERS,
    ),
    Lesson(
        "When the air stirs, hold on to the rock with a spike",
        ("spike",),
        Situation.gust_ahead,
        _event(CaveEventKind.GRIP),
        Topic.GUSTS,
        patience=12.0,
    ),
    Lesson(
        "Mud sticks, and drags you down. Burst it with a spike",
        ("spike",),
        lambda now: now.ahead((one.home + 0.05j for one in now.entities.muds), 1.3),
        lambda now: any(one.spiked for one in now.entities.muds),
        Topic.MUD,
    ),
    Lesson(
        "What glows red can pop you. Keep clear",
        (),
        lambda now: now.ahead((one.place - 0.6j * one.length for one in now.entities.stalactites), 1.2),
        topic=Topic.SHARP,
        patience=3.5,
    ),
    Lesson(
        "Rising uses gas. Fly over a vent to refill",
        (),
        lambda now: (
            now.ahead(one.mouth + 0.1j for one in now.entities.vents) if now.flyer.gas < 0.5 else None
        ),
        _event(CaveEventKind.GAS_FULL),
        Topic.GAS,
    ),
    Lesson(
        "A firefly! Gather them all for a medal",
        (),
        lambda now: now.ahead(now.entities.fireflies.waiting(), 1.3),
        _event(CaveEventKind.FIREFLY),
        Topic.FIREFLIES,
        patience=5.0,
    ),
    Lesson("A dead end. Follow the lights", (), _event(CaveEventKind.DEAD_END), marks=False),
)
