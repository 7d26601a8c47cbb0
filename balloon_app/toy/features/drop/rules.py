"""The drop's rules: the net opens, and the tools reach the whole crowd."""

import numpy as np

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, as_vector, at_most, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.contact import Contact
from balloon_app.physics.obstacle import Plane, Sphere
from balloon_app.physics.ties import Grab
from balloon_app.scene.events import Event, EventKind
from balloon_app.toy.features.drop import net
from balloon_app.toy.features.drop.flock import RADIUS, SIZE, Flock
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.room import MAX_BALLOONS, Room
from balloon_app.toy.rules.scene import SceneRules, Setup
from balloon_app.toy.rules.scenery import PropView, Scenery
from balloon_app.toy.rules.spatial import UP, inside_room, on_plane
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.tools.fan import FAN_SPEED

COUNT = 300
SUSPENSE = 1.5  # s before the net opens
WADER_RADIUS = prop_sizes.BEACH_BALL
WADER_SPEED = 2.2  # m/s
WADING_PLANE = np.array([0.0, 0.0, 0.48])  # m
CARRYING_SPEED = 4.0  # m/s
PIN_TICKS = 3  # between two pops


def _packed() -> Floats:
    """Two layers of hexagons."""
    layer, row, column = np.indices((2, 10, 16)).reshape(3, -1)
    x = (column - 7.75 + (row + layer) % 2 / 2) * 0.192
    y = net.HEIGHT + RADIUS + 0.004 + 0.19 * layer
    return np.stack([x, y, room_plan.STAGE_FRONT - 0.105 - 0.195 * row], axis=1)[:COUNT]


class DropPress(ToolPress):
    def __init__(self, room: Room, tool: str, focus: Floats, flock: Flock) -> None:
        super().__init__(room, tool, focus)
        self._flock = flock


class Wade(DropPress):
    """A beach ball, which comes in from the front and ploughs after the pointer."""

    ball: Sphere | None = None

    def act(self, ray: Ray) -> None:
        goal = inside_room(on_plane(ray, WADING_PLANE, np.array([0.0, 0.0, -1.0])), WADER_RADIUS)
        if self.ball is None:
            self.ball = Sphere((*goal[:2], room_plan.STAGE_FRONT + WADER_RADIUS), WADER_RADIUS, friction=0.05)
            self.room.world.add_obstacle(self.ball)
        self.ball.position += at_most(goal - self.ball.position, WADER_SPEED * TICK)

    def lift(self) -> None:
        if self.ball:
            self.room.world.remove(self.ball)
        self.ball = None


class Gale(DropPress):
    """The fan, which here lifts what is round it in a fountain."""

    def act(self, ray: Ray) -> None:
        crowd = self._flock.crowd
        position = inside_room(
            on_plane(ray, WADING_PLANE + np.array([0, 0, 0.27]), np.array([0, 0, -1.0])), 0.1
        )
        self._show(position, unit(UP - (0, 0, 0.7)), 0.08)
        self.room.events.append(Event(EventKind.FAN, as_vector(position)))
        crowd.blow(self._wind(crowd.centers - position))
        for balloon in self.room.balloons:
            balloon.body.wind = self._wind(balloon.center[None] - position)[0]

    def _wind(self, offsets: Floats) -> Floats:
        reach = np.linalg.norm(offsets * (1.0, 0.45, 0.4), axis=1, keepdims=True)
        gust = 0.3 * np.sin(9 * offsets[:, [1, 2, 0]] + 5 * self.ticks * TICK)
        return (UP + gust + offsets * (0.6, 0, 0)) * (FAN_SPEED / (1 + (reach / 0.45) ** 4))

    def lift(self) -> None:
        self._flock.crowd.blow((0, 0, 0))
        for balloon in self.room.balloons:
            balloon.body.wind = (0, 0, 0)


class Sweep(DropPress):
    """The pin, which here pops as fast as it meets."""

    _ready_at = 0

    def act(self, ray: Ray) -> None:
        direction, index = np.array(ray.direction), self._flock.pick(ray)
        near = WADING_PLANE if index is None else self._flock.crowd.centers[index] - RADIUS * direction
        self._show(on_plane(ray, near, direction), direction, 0.02)
        if self.ticks < self._ready_at:
            return
        picked = self.room.pick(ray)
        if picked and (index is None or picked[1] @ direction < near @ direction):
            self.room.prick(picked[0], picked[2])
        elif index is not None:
            self._flock.pop(index, ray)
        else:
            return
        self._ready_at = self.ticks + PIN_TICKS


