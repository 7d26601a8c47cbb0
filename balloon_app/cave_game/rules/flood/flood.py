"""When the water comes, how fast it rises, and what becomes of a balloon that it holds under."""

import math

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.flood.basins import STREAM_SPEED, Basins, Water
from balloon_app.cave_game.rules.flood.buoyancy import Immersion, immersion
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, clamp, point_at
from balloon_app.cave_game.rules.trials.barrier import Barrier
from balloon_app.cave_game.rules.trials.bramble import Bramble
from balloon_app.scene.events import EventKind

BELOW = 1.8  # m under the lantern, or a new balloon, that it sets off from: just out of view
WARNING_SECONDS = 0.9  # of rumbling first
INFLOW = 1.15  # m²/s, so that it races up a shaft and slows in a chamber
SLOWEST, FASTEST = 0.2, 1.35  # m/s
CHASE_GAP = 1.5  # m below the balloon, beyond which it is out of view
CHASE_RATE = 2.0  # 1/s at which it makes up the rest
LULL_SPEED = 0.04  # m/s, just under a gate or a headwind that is still to be passed
LULL_BAND = (0.8, 0.25)  # m under its middle
# The m beyond its middle at which each is passed. Under a headwind will do: the water lifts one through.
PASSED = {TrialKind.GATE: 0.45, TrialKind.HEADWIND: -0.25}
CUT_OFF = 0.35  # m of water over one that has not been passed
THRESHOLD = 0.42  # m under the middle of the exit, where it has a last lull
PACE_RATE = 6.0  # 1/s at which its speed changes
DRAIN_RATE = 7.0  # 1/s, after a pop

UNDER = 0.9  # of the skin is wet
BREATH_SECONDS = 3.5  # under, before it bursts
FILM_WEIGHT = 1.6  # m/s²: that of the water on a wet skin, over the balloon's inertia
DRYING_SECONDS = 0.5

WAVE_SPEED = 1.1  # m/s
WAVE_RESTORING, WAVE_DAMPING = 14.0, 1.6  # 1/s² and 1/s
WAVE_MAKING = 9.0  # 1/s at which the surface takes up the speed of a balloon that is in it
SWELL = ((0.02, 6.0, -3.6), (0.011, 13.0, 5.7))  # m, rad/m and rad/s


