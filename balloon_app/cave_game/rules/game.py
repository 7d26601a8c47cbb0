"""One level of the cave game, a tick at a time."""

import math
from collections.abc import Collection

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave import Kind, Level
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.camera import FollowingCamera
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.entities import Entities
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import CaveFrame, Phase
from balloon_app.cave_game.rules.hero.aiming import Threat
from balloon_app.cave_game.rules.hero.body import for_flying
from balloon_app.cave_game.rules.hero.flyer import LOW_GAS, Flyer
from balloon_app.cave_game.rules.hero.mood import Mood
from balloon_app.cave_game.rules.landmarks import Checkpoint, SeenCells
from balloon_app.cave_game.rules.lessons import Situation
from balloon_app.cave_game.rules.records import LONGEST, TICKS_EACH, Ghost, mark_of
from balloon_app.cave_game.rules.space import CELL, cell_at, clamp, in_space, point_at
from balloon_app.cave_game.rules.tutorial import Tutorial
from balloon_app.scene.definition import PLAIN, BalloonDef
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.frame import ParticleArrays

RESPAWN_SECONDS = 1.3
LINGER_SECONDS = 0.55  # of those, the camera stays on the pop
NO_INPUT = FlightCommand()


class Flight:
    """The same level and commands always give the same flight.

    Prompts bring in what it `teaches`, and what it `spares` is left out. Set `rival` to race a ghost.
    """

    def __init__(
        self,
        level: Level,
        *,
        teaches: Collection[Topic] = (),
        spares: Collection[Topic] = (),
        outfit: BalloonDef = PLAIN,
    ) -> None:
        self.level = level
        self.phase = Phase.READY
        self.pops = 0
        self.rival: Ghost | None = None
        self._definition = for_flying(outfit, level.balloon_radius * CELL)

        self._ticks = self._clock_ticks = self._phase_ticks = 0

        cavern = self._cavern = Cavern(level)
        self._entities = Entities(cavern, spares)
        self.tutorial = Tutorial(cavern, teaches)
        self._mood = Mood()
        self._exit = point_at(level.finish)
        self._exit_radius = CELL * cavern.assets(Kind.EXIT)[0][1].radius
        self._seen = SeenCells(level)

        self._checkpoint: Checkpoint | None = None
        self._position = self._home
        self._camera = FollowingCamera(level, self._home)
        self._progress = 0.0
        self._marks = [mark_of(self._position, level.balloon_radius * CELL)]
        self._gave_up = False  # on the last tick: a held key pops one balloon, not each new one
        self._flyer: Flyer | None = self._new_flyer()
        self._flyer.tick(NO_INPUT)  # The solver loads now, on the thread that builds the level.
        self._seen.look_from(self._position)

    @property
    def seconds(self) -> float:
        """On the level's clock, which runs from the first input to the exit."""
        return self._clock_ticks * TICK

    @property
    def fireflies(self) -> int:
        return self._entities.fireflies.count

    @property
    def squeezes(self) -> int:
        """The cracks that it has been right through."""
        return sum(crack.passed for crack in self._entities.cracks)

    @property
    def ghost(self) -> Ghost | None:
        """Of this flight so far; None if it has been too long to keep."""
        return Ghost(round(self.seconds, 2), tuple(self._marks)) if len(self._marks) < LONGEST else None

    def tick(self, command: FlightCommand = NO_INPUT) -> list[Event]:
        """Advance by 1/60 s, and return what happened."""
        cavern = self._cavern
        self._ticks += 1
        self._phase_ticks += 1
        if self.phase == Phase.READY and command != NO_INPUT:
            self._enter(Phase.FLYING)
        if self.phase == Phase.POPPED and self._phase_ticks * TICK >= RESPAWN_SECONDS:
            self._flyer = self._new_flyer()
            self._enter(Phase.FLYING)
        self._clock_ticks += self.phase in (Phase.FLYING, Phase.POPPED)

        cavern.effects.tick()
        in_play = self._flyer if self.phase == Phase.FLYING else None
        threats = self._entities.threats(self._position)
        self._fly(command, in_play, threats)
        self._entities.tick(in_play, self._ticks * TICK)
        if in_play and (in_play.pierced is not None or command.give_up > self._gave_up):
            self._pop(in_play)
        self._gave_up = command.give_up
        flood = self._entities.flood
        if flood and self.phase == Phase.POPPED and self._phase_ticks * TICK > LINGER_SECONDS:
            flood.drain(self._home)
        if self.phase == Phase.FLYING:
            self._mark_the_way()
        gathering = self._position if self._flyer else self._camera.focus
        self._entities.fireflies.tick(
            gathering, self.phase == Phase.FLYING, self._ticks * TICK, flood.water if flood else None
        )
        if self._clock_ticks == len(self._marks) * TICKS_EACH and len(self._marks) < LONGEST:
            self._marks.append(mark_of(self._position, self._flyer.body.radius if self._flyer else 0.0))
        if self._flyer:
            self._mood.tick(self._flyer, threats, cavern.events)
        if self._flyer and self.phase != Phase.ESCAPED:
            self.tutorial.tick(Situation(cavern, self._entities, self._flyer, command))
        cavern.emit(CaveEventKind.DAYLIGHT, self._exit)
        self._follow()
        events, cavern.events = cavern.events, []
        return events

    def frame(self, blend: float = 1.0) -> CaveFrame:
        """What to draw. `blend` runs from 0, the tick before the last, to 1, the last."""
        cavern, entities, flyer, near = self._cavern, self._entities, self._flyer, self._cavern.near
        time = max(self._ticks - 1 + blend, 0) * TICK
        balloon = flyer.view(blend) if flyer else None
        drips = np.array([drip.spark(time) for drip in entities.drips if near(drip.top)], np.float32)
        guides = [rows for dead_end in entities.dead_ends for rows in dead_end.guides(time)]
        waiting, followers = entities.fireflies.view()
        racing = self.rival if self.phase in (Phase.FLYING, Phase.POPPED) else None
        return CaveFrame(
            time=time,
            phase=self.phase,
            phase_time=max(self._phase_ticks - 1 + blend, 0) * TICK,
            focus=in_space(self._camera.focus_at(blend)),
            focus_radius=self._camera.radius,
            position=balloon.center if balloon else in_space(self._position),
            balloon=balloon,
            seconds=self.seconds,
            pops=self.pops,
            gas=flyer.gas if flyer else 0.0,
            gas_low=flyer is not None and flyer.gas < LOW_GAS,
            mud=flyer.mud.load if flyer else 0.0,
            progress=self._progress,
            explored=self._seen.explored,
            regions=tuple((part.bump, part.spike) for part in flyer.regions) if flyer else CaveFrame.regions,
            grip=in_space(flyer.limbs.grip[1]) if flyer and flyer.limbs.grip else None,
            shake=cavern.effects.shake,
            prompt=self.tutorial.prompt,
            stalactites=tuple(one.view(blend) for one in entities.stalactites if near(one.home)),
            muds=tuple(one.view(blend) for one in entities.muds if near(one.home)),
            spiders=tuple(one.view(blend) for one in entities.spiders if near(one.home) and one.present),
            vents=tuple(vent.view() for vent in entities.vents),
            draughts=tuple(draught.view() for draught in entities.draughts if near(draught.middle)),
            trials=tuple(one.view() for one in entities.barriers if near(one.center)),
            lanterns=tuple(one.lantern_view() for one in entities.brambles if near(one.lantern)),
            water=entities.flood.view(blend) if entities.flood else None,
            splats=flyer.mud.view(balloon) if flyer and balloon else (),
            fireflies=waiting,
            followers=followers,
            ghost=racing.at(max(self.seconds - (1 - blend) * TICK, 0.0)) if racing else None,
            checkpoints=tuple(one.view(time, one is self._checkpoint) for one in entities.checkpoints),
            scraps=cavern.effects.scraps(blend),
            particles=cavern.effects.particles.arrays(blend).plus(
                ParticleArrays(sparks=drips.reshape(-1, 8))
            ),
            guides=np.vstack([np.zeros((0, 7), np.float32), *guides]),
        )

    @property
    def _home(self) -> complex:
        return self._checkpoint.center if self._checkpoint else point_at(self.level.start)

    def _enter(self, phase: Phase) -> None:
        self.phase, self._phase_ticks = phase, 0
        if phase != Phase.FLYING:
            self.tutorial.dismiss()

    def _new_flyer(self) -> Flyer:
        self._cavern.listener = self._home
        self._cavern.effects.spray(effects.STARS, self._home, 0j, 0.08)
        return Flyer(self._cavern, self._definition, self._home)

    def _fly(self, command: FlightCommand, in_play: Flyer | None, threats: list[Threat]) -> None:
        wind, stirring = self._entities.blow(in_play)
        if self._flyer is None:
            return
        if self.phase == Phase.ESCAPED:  # The daylight draws it in, and up.
            command, wind = NO_INPUT, 1.2 * (self._exit - self._position) + 0.22j
        flood = self._entities.flood
        self._flyer.tick(command, wind, stirring, threats, flood.bear(self._flyer) if flood else 0j)
        self._position = self._flyer.body.center

    def _pop(self, flyer: Flyer) -> None:
        body = flyer.body
        top = body.balloon.vertex_near(in_space(body.center + 1j * body.radius))
        flyer.emit(EventKind.POP)
        self._cavern.effects.burst(
            flyer.view(1.0), top if flyer.pierced is None else flyer.pierced, body.velocity
        )
        for bramble in self._entities.brambles:
            bramble.perform(None)
        self._cavern.balloons.remove(body.balloon)
        self._flyer = None
        self.pops += 1
        self._enter(Phase.POPPED)

    def _mark_the_way(self) -> None:
        cavern, time, here = self._cavern, self._ticks * TICK, self._position
        self._seen.look_from(here)
        left = float(self.level.to_finish[cell_at(here)] / self.level.to_finish[self.level.start])
        if math.isfinite(left):
            self._progress = clamp(1 - left)
        for checkpoint in self._entities.checkpoints:
            best = self._checkpoint.to_finish if self._checkpoint else math.inf
            if checkpoint.lights(here, time) and checkpoint.to_finish < best:
                self._checkpoint = checkpoint
        if abs(here - self._exit) < self._exit_radius:
            self._progress = 1.0
            self._enter(Phase.ESCAPED)
            cavern.emit(CaveEventKind.ESCAPE, self._exit)
            for spray in (*effects.FANFARE, effects.CONFETTI):
                cavern.effects.spray(spray, here, 0j, 0.15)

    def _follow(self) -> None:
        flood = self._entities.flood
        self._camera.zoom(wide=bool(flood and flood.water) and self.phase != Phase.ESCAPED)
        if self.phase == Phase.ESCAPED:
            self._camera.turn_to(self._exit)
        elif self._flyer:
            self._camera.follow(self._position, self._flyer.body.velocity)
        elif self._phase_ticks * TICK > LINGER_SECONDS:
            self._camera.follow(self._home, 0j, hurry=True)
        else:
            self._camera.follow(self._position, 0j)
        self._cavern.listener = self._camera.focus
