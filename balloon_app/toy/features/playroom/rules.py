"""The playroom's rules: the furniture, the wind that its fan makes, the cactus and the hoop."""

import math

import numpy as np

from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, as_vector, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Plane, Sphere
from balloon_app.scene.events import Event, EventKind
from balloon_app.toy.features.playroom.pieces import Furniture, make_pieces
from balloon_app.toy.features.playroom.presses import Fetch, MoveFurniture, TieToBasket
from balloon_app.toy.features.playroom.static import CLINGING, RUG_CENTER, Static
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.basket import Basket
from balloon_app.toy.rules.cloth import Cloth
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.room import MAX_BALLOONS, Room
from balloon_app.toy.rules.scene import SceneRules, Setup
from balloon_app.toy.rules.scenery import PropView, Scenery
from balloon_app.toy.rules.spatial import UP, across
from balloon_app.toy.rules.tool import Tool, ToolPress

PLACES = {  # All but the stool stand in the lane that a carried balloon keeps to.
    "table": (-0.62, 0, 0.0),
    "stool": (0.12, 0, -0.62),
    "cactus": (1.39, 0, 0.05),
    "fan": (-1.24, 0, 0.0),
    "hoop": (0.94, 0, -0.2),
}
BASKET_PLACE, BASKET_MASS = (0.42, 0.05, 0.05), 0.032  # m and kg: three helium balloons lift it, but not two
STREAM_SPEED = 2.3  # m/s, at the fan...
STREAM_HALVING = 0.35  # m ...and half that this far above it
STREAM_WIDTH = 0.26  # m
STREAM_GRIP = 14.0  # 1/s²: a stream bends round a balloon that strays, and so draws it back
BLADE_RATE = 23.0  # rad/s
DRAUGHT = 0.35  # m/s, from the window; only cloth is light enough to show it
NEWS_TIME = 3.0  # s


