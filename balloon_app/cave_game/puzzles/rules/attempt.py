"""One go at a room, a tick at a time. The same commands always give the same attempt."""

import copy

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave import Level
from balloon_app.cave_game.puzzles.rules import fixtures
from balloon_app.cave_game.puzzles.rules.carving import EXIT_RADIUS
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.player import Player, for_puzzles
from balloon_app.cave_game.puzzles.rules.room import Room
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import CaveFrame, Phase
from balloon_app.cave_game.rules.space import clamp, in_space
from balloon_app.scene.definition import PLAIN, BalloonDef
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.face import Feelings

GRAVITY = (0.0, -9.81, 0.0)  # m/s²
SETTLING_TICKS = 45  # before the first that the player sees
FRIGHT = 0.14  # m from thorns, within which the face shows fear
CARRYING_REACH = 0.3  # m from the balloon's centre to a pebble's
JOY_SECONDS = 1.2  # after a door opens


class Attempt:
    def __init__(self, room: Room, level: Level, outfit: BalloonDef = PLAIN) -> None:
        self.room, self.level = room, level
        self.phase = Phase.READY
        self.ticks = self._clock_ticks = self._phase_ticks = 0
        self._joy = 0.0  # s left
        self._exit = room.place(room.exit)

        cavern = self._cavern = Cavern(level, room.friction)
        cavern.world.gravity = GRAVITY
        self._definition = for_puzzles(outfit)
        self.player = Player(cavern, self._definition, room.place(room.start), room.size)
        self.thorns = [fixtures.Thorns(room, entry) for entry in room.thorns]
        self.pebbles = [fixtures.Pebble(cavern, room, entry) for entry in room.pebbles]
        self.winds = [fixtures.Wind(cavern, room, entry) for entry in room.winds]
        self.switches: list[fixtures.Switch] = [
            *(fixtures.Button(cavern, room, entry) for entry in room.buttons),
            *(fixtures.Scale(cavern, room, entry) for entry in room.scales),
            *(fixtures.Cog(cavern, room, entry) for entry in room.cogs),
        ]
        self.doors = [
            fixtures.Door(cavern, room, entry, [one for one in self.switches if one.door == number])
            for number, entry in enumerate(room.doors, 1)
        ]
        for _ in range(SETTLING_TICKS):
            self._play(NO_COMMAND)
        cavern.events = []
        self._carries = self.carrying

    @property
    def seconds(self) -> float:
        """From the first input to the exit."""
        return self._clock_ticks * TICK

    @property
    def phase_seconds(self) -> float:
        return self._phase_ticks * TICK

    @property
    def over(self) -> bool:
        return self.phase in (Phase.POPPED, Phase.ESCAPED)

    @property
    def carrying(self) -> bool:
        center = self.player.body.center
        return any(
            pebble.center.imag > center.imag and abs(pebble.center - center) < CARRYING_REACH
            for pebble in self.pebbles
        )

    @property
    def spilled(self) -> bool:
        """Whether a pebble that began on the balloon has come to rest, short of a scale."""
        lost = self._carries and not self.carrying and all(pebble.resting for pebble in self.pebbles)
        return lost and not self.over and not any(switch.travel for switch in self.switches)

    def copy(self) -> "Attempt":
        """A twin that goes on in the same way. It shares all that never changes."""
        definition = self._definition
        looks = definition.form, definition.form.skin, definition.decoration, definition.look
        shared = self.room, self.level, self._cavern.rock, *looks
        return copy.deepcopy(self, {id(one): one for one in shared})

    def tick(self, command: PuzzleCommand = NO_COMMAND) -> list[Event]:
        """Advance by 1/60 s, and return what happened."""
        cavern = self._cavern
        self.ticks += 1
        self._phase_ticks += 1
        if self.phase == Phase.READY and command != NO_COMMAND:
            self._enter(Phase.FLYING)
        self._clock_ticks += self.phase == Phase.FLYING
        cavern.effects.tick()
        if self.phase == Phase.ESCAPED:
            self.player.tick(NO_COMMAND, 0j)
            self.player.body.feel(Feelings(joy=1.0))
        elif self.phase != Phase.POPPED:
            self._play(command)
        cavern.emit(CaveEventKind.DAYLIGHT, self._exit, 0.5)
        events, cavern.events = cavern.events, []
        return events

    def _enter(self, phase: Phase) -> None:
        self.phase, self._phase_ticks = phase, 0

    def _play(self, command: PuzzleCommand) -> None:
        player, body, opened = self.player, self.player.body, sum(door.open for door in self.doors)
        for wind in self.winds:
            wind.tick(self.ticks * TICK)
        player.tick(command, sum((wind.at(body.center) for wind in self.winds), 0j))
        skin = body.points()
        for pebble in self.pebbles:
            pebble.tick()
            if self.phase == Phase.READY:
                pebble.stay()
        for switch in self.switches:
            switch.tick(skin, player.contacts, self.pebbles)
        for door in self.doors:
            door.tick()
        self._joy = JOY_SECONDS if sum(door.open for door in self.doors) > opened else self._joy - TICK
        gaps = np.min([thorns.gaps(skin) for thorns in self.thorns], axis=0) if self.thorns else np.ones(1)
        if gaps.min() < 0:
            self._pop(int(gaps.argmin()))
        elif abs(body.center - self._exit) < EXIT_RADIUS:
            self._escape()
        else:
            self._feel(float(gaps.min()))

    def _feel(self, to_thorns: float) -> None:
        player, body = self.player, self.player.body
        sight = (
            self.pebbles[0].center
            if self.pebbles and not all(door.open for door in self.doors)
            else self._exit
        )
        pushing = bool(player.contacts) and any(region.spiked for region in player.regions)
        body.feel(
            Feelings(
                watching=(sight.real, sight.imag, 0.5),
                joy=float(self._joy > 0),
                drowsiness=float(body.physics.fill < 1),
                fear=clamp(1 - to_thorns / FRIGHT),
                strain=float(pushing and self._joy <= 0),
            )
        )

    def _pop(self, vertex: int) -> None:
        self.player.emit(EventKind.POP)
        self._cavern.effects.burst(self.player.body.view(1.0), vertex, self.player.body.velocity)
        self._enter(Phase.POPPED)

    def _escape(self) -> None:
        self._enter(Phase.ESCAPED)
        self.player.body.physics.hold(in_space(self._exit))
        self._cavern.emit(CaveEventKind.ESCAPE, self._exit)
        for spray in (effects.STARS, effects.CONFETTI):
            self._cavern.effects.spray(spray, self.player.body.center, 0j, 0.15)

    def frame(self, blend: float = 1.0) -> CaveFrame:
        """What to draw. `blend` runs from 0, the tick before the last, to 1, the last."""
        room, effect, player = self.room, self._cavern.effects, self.player
        balloon = None if self.phase == Phase.POPPED else player.body.view(blend)
        return CaveFrame(
            time=max(self.ticks - 1 + blend, 0) * TICK,
            phase=self.phase,
            phase_time=max(self._phase_ticks - 1 + blend, 0) * TICK,
            focus=in_space(room.place((room.view[0] / 2, room.view[1] / 2))),
            focus_radius=room.view[1] / 200,
            position=balloon.center if balloon else in_space(player.body.center),
            balloon=balloon,
            seconds=self.seconds,
            pops=0,
            gas=1.0,
            gas_low=False,
            mud=0.0,
            progress=0.0,
            explored=self.level.walls,
            regions=tuple((region.bump, region.spike) for region in player.regions),
            shake=effect.shake,
            draughts=tuple(wind.wisps() for wind in self.winds),
            fixtures=(
                *(thorns.view() for thorns in self.thorns),
                *(wind.view() for wind in self.winds if not wind.steady),
                *(door.view() for door in self.doors),
                *(switch.view(self.doors[switch.door - 1].charge) for switch in self.switches),
                *(pebble.view(blend) for pebble in self.pebbles),
            ),
            scraps=effect.scraps(blend),
            particles=effect.particles.arrays(blend),
        )
