"""Prompts. The teaching level brings up each control and hazard as it is met. Hints come in any level."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from balloon_app.base.tick import TICK
from balloon_app.cave import Kind
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import HazardState, Prompt
from balloon_app.cave_game.rules.furnishings import Furnishings
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.hero.regions import region_towards
from balloon_app.cave_game.rules.space import in_plane, point_at

NOTICE = 1.5  # m: far enough to read the prompt before reaching its subject
READING_SECONDS = 2.4  # before a more urgent prompt may take over
LINGER_SECONDS = 3.0  # after its occasion has passed
PRAISE_SECONDS = 0.8
PATIENCE = 12.0  # s in all that an optional lesson is shown for
PRACTICE_SECONDS = 0.35  # of a held key


@dataclass(frozen=True)
class Moment:
    cavern: Cavern
    things: Furnishings
    flyer: Flyer
    command: FlightCommand

    @property
    def here(self) -> complex:
        return self.flyer.body.center

    def heard(self, name: CaveEventKind) -> complex | None:
        return next((in_plane(event.position) for event in self.cavern.events if event.name == name), None)

    def nearest(self, places: Iterable[complex], within: float = NOTICE) -> complex | None:
        """Of those in plain sight."""
        near = sorted((p for p in places if abs(p - self.here) < within), key=lambda p: abs(p - self.here))
        return next((place for place in near if self.cavern.rock.in_sight(self.here, place)), None)

    def wall(self, within: float = NOTICE) -> complex | None:
        gap = self.cavern.rock.clearance(self.here)
        return self.here - gap * self.cavern.rock.away(self.here) if gap < within else None

    def in_draught(self) -> bool:
        """Or about to be."""
        gusty = [draught for draught in self.things.draughts if not draught.steady]
        mouth = self.nearest((complex(draught.path[-1]) for draught in gusty), 0.6)
        return mouth is not None or any(draught.flow(self.here) for draught in gusty)

    def squeezes(self, mouths: bool = False) -> list[complex]:
        assets = [asset for _, asset in self.cavern.assets(Kind.SQUEEZE)]
        return [point_at(asset.path[0] if mouths else asset.position) for asset in assets]

    def spiked_a_bubble(self) -> bool:
        burst = self.heard(CaveEventKind.MUD_BURST)
        if burst is None or abs(burst - self.here) > 3 * self.flyer.body.radius:
            return False
        return any(region.spiked and region.faces(burst - self.here) for region in self.flyer.regions)


@dataclass(frozen=True)
class Lesson:
    text: str
    controls: tuple[str, ...]
    subject: Callable[[Moment], complex | None]  # where it is, whenever the lesson is timely
    deed: Callable[[Moment], object] = lambda _: False
    practice: float = 0.0  # s for which the deed must be kept up
    patience: float = PATIENCE


def _event(name: CaveEventKind) -> Callable[[Moment], complex | None]:
    return lambda now: now.heard(name)


def _key(text: str, control: str, deed: Callable[[Moment], object]) -> Lesson:
    return Lesson(text, (control,), lambda now: now.here, deed, PRACTICE_SECONDS, 20 * PATIENCE)


# The more urgent come first.
_HINTS = (
    Lesson(
        "Out of gas. Find a vent, or go back to the checkpoint",
        ("give_up",),
        lambda now: None if now.flyer.gas else now.here,
        patience=float("inf"),
    ),
    Lesson(
        "Hold on to the rock with a spike until the gust passes",
        ("spike",),
        lambda now: now.wall() if now.in_draught() else None,
        lambda now: now.flyer.grip,
    ),
    Lesson(
        "Too tight. Deflate to squeeze through",
        ("down",),
        lambda now: now.nearest(now.squeezes(), 0.6) if now.flyer.pinch > 0.8 else None,
        lambda now: now.command.inflate < 0,
    ),
    Lesson("A dead end. Follow the lights", (), _event(CaveEventKind.DEAD_END)),
)
_COURSE = (
    _key("Steer left and right", "steer", lambda now: abs(now.command.steer) > 0.3),
    _key("Inflate to rise", "up", lambda now: now.command.inflate > 0.3),
    Lesson("It is cracking! Keep clear until it falls", (), _event(CaveEventKind.STALACTITE_CRACK)),
    Lesson(
        "Knock the spider away with a spike, or wait until it climbs",
        ("spike",),
        lambda now: now.nearest(one.place for one in now.things.spiders if one.act != HazardState.KNOCKED),
        _event(CaveEventKind.SPIDER_KNOCKED),
    ),
    Lesson(
        "A short cut! Deflate to squeeze through",
        ("down",),
        lambda now: now.nearest(now.squeezes(mouths=True), 1.3),
        lambda now: now.nearest(now.squeezes(), 0.15),
    ),
    Lesson(
        "Stalactites pop you. A bump cushions that side",
        ("bump",),
        lambda now: now.nearest(
            (one.place - 1j * one.length for one in now.things.stalactites if one.length), 0.8
        ),
        _event(CaveEventKind.CUSHION),
        patience=4.5,
    ),
    Lesson(
        "Shove off the rock with a bump to shake off the mud",
        ("bump",),
        lambda now: now.wall() if now.flyer.mud > 0.2 else None,
        _event(CaveEventKind.SHOVE),
    ),
    Lesson(
        "Mud weighs you down. Burst the bubble with a spike",
        ("spike",),
        lambda now: now.nearest(one.place + 0.1j for one in now.things.muds),
        Moment.spiked_a_bubble,
        patience=7.0,
    ),
    Lesson("A pop brings you back to this checkpoint", (), _event(CaveEventKind.CHECKPOINT), patience=2.0),
    _key("Deflate to sink", "down", lambda now: now.command.inflate < -0.3),
    Lesson(
        "Rising uses gas. Fly over a vent to refill",
        (),
        lambda now: (
            now.nearest(vent.mouth + 0.1j for vent in now.things.vents) if now.flyer.gas < 0.85 else None
        ),
        _event(CaveEventKind.GAS_FULL),
    ),
    Lesson(
        "Raise a bump against the rock to shove off it",
        ("bump",),
        lambda now: now.wall(0.4),
        _event(CaveEventKind.SHOVE),
    ),
)


class Teacher:
    def __init__(self, teaches: bool) -> None:
        self._left = [*_HINTS, *_COURSE] if teaches else [*_HINTS]
        self._shown = dict.fromkeys(self._left, 0.0)  # s in all
        self._lesson: Lesson | None = None
        self._practised = dict.fromkeys(self._left, 0.0)  # s
        self._age = self._stale = self._praise = 0.0  # s
        self.prompt: Prompt | None = None

    def dismiss(self) -> None:
        self._lesson, self.prompt, self._praise = None, None, 0.0

    def tick(self, now: Moment) -> None:
        self._notice_practice(now)
        if self._praise:
            self._praise = max(self._praise - TICK, 0.0)
            if not self._praise:
                self.dismiss()
            return
        if self._lesson is None or self._age > READING_SECONDS or self._lesson.practice:
            self._choose(now)
        if self._lesson:
            self._teach(self._lesson, now)

    def _notice_practice(self, now: Moment) -> None:
        """A key that the player has found alone needs no lesson."""
        for lesson in [one for one in self._left if one.practice and one is not self._lesson]:
            self._practised[lesson] += TICK * bool(lesson.deed(now))
            if self._practised[lesson] > lesson.practice:
                self._left.remove(lesson)

    def _choose(self, now: Moment) -> None:
        for lesson in self._left:
            if lesson is self._lesson and not self._stale:
                return
            if lesson.subject(now) is not None:
                if lesson is not self._lesson:
                    self._lesson, self._age = lesson, 0.0
                return

    def _teach(self, lesson: Lesson, now: Moment) -> None:
        self._age += TICK
        self._shown[lesson] += TICK
        subject = lesson.subject(now)
        self._stale = self._stale + TICK if subject is None else 0.0
        region = self.prompt.region if self.prompt else None
        if subject is not None:
            aimed = {"bump", "spike"} & set(lesson.controls)
            region = region_towards(subject - now.here) if aimed else None
        self._practised[lesson] += TICK * bool(lesson.deed(now))
        done = self._practised[lesson] > lesson.practice
        self.prompt = Prompt(lesson.text, lesson.controls, region, done)
        worn_out = self._shown[lesson] > lesson.patience and self._age > READING_SECONDS
        if done or worn_out:
            self._left.remove(lesson)
        if done:
            self._praise = PRAISE_SECONDS
            now.flyer.emit(CaveEventKind.LESSON)
        elif worn_out or self._stale > LINGER_SECONDS:
            self.dismiss()
