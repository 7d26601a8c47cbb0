"""A level or a puzzle room made ready to play, on a worker thread."""

import sys
import threading
import zlib
from concurrent.futures import Future
from dataclasses import dataclass

from balloon_app.cave_game.draw.scenery import LevelArt, build_scenery
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.progress import Best, Progress, chapter_name, room_name
from balloon_app.cave_game.puzzles.rules.carving import busy_places
from balloon_app.cave_game.puzzles.rules.puzzle import Puzzle
from balloon_app.cave_game.puzzles.rules.room import rooms
from balloon_app.cave_game.rules.autopilot.pilot import Autopilot
from balloon_app.cave_game.rules.game import Flight
from balloon_app.cave_game.rules.records import medals_for
from balloon_app.scene.definition import BalloonDef

# A frame gives up the GIL dozens of times, and each time waits this long (5 ms by default) for the worker.
SWITCH_INTERVAL = 0.00005  # s
ROOM_SCALE = 0.55  # of the exit and the plants in a puzzle room, which is seen from nearer
_USUAL_INTERVAL = sys.getswitchinterval()
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class PreparedLevel:
    journey: Journey
    flight: Flight
    scenery: LevelArt
    pilot: Autopilot | None

    @property
    def game(self) -> Flight:
        return self.flight

    @property
    def piloted(self) -> bool:
        return self.pilot is not None

    @property
    def name(self) -> str:
        """What its best time is kept under. The rock tells apart the caves of one seed."""
        if self.journey.way == GameMode.CAMPAIGN:
            return chapter_name(self.journey.step)
        level = self.flight.level
        return f"seed {level.seed} rock {zlib.crc32(level.walls.tobytes()):08x}"

    def achieved(self) -> Progress:
        """What reaching its exit, as the flight now has, adds to the player's progress."""
        way, levels = self.journey.way, self.journey.step + 1
        flight, seconds = self.flight, round(self.flight.seconds, 2)
        return Progress(
            cleared=levels * (way == GameMode.CAMPAIGN),
            deepest=levels * (way == GameMode.ENDLESS),
            best={self.name: Best(seconds, flight.pops)},
            medals={self.name: medals_for(flight.level, seconds, flight.fireflies, flight.pops)},
            ghosts={self.name: ghost} if (ghost := flight.ghost) else {},
        )


@dataclass(frozen=True)
class PreparedRoom:
    journey: Journey
    game: Puzzle
    scenery: LevelArt
    piloted: bool

    @property
    def name(self) -> str:
        return room_name(self.journey.step)

    def achieved(self) -> Progress:
        return Progress(best={self.name: Best(round(self.game.attempt.seconds, 2), 0)})


Stage = PreparedLevel | PreparedRoom


def prepare_stage(journey: Journey, outfit: BalloonDef, piloted: bool) -> Stage:
    if journey.way != GameMode.PUZZLE:
        return prepare(journey, outfit, piloted)
    puzzle = Puzzle(list(rooms().values())[journey.step], outfit, piloted)
    scenery = build_scenery(puzzle.level, puzzle.room.look, ROOM_SCALE, busy_places(puzzle.room))
    return PreparedRoom(journey, puzzle, scenery, piloted)


def prepare(journey: Journey, outfit: BalloonDef, piloted: bool) -> PreparedLevel:
    chapter = journey.chapter
    level = chapter.generate()
    flight = Flight(level, teaches=() if piloted else journey.topics, spares=chapter.spares, outfit=outfit)
    scenery = build_scenery(level, chapter.theme)
    return PreparedLevel(journey, flight, scenery, Autopilot(flight) if piloted else None)


def _prepare_in_background(journey: Journey, outfit: BalloonDef, piloted: bool) -> Future[Stage]:
    future: Future[Stage] = Future()

    def work() -> None:
        with _one_at_a_time:
            if future.set_running_or_notify_cancel():
                sys.setswitchinterval(SWITCH_INTERVAL)
                try:
                    future.set_result(prepare_stage(journey, outfit, piloted))
                except Exception as error:
                    future.set_exception(error)
                finally:
                    sys.setswitchinterval(_USUAL_INTERVAL)

    # The frame loop knows this name, and quits without waiting for it.
    threading.Thread(target=work, name="loading", daemon=True).start()
    return future


@dataclass(frozen=True)
class LevelRequest:
    journey: Journey
    piloted: bool
    level: Future[Stage]


class LevelLoader:
    """Prepares at most one level at a time."""

    def __init__(self, outfit: BalloonDef) -> None:
        self._outfit = outfit
        self._order: LevelRequest | None = None

    @property
    def busy(self) -> bool:
        return self._order is not None and not self._order.level.done()

    def request(self, journey: Journey, piloted: bool) -> None:
        """Asking again for the same level costs nothing, unless it could not be made."""
        if order := self._order:
            failed = order.level.done() and order.level.exception()
            if (order.journey, order.piloted) == (journey, piloted) and not failed:
                return
        self.cancel()
        self._order = LevelRequest(journey, piloted, _prepare_in_background(journey, self._outfit, piloted))

    def collect(self) -> LevelRequest | None:
        order, self._order = self._order, None
        return order

    def cancel(self) -> None:
        if order := self.collect():
            order.level.cancel()
