"""How the autopilot gets past cracks and trials. Each gives a command, or None to fly on as usual."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from balloon_app.cave.course.stonework import PAD_FACE
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.frame import CaveFrame, TrialView
from balloon_app.cave_game.rules.hero.flyer import DRIVEN_RATE, RISE_SPEED, STEER_SPEED
from balloon_app.cave_game.rules.hero.splats import MUD_WEIGHT
from balloon_app.cave_game.rules.space import CELL, clamp, heading, in_plane

CORRECTION = 1.2  # of the error in its velocity is added to what it asks for
APPROACH_SPEED = 0.55  # m/s


@dataclass(frozen=True)
class Observation:
    frame: CaveFrame
    here: complex
    velocity: complex

    def flying(self, wanted: complex) -> FlightCommand:
        """The keys that give this velocity."""
        asked = (
            wanted + CORRECTION * (wanted - self.velocity) + 1j * MUD_WEIGHT / DRIVEN_RATE * self.frame.mud
        )
        return FlightCommand(clamp(asked.real / STEER_SPEED, -1, 1), clamp(asked.imag / RISE_SPEED, -1, 1))

    def making_for(self, goal: complex) -> FlightCommand:
        return self.flying(heading(goal - self.here) * min(APPROACH_SPEED, 4 * abs(goal - self.here)))


def through_crack(now: Observation, throat: complex, way: complex, tight: bool) -> FlightCommand:
    """Line up at full size, and shrink only when the rock is about to hold it, or is `tight` already."""
    here = (now.here - throat) / way
    lifted = any(
        one.steady and np.abs(one.path[:, 0] + 1j * one.path[:, 1] - now.here).min() < 0.14
        for one in now.frame.draughts
    )
    if not (lifted or tight) and (here.real < -0.34 or (here.real < -0.1 and abs(here.imag) > 0.12)):
        return now.making_for(throat + way * min(here.real + 0.2, -0.15))
    steer = way.real / max(abs(way.real), 0.5) if abs(way.real) > 0.2 else (-8j * here.imag * way).real
    return FlightCommand(clamp(steer, -1, 1), -1.0)


def _geyser(now: Observation, center: complex, way: complex, trial: TrialView) -> FlightCommand | None:
    here = (now.here - center) / way
    if here.real > 0.2:
        return None
    command = now.making_for(center + way * min(here.real + 0.25, 0.05))
    return replace(command, inflate=1.0) if abs(here) < 0.13 else command


def _gate(now: Observation, center: complex, way: complex, trial: TrialView) -> FlightCommand | None:
    if trial.beaten_for is not None:
        return None
    ahead, height = ((now.here - center) / way).real, (now.here - center).imag
    assert now.frame.balloon
    if ahead > -0.27 and height < 0:
        return FlightCommand(0.4 * way.real, 1.0)
    if height < -0.09 and now.frame.balloon.inflation < 0.7:
        return FlightCommand(way.real, -1.0)
    command = now.making_for(center - 0.58 * way + 0.1j * (ahead > -0.5 and height > 0))
    return replace(command, inflate=-1.0) if -0.7 < ahead < -0.52 and abs(height) < 0.2 else command


def _headwind(now: Observation, center: complex, way: complex, trial: TrialView) -> FlightCommand | None:
    here, face = (now.here - center) / way, CELL * PAD_FACE
    if here.real > 0.25 or here.real < face + 0.08:
        return None
    if (now.velocity / way).real > 0.8:
        return FlightCommand(way.real, way.imag)
    command = now.making_for(center + way * (face + (0.1 if abs(here.imag) < 0.1 else 0.22)))
    ready = here.real < face + 0.22 and abs(here.imag) < 0.06
    return replace(command, bump=True, aim=-way) if ready else command


def _web(now: Observation, center: complex, way: complex, trial: TrialView) -> FlightCommand | None:
    here = (now.here - center) / way
    if trial.beaten_for is not None or here.real > 0:
        return None
    if here.real < -0.5 or abs(here.imag) > 0.08:
        return now.making_for(center - 0.35 * way)
    return FlightCommand(dash=round(4 * now.frame.time) % 2 == 0, aim=center + 0.3 * way - now.here)


_MANOEUVRES: dict[TrialKind, Callable[[Observation, complex, complex, TrialView], FlightCommand | None]] = {
    TrialKind.GEYSER: _geyser,
    TrialKind.GATE: _gate,
    TrialKind.HEADWIND: _headwind,
    TrialKind.WEB: _web,
}


def past_trial(now: Observation, trial: TrialView) -> FlightCommand | None:
    manoeuvre = _MANOEUVRES.get(trial.kind)
    return manoeuvre(now, in_plane(trial.center), in_plane(trial.heading), trial) if manoeuvre else None