class PinchOfCrowd(DropPress):
    """A pinch on one of the crowd."""

    _grab: Grab | None = None

    def act(self, ray: Ray) -> None:
        if not self.ticks and (index := self._flock.pick(ray)) is not None:
            body, self._forward = self._flock.crowd.balloons[index], np.array(ray.direction)
            self._grab = body.grab(int(np.argmin(body.positions @ self._forward)))
            self._plane = np.array(self._grab.target)
            self.room.events.append(Event(EventKind.TAP, as_vector(self._plane), 0.25, SIZE))
        if self._grab:
            goal = inside_room(on_plane(ray, self._plane, self._forward), 0.03)
            goal[2] = min(goal[2], room_plan.STAGE_FRONT)
            self._grab.target += at_most(goal - self._grab.target, CARRYING_SPEED * TICK)
            self._show(self._grab.target, self._forward, 0.15 * RADIUS)

    def lift(self) -> None:
        if self._grab:
            self._grab.release()


_PRESSES = {"poke": Wade, "fan": Gale, "pin": Sweep}


class Dropping(SceneRules):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        room.world.add_obstacle(Plane((0, 0, room_plan.STAGE_FRONT), (0, 0, -1), friction=0.0))
        self.flock = Flock(room, np.zeros((0, 3)), np.zeros(0))
        self.net = net.Net(room.world, room_plan.STAGE_FRONT, 1.0)
        self._press: ToolPress | None = None
        self._ray: Ray | None = None

    def start(self) -> None:
        self._set_out(_packed(), np.random.default_rng(1).permutation(COUNT).astype(float), 0.0)

    def _set_out(self, centers: Floats, dyes: Floats, opened: float) -> None:
        self.flock.clear()
        self.net.remove()
        self.flock, self.net = (
            Flock(self.room, centers, dyes),
            net.Net(self.room.world, room_plan.STAGE_FRONT, opened),
        )
        self._seconds = SUSPENSE if opened else 0.0

    @property
    def spent(self) -> bool:
        return not self.room.balloons and not len(self.flock.dyes)

    def steer(self, command: Command) -> Command:
        self._ray = command.pointer
        return command

    def hit(self, ray: Ray) -> bool:
        return self.flock.pick(ray) is not None

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        if tool.name in _PRESSES:
            self._press = _PRESSES[tool.name](self.room, tool.name, focus, self.flock)
            return self._press
        index = self.flock.pick(self._ray) if self._ray and not self.room.pick(self._ray) else None
        if index is not None and tool.name == "pinch":
            return PinchOfCrowd(self.room, tool.name, focus, self.flock)
        if index is not None and len(self.room.balloons) < MAX_BALLOONS:
            self.flock.single_out(index)
        return super().press(tool, focus)

    def tick(self) -> None:
        self._seconds += TICK
        if self._seconds > SUSPENSE and self.net.opened < 1:
            if not self.net.opened:
                self.room.events.append(Event(EventKind.SNIP, (0.0, net.HEIGHT, 0.0)))
            self.net.open_further()

    def contacts(self) -> list[Contact]:
        return self.flock.crowd.contacts_of_others()

    def observe(self) -> None:
        self.flock.observe()

    def scenery(self, blend: float) -> Scenery:
        props = []
        if isinstance(self._press, Wade) and self._press.ball:
            position = np.array(self._press.ball.position)
            cosine, sine = np.cos(position[0] / WADER_RADIUS), np.sin(position[0] / WADER_RADIUS)
            rolled = np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])
            props.append(PropView("beach_ball", position, rolled))
        return Scenery(tuple(props), self.flock.view(blend), cords=self.net.cords())

    @property
    def setup(self) -> Setup:
        return Setup((float(self.net.opened > 0), *self.flock.dyes.tolist()), self.flock.crowd.centers)

    def set_up(self, setup: Setup) -> None:
        count = checked_integer("the number of dropped balloons", len(setup.choices) - 1, 0, COUNT)
        centers = checked_array("poses", setup.poses.ravel(), (3 * count,), 2 * room_plan.HEIGHT, "m")
        opened = checked_number("the net's opening", setup.choices[0], 0, 1)
        self._set_out(centers.reshape(-1, 3), np.array(setup.choices[1:]), opened)
