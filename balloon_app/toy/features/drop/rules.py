"""The drop's rules: the net opens, and a poke that is dragged brings a beach ball."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, at_most, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Plane, Sphere
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.rays import on_plane
from balloon_app.toy.features.drop.net import Net
from balloon_app.toy.features.drop.saved import NetState
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.frame import PropView, Scenery
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.tools.poke import Poke

SUSPENSE = 1.5  # s before the net opens
BALL_RADIUS = prop_sizes.BEACH_BALL
BALL_SPEED = 2.2  # m/s
BALL_PLANE = np.array([0.0, 0.0, 0.48])  # m
DRAGGED = 0.02  # rad that the pointer moves before a poke gives way to the ball


class Wade(Poke):
    """The ball comes in from the front, and ploughs after the pointer."""

    ball: Sphere | None = None

    def act(self, ray: Ray) -> None:
        self._start: Floats = self._start if self.ticks else np.array(ray.direction)
        if self.ball is None and norm(ray.direction - self._start) < DRAGGED:
            return super().act(ray)
        goal = inside_room(on_plane(ray, BALL_PLANE, np.array([0.0, 0.0, -1.0])), BALL_RADIUS)
        if self.ball is None:
            self._withdraw()
            self.ball = Sphere((*goal[:2], room_plan.STAGE_FRONT + BALL_RADIUS), BALL_RADIUS, friction=0.05)
            self.room.world.add_obstacle(self.ball)
        self.ball.position += at_most(goal - self.ball.position, BALL_SPEED * TICK)

    def lift(self) -> None:
        super().lift()
        if self.ball:
            self.room.world.remove(self.ball)
        self.ball = None


class Drop(SceneRules):
    setup_kind = NetState

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        room.world.add_obstacle(Plane((0, 0, room_plan.STAGE_FRONT), (0, 0, -1), friction=0.0))
        self.net = Net(room.world, room_plan.STAGE_FRONT, 1.0)
        self._wade: Wade | None = None

    def start(self) -> None:
        self.set_up(NetState(opened=False))
        self.room.selected = None  # Of so many, none stands out until it is touched.

    def setup(self) -> NetState:
        return NetState(self.net.opened > 0)

    def set_up(self, setup: NetState) -> None:
        self.net.remove()
        self.net = Net(self.room.world, room_plan.STAGE_FRONT, float(setup.opened))
        self._seconds = SUSPENSE * setup.opened

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        self._wade = Wade(self.room, tool.name, focus) if tool.press is Poke else None
        return self._wade or super().press(tool, focus, ray)

    def tick(self) -> None:
        self._seconds += TICK
        if self._seconds > SUSPENSE and self.net.opened < 1:
            if not self.net.opened:
                self.room.events.append(Event(EventKind.SNIP, (0.0, prop_sizes.NET_HEIGHT, 0.0)))
            self.net.open_further()

    def scenery(self, blend: float) -> Scenery:
        props = []
        if self._wade and self._wade.ball:
            position = np.array(self._wade.ball.position)
            cosine, sine = np.cos(position[0] / BALL_RADIUS), np.sin(position[0] / BALL_RADIUS)
            rolled = np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])
            props.append(PropView("beach_ball", position, rolled))
        return Scenery(tuple(props), cords=self.net.cords())
