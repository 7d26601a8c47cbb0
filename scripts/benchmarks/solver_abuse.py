"""Give the solver random commands from its whole permitted range, and count what breaks. Exits with 1 if any.

A run is cut into episodes, each a new world with a seed of its own, so `--episode N` repeats one.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from balloon_app import Balloon, Box, Foil, Material, Plane, Rubber, Skin, Sphere, World
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.material import RANGES

EPISODE = 200  # commands
MOST_BALLOONS = 3
INVERTED = -0.02  # of the volume of a cube round it. An empty skin's volume is 0, give or take.


class Episode:
    """Each method named `do_...` is a command. One that the solver refuses still counts."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.size = self.spread(0.005, 100)  # m
        self.world = World(floor=self.pick(None, 0.0), air=self.pick(True, True, False), threads=1)
        self.ticks = self.undone = 0  # for each balloon
        self.held: list[Any] = []  # whatever can be released
        self.commands: list[Callable[[], None]] = [getattr(self, n) for n in dir(self) if n.startswith("do_")]
        self.skins = [self.skin() for _ in range(3)]
        self.do_add()

    def pick(self, *choices: Any) -> Any:
        return choices[self.random.integers(len(choices))]

    def spread(self, low: float, high: float) -> float:
        """Evenly in the logarithm."""
        return float(np.clip(np.exp(self.random.uniform(np.log(low), np.log(high))), low, high))

    def vector(self, low: float, high: float) -> Floats:
        return self.random.uniform(-1, 1, 3) * self.spread(low, high)

    def place(self) -> Floats:
        return self.size * self.random.uniform((-3, 1, -3), (3, 5, 3))

    def balloon(self) -> Balloon:
        return self.pick(*self.world.balloons)

    def vertex(self, balloon: Balloon) -> int:
        return int(self.random.integers(len(balloon.skin.vertices)))

    def skin(self) -> Skin:
        ball = Skin.icosphere(self.pick(1, 2, 2), self.size)
        kind = self.pick("ball", "ball", "squeezed", "tube", "sewn")
        if kind == "squeezed":
            return Skin(ball.vertices * [self.spread(0.02, 1) for _ in range(3)], ball.faces)
        if kind == "tube":
            return Skin(*(lambda tube: (tube.vertices * self.size, tube.faces))(Skin.tube(2, 0.2, 150)))
        if kind == "sewn":
            return Skin.from_outline([self.size * np.array([(-1, -1), (1, -1), (0.2, 0), (0, 1)])], 150)
        return ball

    def material(self) -> Material | Rubber | Foil:
        kind, contents = self.pick(Material, Material, Rubber, Foil), self.pick("air", "helium", "water")
        if self.random.random() < 0.5:
            return Material() if kind is Material else kind(contents=contents)
        if kind is Rubber:
            return Rubber(
                self.spread(1e3, 1e8), self.spread(1e-5, 0.02), self.spread(2, 1e6), contents=contents
            )
        if kind is Foil:
            return Foil(self.spread(2e-6, 1e-3), self.spread(1, 5000), contents=contents)
        values: dict[str, Any] = {
            name: self.spread(max(low, 1e-4), high) for name, (low, high, _) in RANGES.items()
        }
        values["stiffness"] = float(np.clip(values["mass"] * self.spread(1.01, 0.99e5), 0.01, 1e6))
        values["nrt"] = self.pick(None, min(values["stiffness"] * self.spread(1e-3, 99), 1e6))
        return Material(**values)

    def do_add(self) -> None:
        if len(self.world.balloons) == MOST_BALLOONS:
            self.world.remove(self.balloon())
        count = len(self.world.balloons)
        while len(self.world.balloons) == count:
            with suppress(ValueError):
                self.world.add(self.pick(*self.skins), self.material(), self.place(), self.vector(0.01, 1000))

    def do_material(self) -> None:
        self.balloon().material = self.material()

    def do_heat(self) -> None:
        balloon = self.balloon()
        balloon.material = replace(balloon.material, temperature=self.spread(50, 1000))

    def do_control(self) -> None:
        name, low, high = self.pick(("inflation", 0.4, 2.5), ("fill", 0, 1), ("taper", 0, 1))
        setattr(self.balloon(), name, self.pick(low, high, self.random.uniform(low, high)))

    def do_region(self) -> None:
        self.balloon().set_region(int(self.random.integers(6)), *self.random.integers(0, 2, 2).tolist())

    def do_blow(self) -> None:
        balloon = self.balloon()
        balloon.moles = self.pick(
            0, balloon.moles * self.spread(0.01, 100), self.size**3 * self.spread(1, 1e5)
        )

    def do_finish_easing(self) -> None:
        self.balloon().finish_easing()

    def do_load(self) -> None:
        name, most = self.pick(("force", 1e6), ("torque", 1e6), ("wind", 1000))
        setattr(self.balloon(), name, self.pick(0, 1) * self.vector(1e-4, most))

    def do_kick(self) -> None:
        balloon = self.balloon()
        balloon.apply_impulse(self.vector(0.01, 1000) * balloon.inertia)

    def do_weather(self) -> None:
        name, value = self.pick(
            ("wind", self.vector(0.01, 1000)),
            ("gravity", self.vector(0.1, 1000)),
            ("air_pressure", self.pick(0, 101_325, self.spread(1, 1e7))),
        )
        setattr(self.world, name, value)

    def do_grab(self) -> None:
        balloon = self.balloon()
        self.held.append(balloon.grab(self.vertex(balloon)))
        self.held[-1].target = self.place()

    def do_tie(self) -> None:
        balloon = self.balloon()
        other = self.balloon()
        anchor = self.pick(None, self.place(), (other, self.vertex(other)), *self.world.bodies)
        self.held.append(balloon.tie(self.vertex(balloon), anchor, self.size * self.spread(0.5, 10)))

    def do_open(self) -> None:
        balloon, area = self.balloon(), self.size**2 * self.spread(1e-5, 1)
        self.held.append(
            self.world.connect(balloon, self.balloon(), area)
            if self.pick(0, 1)
            else balloon.vent(self.vertex(balloon), area)
        )

    def do_release(self) -> None:
        while len(self.held) > self.pick(0, 1, 2):
            self.held.pop(0).release()

    def do_obstacle(self) -> None:
        if len(self.world.obstacles) > 3:
            self.world.remove(self.pick(*self.world.obstacles))
        sides = [self.size * self.spread(0.02, 5) for _ in range(3)]
        wall = Plane((0, -self.size, 0), self.vector(1, 1) + (0, 3, 0))
        self.world.add_obstacle(self.pick(Box(self.place(), sides), Sphere(self.place(), sides[0]), wall))

    def do_body(self) -> None:
        if len(self.world.bodies) > 1:
            self.world.remove(self.pick(*self.world.bodies))
        sides = [self.size * self.spread(0.05, 3) for _ in range(3)]
        shape = self.pick(Box(self.place(), sides), Sphere(self.place(), sides[0]))
        self.world.add_body(shape, self.balloon().inertia * self.spread(0.01, 1000)).velocity = self.vector(
            0.01, 1000
        )

    def do_move(self) -> None:
        if self.world.obstacles:
            obstacle = self.pick(*self.world.obstacles)
            obstacle.position = obstacle.position + self.size * self.vector(0.001, 1)
            obstacle.rotation = Rotation.from_rotvec(self.vector(0.001, 1)).as_matrix() @ obstacle.rotation

    def fault(self) -> str | None:
        for balloon in self.world.balloons:
            readings: list[Any] = [
                balloon.positions,
                balloon.velocities,
                balloon.overpressure,
                balloon.inertia,
            ]
            if not all(np.isfinite(reading).all() for reading in readings):
                return "not finite"
            if balloon.volume < INVERTED * np.ptp(balloon.positions, axis=0).max() ** 3:
                return "inverted"
        others = [body.position for body in self.world.bodies]
        others += [
            vector for one in self.world.contacts for vector in (one.position, one.normal, one.impulse)
        ]
        return None if np.isfinite(np.array(others)).all() else "not finite"

    def rescues(self) -> int:
        return sum(balloon.undone_ticks for balloon in self.world.balloons)

    def run(self, commands: int = EPISODE) -> str | None:
        """The first fault, if there is one. About every sixth command is followed by a tick or two."""
        for _ in range(commands):
            with suppress(ValueError):
                self.pick(*self.commands)()
            if ticks := self.pick(*[0] * 11, 1, 2):
                before = self.rescues()
                self.world.step(ticks)
                self.ticks += ticks * len(self.world.balloons)
                self.undone += self.rescues() - before
                if fault := self.fault():
                    return fault
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=1_000_000)
    parser.add_argument("--episode", type=int, help="run this one alone")
    options = parser.parse_args()
    seeds = range(options.commands // EPISODE) if options.episode is None else [options.episode]
    faults: Counter[str] = Counter()
    ticks = undone = 0
    for seed in tqdm(seeds, unit="episode", disable=None):
        episode = Episode(seed)
        fault = episode.run()
        ticks, undone = ticks + episode.ticks, undone + episode.undone
        if fault:
            faults[fault] += 1
            tqdm.write(f"Episode {seed}: {fault}")
    print(f"{len(seeds):,} episodes of {EPISODE} commands. Faults: {dict(faults) or 'none'}")
    print(f"Of {ticks:,} ticks of a balloon, {undone:,} were undone as too violent to follow.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