class Flood:
    """Taking the last lantern lets it loose. A pop drains it to below the checkpoint."""

    def __init__(self, cavern: Cavern, barriers: list[Barrier]) -> None:
        self._cavern = cavern
        self._bramble = [one for one in barriers if isinstance(one, Bramble)][-1]
        hook, self._exit = self._bramble.lantern, point_at(cavern.level.finish)
        self.basins = Basins(cavern.level, hook, hook.imag - BELOW)
        self._threshold = self.basins.tide_at(self._exit - 1j * THRESHOLD)
        # For each low roof: the tide that reaches it, and the cells to the exit from where it is passed.
        self._low = [
            (
                self.basins.tide_at(one.center),
                self.basins.left_from(one.center) - PASSED[one.trial.kind] / CELL,
            )
            for one in barriers
            if one.trial.kind in PASSED
        ]
        self.running_for: float | None = None  # s
        self.held_under = 0.0  # s
        self.water: Water | None = None
        self._tide = self._last_tide = self._pace = self._film = self._time = 0.0
        self._immersion = Immersion()
        self._columns = self.basins.places[0].real
        self._ripples, self._ripple_speeds = np.zeros((2, len(self._columns)))

    def bear(self, flyer: Flyer) -> complex:
        """The acceleration that the water gives the balloon during this tick."""
        before = self._immersion
        now = self._immersion = immersion(self.water, flyer.body) if self.water else Immersion()
        self._film = 1.0 if now.wetted else max(self._film - TICK / DRYING_SECONDS, 0.0)
        if now.wetted:
            self._stir(flyer, entering=not before.wetted)
        return (now.lift + now.drag) / flyer.body.physics.inertia - 1j * FILM_WEIGHT * self._film

    def tick(self, flyer: Flyer | None) -> None:
        """With no `flyer` in play it stops, or after an escape comes up to the exit's threshold."""
        self._time += TICK
        self._last_tide = self._tide
        if flyer and self.running_for is None and self._due(flyer.body.center):
            self.running_for = 0.0
            self._cavern.emit(CaveEventKind.FLOOD_BREAKS, flyer.body.center)
            self._cavern.effects.jolt(0.9)
        self._cavern.quaking = self.running_for is not None
        if self.running_for is None:
            return
        self.running_for += TICK
        if flyer:
            wanted = self._wanted_pace(flyer.body.center) * (self.running_for > WARNING_SECONDS)
        else:
            escaped = abs(self._cavern.listener - self._exit) < CHASE_GAP
            wanted = escaped * max(self._threshold - self._tide, 0.0) * PACE_RATE / 4
        self._pace += PACE_RATE * TICK * (wanted - self._pace)
        self._tide = min(self._tide + TICK * self._pace, self.basins.pools[-1].full)
        self._ripple()
        if flyer or self._pace > SLOWEST:
            self._roar()
        if flyer:
            self._hold_under(flyer)

    def drain(self, home: complex) -> None:
        """A tick of the wait for a new balloon at `home`."""
        self.running_for, self.held_under, self._pace, self._film = None, 0.0, 0.0, 0.0
        if not self.water:
            return
        comes_again = self._due(home)
        rest = max(self.basins.tide_at(home - 1j * BELOW), 0.0) if comes_again else -1.0
        self._tide += DRAIN_RATE * TICK * min(rest - self._tide, 0.0)
        self._ripple()
        if comes_again:
            self._roar()
        elif self._tide < 0:
            self.water, self._tide = None, 0.0

    def cuts_off(self, place: complex) -> bool:
        """Whether the way on from here now lies under water, where no balloon can go."""
        return any(self._tide > tide + CUT_OFF for tide in self._low_roofs(place))

    def view(self, blend: float) -> Water | None:
        if not self.water:
            return None
        tide = self._last_tide + blend * (self._tide - self._last_tide)
        return Water(self.basins, tide, self.water.waves, self.water.rising)

    def _due(self, place: complex) -> bool:
        past_the_hook = self.basins.left_from(place) <= self.basins.source_to_finish
        return self._bramble.carried or (self._bramble.beaten and past_the_hook)

    def _low_roofs(self, balloon: complex) -> list[float]:
        """The tides that reach the gates and headwinds which the balloon has still to get past."""
        left = self.basins.left_from(balloon)
        return [tide for tide, past in self._low if left > past]

    def _wanted_pace(self, balloon: complex) -> float:
        basins, pool = self.basins, self.basins.filling(self._tide)
        if self._tide < pool.begun:
            return STREAM_SPEED
        lulls = [tide - self._tide for tide in self._low_roofs(balloon)]
        at_the_exit = abs(balloon - self._exit) < CHASE_GAP and self._tide > self._threshold
        if at_the_exit or any(LULL_BAND[1] < rise < LULL_BAND[0] for rise in lulls):
            return LULL_SPEED
        level = pool.bottom + self._tide - pool.begun
        width = max(float(pool.widths[basins.sample(1j * level)[0]]), basins.spacing)
        behind = min([balloon.imag - level, *(rise for rise in lulls if rise > 0)])
        return clamp(INFLOW / width, SLOWEST, FASTEST) + CHASE_RATE * max(behind - CHASE_GAP, 0.0)

    def _ripple(self) -> None:
        """A tick of the wave equation along the surface, over a steady swell."""
        heights, speeds = self._ripples, self._ripple_speeds
        bending = np.convolve(heights, (1, -2, 1), "same") * (WAVE_SPEED / self.basins.spacing) ** 2
        speeds += TICK * (bending - WAVE_RESTORING * heights - WAVE_DAMPING * speeds)
        heights += TICK * speeds
        swell = sum(size * np.sin(k * self._columns + rate * self._time) for size, k, rate in SWELL)
        rising = self._pace if self._tide >= self.basins.filling(self._tide).begun else 0.0
        self.water = Water(self.basins, self._tide, heights + swell, rising)

    def _stir(self, flyer: Flyer, entering: bool) -> None:
        body, now = flyer.body, self._immersion
        at_the_surface = math.sqrt(4 * now.wetted * (1 - now.wetted))
        under_it = np.exp(-(((self._columns - body.center.real) / body.radius) ** 2))
        self._ripple_speeds += WAVE_MAKING * TICK * at_the_surface * under_it * now.slip.imag
        flyer.mud.shake_off()
        if entering and abs(now.slip) > 0.35:
            foot = body.center - 1j * body.radius
            flyer.emit(EventKind.SPLASH, abs(now.slip) / 2, foot)
            self._cavern.effects.spray(effects.SPRAY, foot, body.velocity - now.slip + 0.7j, 0.06)

    def _hold_under(self, flyer: Flyer) -> None:
        body = flyer.body
        if self._immersion.wetted < UNDER:
            self.held_under = max(self.held_under - 2 * TICK, 0.0)
            return
        self.held_under += TICK
        flyer.emit(CaveEventKind.HELD_UNDER, self.held_under / BREATH_SECONDS)
        self._cavern.effects.jolt(0.4 * self.held_under / BREATH_SECONDS)
        if self.held_under > BREATH_SECONDS:
            flyer.pierced = int(body.points().imag.argmax())

    def _roar(self) -> None:
        """It is heard from where the water is nearest, and throws spray where a stream ends."""
        cavern, pool = self._cavern, self.basins.filling(self._tide)
        level = pool.bottom + max(self._tide - pool.begun, 0.0)
        place = complex(cavern.listener.real, level)
        if pool.stream:
            course = pool.stream.course
            share = clamp((self._tide - pool.fed) / (pool.begun - pool.fed))
            reached = course[: max(round(share * len(course)), 1)]
            falling = reached[reached.imag >= level]
            if len(falling):
                cavern.effects.spray(effects.SPUME, complex(falling[-1]) + 0.05j, 0.6j, 0.1)
                place = min(place, *falling.tolist(), key=lambda one: abs(one - cavern.listener))
        offset = place - cavern.listener
        heard = cavern.listener + offset / max(abs(offset) / 3, 1)
        cavern.emit(CaveEventKind.FLOOD, heard, 0.35 + 0.65 * self._pace / FASTEST)
        cavern.effects.jolt(0.1 * clamp(self._pace / FASTEST))
