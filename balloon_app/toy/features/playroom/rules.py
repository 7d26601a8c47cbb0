"""The playroom's rules: the furniture, the wind that its fan makes, the cactus and the hoop."""

from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Ray, as_vector, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Plane, Sphere
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.rays import across
from balloon_app.toy.features.playroom.pieces import Furniture, make_pieces
from balloon_app.toy.features.playroom.presses import Fetch, MoveFurniture, TieToBasket
from balloon_app.toy.features.playroom.saved import PLACES, Furnishing
from balloon_app.toy.features.playroom.static import CLINGING, RUG_CENTER, Static
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.basket import NAME as BASKET
from balloon_app.toy.rules.basket import Basket
from balloon_app.toy.rules.cloth import Cloth
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.frame import PropView, Scenery
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.tools.fan import Fan
from balloon_app.toy.tools.pinch import Pinch
from balloon_app.toy.tools.poke import Poke
from balloon_app.toy.tools.string import Stringing

BASKET_PLACE, BASKET_MASS = (0.42, 0.05, 0.05), 0.032  # m and kg: three helium balloons lift it, but not two
STREAM_SPEED = 2.3  # m/s, at the fan...
STREAM_HALVING = 0.35  # m ...and half that this far above it
STREAM_WIDTH = 0.26  # m
INDRAUGHT = 5.0  # 1/m: a jet draws air in from its sides, at this share of its speed for each m from its axis
BLADE_RATE = 23.0  # rad/s
DRAUGHT = 0.35  # m/s, from the window; only cloth is light enough to show it
WET_TINT = (0.5, 0.56, 0.66)
WET_RADII = {"table": 0.25, "rug": 0.4}  # m, of those that are larger than most
NEWS_TIME = 3.0  # s