class Furnished(SceneRules):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        room.world.add_obstacle(Plane((0, 0, room_plan.STAGE_FRONT), (0, 0, -1), friction=0.0))
        self.pieces, self.basket, self.cloth = make_pieces(), Basket(room, BASKET_MASS), Cloth()
        self._owners = {solid: piece for piece in self.pieces.values() for solid in piece.solids}
        self._prickles = {solid for solid in self.pieces["cactus"].solids if isinstance(solid, Sphere)}
        self._ray: Ray | None = None
        self._press: ToolPress | None = None
        self._blowing = False  # with the fan tool
        self._seconds = self._blades = self._fan_speed = 0.0
        self._news = ("", 0.0)  # and when it ends

    def start(self) -> None:
        self._furnish(np.array([PLACES[name] for name in self.pieces], float))
        self.basket.put(np.array(BASKET_PLACE))
        self.basket.tied = [balloon.identity for balloon in self.room.balloons if balloon.helium][:2]
        self.basket.tick()
        self.static = Static(self.room)
        self.fan_on, self._fan_speed, self.basket_moves, self.score = True, 1.0, 0, 0
        self._over_hoop: set[int] = set()
        self._was_aloft = False

    def _furnish(self, places: Floats) -> None:
        world = self.room.world
        for solid in world.obstacles:
            if solid in self._owners:
                world.remove(solid)
        for piece, place in zip(self.pieces.values(), places, strict=True):
            piece.put(place)
        for solid in self._owners:
            world.add_obstacle(solid)

    def free_place(self, piece: Furniture, wanted: Floats) -> Floats:
        """The nearest place in the room at which it stands in no other piece."""
        for other in self.pieces.values():
            apart, least = (wanted - other.position) * (1, 0, 1), 0.9 * (piece.radius + other.radius)
            if other is not piece and wanted[1] < other.height and norm(apart) < least:
                wanted = wanted + (unit(apart + 1e-6 * np.eye(3)[0]) * least - apart)
        low = np.array([piece.radius - room_plan.HALF_WIDTH, 0, piece.radius - room_plan.HALF_DEPTH])
        return np.clip(
            wanted, low, (-low[0], room_plan.HEIGHT - 0.4 - piece.height, room_plan.STAGE_FRONT - 0.2)
        )

    # Tools

    def steer(self, command: Command) -> Command:
        self._ray, self._blowing = command.pointer, command.tool == "fan"
        return command

    def _pick(self, ray: Ray) -> tuple[Furniture | None, Floats] | None:
        """A piece, or None for the basket, and the point met. A near miss of a piece's stem counts."""
        if self.room.pick(ray):
            return None
        middle = self.basket.body.position + 0.05 * UP
        if norm(across(ray, middle)) < 0.13:
            return None, middle - across(ray, middle)
        hit = self.room.world.raycast(ray.origin, ray.direction)
        if hit and hit.thing in self._owners:
            return self._owners[hit.thing], hit.position
        for piece in self.pieces.values():
            stem = piece.position + np.linspace(0, piece.height, 12)[:, None] * UP
            misses = across(ray, stem)
            nearest = int(np.argmin(np.linalg.norm(misses, axis=1)))
            if norm(misses[nearest]) < 0.08:
                return piece, stem[nearest] - misses[nearest]
        return None

    def hit(self, ray: Ray) -> bool:
        return self._pick(ray) is not None

    def press(self, tool: Tool, focus: Floats) -> ToolPress:
        if tool.name in ("poke", "pinch") and self._ray and (picked := self._pick(self._ray)):
            return MoveFurniture(self, tool.name, *picked, self._ray)
        if tool.name == "string":
            return TieToBasket(self, tool.name, focus)
        if tool.name == "pinch":
            return Fetch(self.room, tool.name, focus)
        self._press = super().press(tool, focus)
        return self._press

    # Air

    def _stream(self, points: Floats) -> Floats:
        """The standing fan's upward wind at these points, in m/s."""
        offsets = points - self.pieces["fan"].position - prop_sizes.FAN_HEIGHT * UP
        rise = np.maximum(offsets[:, 1], 0)
        aside = np.hypot(offsets[:, 0], offsets[:, 2]) / (STREAM_WIDTH + 0.1 * rise)
        speeds = STREAM_SPEED * self._fan_speed / (1 + rise / STREAM_HALVING) * np.exp(-(aside**4))
        return np.asarray(speeds * (offsets[:, 1] > 0))

    def _wind_on_cloth(self, points: Floats) -> Floats:
        swell = 0.6 + 0.4 * np.sin(0.7 * self._seconds - points[:, :1])
        wind = DRAUGHT * swell * (1, 0, 0.3) + self._stream(points)[:, None] * (0, 0, 1)
        if self._blowing and self._press and (fan := self._press.pointer):
            offsets = points - fan.position
            wind += offsets * (3.5 / (0.4 + np.sum(offsets**2, axis=1, keepdims=True)))
        for balloon in self.room.balloons:  # Its wake.
            near = np.linalg.norm(points - balloon.center, axis=1, keepdims=True) < balloon.radius + 0.15
            wind += 1.5 * near * balloon.velocity
        return wind

    def _blow(self) -> None:
        fan, balloons = self.pieces["fan"], self.room.balloons
        self._fan_speed += (self.fan_on - self._fan_speed) * 2 * TICK
        self._blades += BLADE_RATE * self._fan_speed * TICK
        if self._fan_speed > 0.05:
            self.room.events.append(
                Event(EventKind.FAN, as_vector(fan.position), 0.2 * self._fan_speed, 1, -1)
            )
        speeds = self._stream(np.array([balloon.center for balloon in balloons]).reshape(-1, 3))
        for balloon, speed in zip(balloons, speeds.round(3).tolist(), strict=True):
            gust = np.sin(np.array([2.3, 1.7, 2.9]) * self._seconds + balloon.key)
            balloon.body.wind = speed * (UP + 0.12 * gust) + (balloon.body.wind if self._blowing else 0)
            if speed and not balloon.kind.liquid:
                stray = (balloon.center - fan.position + 0.2 * balloon.velocity) * (1, 0, 1)
                balloon.force -= stray * (STREAM_GRIP * min(speed, 1.0) * balloon.body.inertia)
                balloon.spin_up(4 * speed * gust)

    # Time

    def tick(self) -> None:
        self._seconds += TICK
        for piece in self.pieces.values():
            piece.tick()
        self.basket.tick()
        self._blow()
        self.cloth.tick(self._wind_on_cloth)
        self.static.tick()

    def observe(self) -> None:
        room = self.room
        self.static.observe()
        pricked = {one.balloon: one.position for one in room.contacts if one.other in self._prickles}
        for balloon in list(room.balloons):
            if balloon.body in pricked:
                room.prick(balloon, balloon.vertex_near(pricked[balloon.body]))
        self._watch_hoop()
        if self.basket.aloft and not self._was_aloft and self.basket.tension > 0.5 * 9.81 * BASKET_MASS:
            self._tell("Lift-off!", self.basket.body.position)
        self._was_aloft = self.basket.aloft

    def _watch_hoop(self) -> None:
        middle, over = self.pieces["hoop"].position + prop_sizes.HOOP_CENTER, set()
        for balloon in self.room.balloons:
            x, y, z = (balloon.center - middle) @ prop_sizes.HOOP_TURN
            if math.hypot(x, z) < prop_sizes.HOOP_RADIUS and y > 0:
                over.add(balloon.identity)
            elif math.hypot(x, z) < prop_sizes.HOOP_RADIUS and balloon.identity in self._over_hoop:
                self.score += 1
                self._tell("Through the hoop!" + f" That makes {self.score}" * (self.score > 1), middle)
        self._over_hoop = over

    def _tell(self, news: str, where: Floats) -> None:
        self._news = news, self._seconds + NEWS_TIME
        self.room.events.append(Event(EventKind.SCORE, as_vector(where), min(0.3 + self.score / 10, 1.0)))
        self.room.debris.celebrate(where)

    @property
    def caption(self) -> str:
        if self._seconds < self._news[1]:
            return self._news[0]
        selected = self.room.selected
        if (
            selected
            and selected.center[1] < 0.5
            and self.static.charges.get(selected.identity, 0) > 2 * CLINGING
        ):
            return "It is charged! Now take it to a wall"
        return ""

    def scenery(self, blend: float) -> Scenery:
        props = {
            name: PropView(name, piece.before + (piece.position - piece.before) * blend)
            for name, piece in self.pieces.items()
        }
        head = props["fan"].position + prop_sizes.FAN_HEIGHT * UP
        fan = (
            PropView("fan_cage", head, prop_sizes.FAN_TURN),
            PropView("fan_blades", head, prop_sizes.FAN_TURN @ prop_sizes.spun(self._blades)),
        )
        return Scenery(
            (*props.values(), *fan, self.basket.view(blend), PropView("rug", RUG_CENTER)),
            cloth=self.cloth.view(),
            strings=self.basket.string_views(),
            confetti=self.static.slips.copy(),
        )

    # Keeping

    @property
    def setup(self) -> Setup:
        places = [part for piece in self.pieces.values() for part in piece.goal[[0, 2]].tolist()]
        choices = (*places, self.fan_on, self.basket_moves, *self.basket.tied)
        charges = np.ravel(list(self.static.charges.items()))
        return Setup(tuple(map(float, choices)), np.append(self.basket.body.position, charges))

    def set_up(self, setup: Setup) -> None:
        count, choices = 2 * len(self.pieces), setup.choices
        checked_integer("the number of tied balloons", len(choices) - count - 2, 0, MAX_BALLOONS)
        places = checked_array("the furniture's places", choices[:count], (count,), room_plan.HALF_WIDTH, "m")
        self._furnish(np.insert(places.reshape(-1, 2), 1, 0, axis=1))
        self.basket.put(checked_array("the basket's place", setup.poses[:3], (3,), room_plan.HEIGHT, "m"))
        charges = zip(setup.poses[3::2].tolist(), setup.poses[4::2].tolist(), strict=False)
        self.static.charges = {int(who): checked_number("a charge", one, 0, 1) for who, one in charges}
        self.fan_on, self.basket_moves = bool(choices[count]), int(choices[count + 1])
        self.basket.tied = list(dict.fromkeys(map(int, choices[count + 2 :])))
