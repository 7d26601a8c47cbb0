"""What the mouse does to a balloon or a body: a click pokes it, and a drag carries it."""

import numpy as np

from balloon_app.mesh.checks import MAX_COORDINATE
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.material import Material
from balloon_app.physics.raycast import Hit
from balloon_app.physics.world import World

POKE_TICKS = 5
POKE_DEPTH = 0.7  # of the way from where it is touched to its centre
POKE_SPEED = 9.0  # of the same way, each second
CARRYING_RATE = 12.0  # 1/s: a body moves at this times its way to the pointer
FASTEST = 50.0  # m/s


class Hand:
    """It holds one thing by the point that was hit. `tick` must be called before each of the world's."""

    def __init__(self, world: World, hit: Hit) -> None:
        assert isinstance(hit.thing, Balloon | Body)
        self.start = self.target = hit.position
        self._world, self._thing = world, hit.thing
        self._ticks_left = np.inf
        if isinstance(thing := hit.thing, Balloon):
            gaps = thing.positions - hit.position
            vertex = int(np.linalg.norm(gaps, axis=1).argmin())
            self._grab, self._offset = thing.grab(vertex), gaps[vertex]
            self._size = float(np.linalg.norm(thing.center - hit.position))
        else:
            self._offset = thing.position - hit.position
            self._size = float(np.linalg.norm(self._offset))

    def poke(self, direction: Floats) -> None:
        """Let go, and send it this way. A soft skin is dented first."""
        thing = self._thing
        if isinstance(thing, Balloon) and isinstance(thing.material, Material):
            self.target, self._ticks_left = self.start + POKE_DEPTH * self._size * direction, POKE_TICKS
        else:
            self._ticks_left = 0
        self._sent_at = min(POKE_SPEED * self._size, FASTEST) * direction

    def tick(self) -> bool:
        """Whether it still holds."""
        thing, goal = self._thing, (self.target + self._offset).clip(-MAX_COORDINATE, MAX_COORDINATE)
        self._ticks_left -= 1
        if thing not in (*self._world.balloons, *self._world.bodies):
            return False
        if self._ticks_left < 0:
            self.release()
            change = (self._sent_at - thing.velocity).clip(-FASTEST, FASTEST)
            if isinstance(thing, Balloon):
                thing.apply_impulse(thing.mass_matrix @ change)
            else:
                thing.apply_impulse(thing.mass * change, thing.position - self._offset)
            return False
        if isinstance(thing, Balloon):
            self._grab.target = goal
        else:
            thing.velocity = (CARRYING_RATE * (goal - thing.position)).clip(-FASTEST, FASTEST)
            thing.angular_velocity = 0.8 * thing.angular_velocity
        return True

    def release(self) -> None:
        if isinstance(self._thing, Balloon):
            self._grab.release()