class Playroom(SceneRules):
    setup_kind = Furnishing

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        room.world.add_obstacle(Plane((0, 0, room_plan.STAGE_FRONT), (0, 0, -1), friction=0.0))
        self.pieces, self.basket, self.cloth = make_pieces(), Basket(room, BASKET_MASS), Cloth()
        for piece in self.pieces.values():
            self._moved(piece)
        self._owners = {solid: piece for piece in self.pieces.values() for solid in piece.solids}
        self._prickles = [solid for solid in self.pieces["cactus"].solids if isinstance(solid, Sphere)]
        self._fan_tool: ToolPress | None = None  # while it is blowing
        self._seconds = self._blades = self._fan_speed = 0.0
        self._news = ("", 0.0)  # and when it ends

    def start(self) -> None:
        self._furnish(np.array([PLACES[name] for name in self.pieces], float))
        self.basket.put(np.array(BASKET_PLACE))
        for balloon in self.room.balloons.where(self.room.balloons.column("helium"))[:2]:
            self.basket.tie(balloon)
        self.static = Static(self.room)
        self.fan_on, self._fan_speed, self.basket_moves, self.score = True, 1.0, 0, 0
        self._over_hoop: list[int] = []  # identities
        self._was_aloft = False

    def _furnish(self, places: Floats) -> None:
        world = self.room.world
        for solid in world.obstacles:
            if solid in self._owners:
                world.remove(solid)
        for piece, place in zip(self.pieces.values(), places, strict=True):
            piece.put(place)
            self._moved(piece)
        for solid in self._owners:
            world.add_obstacle(solid)

    def _moved(self, piece: Furniture) -> None:
        for name, hook in piece.hooks.items():
            self.room.balloons.ties.put_prop(name, as_vector(piece.position + hook))
        self._ledges = tuple(filter(None, (one.ledge for one in self.pieces.values())))

    def hook_along(self, ray: Ray) -> str | None:
        """The nearest hook of the piece that lies along a ray."""
        if (picked := self._pick(ray)) is None:
            return None
        piece, point = picked
        if piece is None:
            return BASKET
        return min(piece.hooks, key=lambda name: norm(piece.position + piece.hooks[name] - point))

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
        if not command.tool:
            self._fan_tool = None
        return command

    def _pick(self, ray: Ray) -> tuple[Furniture | None, Floats] | None:
        """A piece, or None for the basket, and the point met. A near miss of a piece's stem counts."""
        if self.room.balloons.pick(ray):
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

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        if tool.press in (Poke, Pinch) and (picked := self._pick(ray)):
            return MoveFurniture(self, tool.name, *picked, ray, lifts=tool.press is Pinch)
        if tool.press is Stringing:
            return TieToBasket(self, tool.name, focus)
        press = (Fetch if tool.press is Pinch else tool.press)(self.room, tool.name, focus)
        self._fan_tool = press if isinstance(press, Fan) else None
        return press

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
        if self._fan_tool and (fan := self._fan_tool.pointer):
            offsets = points - fan.position
            wind += offsets * (3.5 / (0.4 + np.sum(offsets**2, axis=1, keepdims=True)))
        state = self.room.balloons.state
        in_wakes = np.linalg.norm(points[:, None] - state.centers, axis=2) < self.room.balloons.radii + 0.15
        return wind + 1.5 * in_wakes @ state.velocities

    def _blow(self) -> None:
        fan, balloons = self.pieces["fan"], self.room.balloons
        self._fan_speed += (self.fan_on - self._fan_speed) * 2 * TICK
        self._blades += BLADE_RATE * self._fan_speed * TICK
        if self._fan_speed > 0.05:
            self.room.events.append(
                Event(EventKind.FAN, as_vector(fan.position), 0.2 * self._fan_speed, 1, -1)
            )
        state, rows = balloons.state, balloons.rows
        speeds = self._stream(state.centers).round(3)[:, None]
        gusts = np.sin(np.array([2.3, 1.7, 2.9]) * self._seconds + rows["key"][:, None])
        strays = (state.centers - fan.position) * (1, 0, 1)
        rows["wind"] += speeds * (UP + 0.12 * gusts - INDRAUGHT * strays)

    # Time

    def tick(self) -> None:
        self._seconds += TICK
        for piece in self.pieces.values():
            piece.tick()
            if piece.position is not piece.before:
                self._moved(piece)
        self.room.debris.particles.ledges = self._ledges
        self.basket.tick()
        self._blow()
        self.cloth.tick(self._wind_on_cloth)
        self.static.tick()

    def observe(self) -> None:
        room = self.room
        if (water := room.debris.water).anything_wet:  # A wet skin holds no charge.
            wet = water.wetness(room.balloons.state.centers, room.balloons.radii) == 1
            for identity in self.static.charges.keys() & room.balloons.column("identity")[wet].tolist():
                del self.static.charges[identity]
        self.static.observe()
        contacts = room.balloons.state.contacts
        hits = (
            (contacts.other_ids[:, None] == [solid.id for solid in self._prickles]).any(axis=1).nonzero()[0]
        )
        for balloon, point in {
            room.balloons[contacts.rows[hit]]: contacts.positions[hit] for hit in hits
        }.items():
            room.prick(balloon, balloon.vertex_near(point))
        self._watch_hoop()
        if self.basket.aloft and not self._was_aloft and self.basket.tension > 0.5 * 9.81 * BASKET_MASS:
            self._tell("Lift-off!", self.basket.body.position)
        self._was_aloft = self.basket.aloft

    def _watch_hoop(self) -> None:
        balloons, middle = self.room.balloons, self.pieces["hoop"].position + prop_sizes.HOOP_CENTER
        x, y, z = ((balloons.state.centers - middle) @ prop_sizes.HOOP_TURN).T
        within, identities = np.hypot(x, z) < prop_sizes.HOOP_RADIUS, balloons.column("identity")
        for _ in set(identities[within & (y <= 0)].tolist()).intersection(self._over_hoop):
            self.score += 1
            self._tell("Through the hoop!" + f" That makes {self.score}" * (self.score > 1), middle)
        self._over_hoop = identities[within & (y > 0)].tolist()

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
            self._wetted((*props.values(), *fan, self.basket.view(blend), PropView("rug", RUG_CENTER))),
            cloth=self.cloth.view(),
            particles=self.static.slips.arrays(),
        )

    def _wetted(self, props: tuple[PropView, ...]) -> tuple[PropView, ...]:
        if not (water := self.room.debris.water).anything_wet:
            return props
        radii = np.array([WET_RADII.get(prop.model, 0.15) for prop in props])
        wetness = water.wetness(np.array([prop.position for prop in props]), radii)
        tints = 1 + np.outer(wetness, np.subtract(WET_TINT, 1))
        return tuple(replace(prop, tint=as_vector(tint)) for prop, tint in zip(props, tints, strict=True))

    # Undo and saving

    def setup(self) -> Furnishing:
        places = {name: as_vector(piece.goal)[::2] for name, piece in self.pieces.items()}
        basket = as_vector(self.basket.body.position)
        return Furnishing(places, self.fan_on, self.basket_moves, basket, list(self.static.charges.items()))

    def set_up(self, setup: Furnishing) -> None:
        if setup.places.keys() != self.pieces.keys():
            raise ValueError(f"the furniture must be {', '.join(self.pieces)}")
        self._furnish(np.insert([setup.places[name] for name in self.pieces], 1, 0, axis=1))
        self.basket.put(np.array(setup.basket))
        self.static.charges = dict(setup.charges)
        self.fan_on, self.basket_moves = setup.fan_on, setup.basket_moves
