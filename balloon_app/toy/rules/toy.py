"""The toy: commands in, state and events out, one tick at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from balloon_app.base.errors import checked_integer
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, Vector
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.mesh.skin import Skin
from balloon_app.physics.world import compile_kernels
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.form import MIN_SUBDIVISIONS, Form
from balloon_app.scene.looks import LOOKS, Look, look_named
from balloon_app.toy.rules import feelings, let_go
from balloon_app.toy.rules.command import (
    Action,
    Command,
    Edit,
    Puff,
    SetColour,
    SetKind,
    SetOption,
    SetRegion,
    SetSkin,
    SetTuning,
    SimpleAction,
    need_of,
)
from balloon_app.toy.rules.frame import Frame, PropView, Scenery
from balloon_app.toy.rules.framing import Framing
from balloon_app.toy.rules.handling import Inflater, handle
from balloon_app.toy.rules.history import History
from balloon_app.toy.rules.hover import Hover, turn_loose_balloons
from balloon_app.toy.rules.impacts import Impacts, burst_the_overstretched
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spawner import Spawner
from balloon_app.toy.rules.status import BalloonStatus, Status
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS

RESTOCK_TICKS = 240
MOST_HUMMING = 3  # orbs that are heard


@lru_cache(maxsize=1)
def _weight_views(places: tuple[Vector, ...]) -> tuple[PropView, ...]:
    return tuple(PropView("weight", np.array(place)) for place in places)


class Toy:
    def __init__(
        self,
        scene: str = "balloon",
        look: Look | str | None = None,
        subdivisions: int = 4,
        skin: Skin | None = None,
    ) -> None:
        if scene not in SCENES:
            raise ValueError(f"scene must be one of {', '.join(SCENES)}, not {scene!r}")
        self.scene = SCENES[scene]
        subdivisions = checked_integer("subdivisions", subdivisions, MIN_SUBDIVISIONS, MAX_SUBDIVISIONS)
        self.room = Room()
        self.room.has_bare_wall = self.scene.view is None
        self.spawner = Spawner(
            self.room,
            self.scene,
            None if look is None else look_named(str(look)),
            Form(subdivisions, skin),
        )
        self.rules = self.scene.rules(self.room)
        self.ticks = 0
        self._restock_at: int | None = None
        self._impacts, self._hover = Impacts(), Hover()
        self._press: ToolPress | None = None
        self._in_hand: Tool | None = None
        self._pointer: Ray | None = None  # where it was last seen
        self._inflater = Inflater(self.room)
        self.history = History(self.rules)
        self._reset()
        self.room.before_change = self._mark
        self.reframe()

    def reframe(self) -> None:
        """Cut straight to the view that suits the balloons."""
        self._framing = Framing(self.room, self.scene)

    def tick(self, command: Command) -> list[Event]:
        room = self.room
        room.events, room.notice, room.grace = [], None, max(room.grace - 1, 0)
        self._in_hand, self._pointer = TOOLS.get(command.in_hand or ""), command.pointer or self._pointer
        command = self.rules.steer(command)
        for action in command.actions:
            self._perform(action)
        inflate = command.inflate if command.inflate and self._allows(Puff(command.inflate)) else 0.0
        if inflate:
            self._mark(Puff)
        self._inflater.tick(inflate)
        self._use_tool(command)
        self._apply_rules()

        room.balloons.step()
        self._impacts.react(room)
        self.rules.observe()
        if burst_the_overstretched(room):
            self.history.amend()
        feelings.feel(room, command.pointer, TOOLS.get(command.tool or ""), TOOLS.get(command.in_hand or ""))
        room.events += room.debris.tick()
        only_hovering = len(room.balloons) <= (self._hover.balloon is not None)
        self._framing.tick(room, steady=self._press is not None and not only_hovering)
        self._restock()
        self.history.tick(self.ticks)
        self.ticks += 1
        return room.events

    def frame(self, blend: float = 1.0) -> Frame:
        """The state `blend` of the way from the tick before the last to the last."""
        room = self.room
        return Frame(
            (self.ticks - 1 + blend) * TICK,
            *self._framing.at(blend),
            balloons=room.balloons.arrays(blend),
            strings=room.balloons.strings(blend),
            scraps=room.debris.scraps(blend),
            particles=room.debris.particles.arrays(blend),
            pointer=self._press.pointer if self._press else None,
            scenery=self._scenery(blend),
        )

    def _scenery(self, blend: float) -> Scenery:
        scenery = self.rules.scenery(blend)
        for feature in self.room.features.values():
            scenery = feature.dress(scenery)
        if weights := self.room.balloons.ties.weights:
            scenery = replace(scenery, props=scenery.props + _weight_views(weights))
        if self._in_hand and self._in_hand.guides and self._pointer:
            guides = self._in_hand.guides(self.room, self._pointer, self._press)
            scenery = replace(scenery, cords=np.vstack([scenery.cords, guides]))
        return scenery

    @property
    def pressed(self) -> bool:
        """Whether a tool is at work."""
        return self._press is not None

    def hit(self, ray: Ray) -> bool:
        return self.room.balloons.pick(ray) is not None or self.rules.hit(ray)

    def status(self) -> Status:
        selected, scored = self.room.selected, self.scene.scored
        return Status(
            self.scene.name,
            len(self.room.balloons),
            BalloonStatus.of(selected) if selected else None,
            self.rules.score if scored else None,
            self.rules.best if scored else None,
            self.rules.caption,
            self.room.options,
            self.history.can_undo,
            self.history.can_redo,
            of_scene=self.rules.status,
            refusals=self.rules.refusals,
            just_popped=self.room.debris.just_popped,
        )

    def _reset(self) -> None:
        self._lift()
        self.spawner.set_out()
        self.rules.start()

    def _restock(self) -> None:
        """A while after the last pop, bring a new balloon or set the scene out again."""
        if not self.rules.spent:
            self._restock_at = None
        elif any(event.name == EventKind.POP for event in self.room.events):
            self._restock_at = self.ticks + RESTOCK_TICKS
        elif self._restock_at == self.ticks:
            alone = len(self.scene.balloons) == 1 and self.scene.view is None
            self._change(SimpleAction.ADD_BALLOON if alone else SimpleAction.RESET)

    def _mark(self, gesture: object = None) -> None:
        self.room.grace = 0
        if not self._press:  # All that one press does is one step.
            self.history.mark(self.ticks, gesture)

    def _allows(self, action: Action) -> bool:
        """If not, the player is told why."""
        need = need_of(action)
        if reason := need and self.rules.refusals.get(need):
            self.room.tell(reason)
        return not reason

    def _perform(self, action: Action) -> None:
        match action:
            case _ if not self._allows(action):
                pass
            case SimpleAction.UNDO | SimpleAction.REDO:
                self._lift()
                if not (self.history.undo() if action == SimpleAction.UNDO else self.history.redo()):
                    self.room.tell(f"There is nothing to {action}")
            case SetOption(value):
                self.room.options.put(value)
            case Edit():
                self._mark(action.gesture)
                action.apply(self.rules)
                if action.sets_example and self.room.selected:
                    self.spawner.remember(self.room.selected)
            case _:
                dragged = isinstance(action, Puff | SetColour | SetRegion | SetTuning)
                self._mark(type(action) if dragged else None)
                self._change(action)

    def _change(self, action: Action) -> None:
        framing = self._framing
        match action:
            case SimpleAction.RESET:
                self._reset()
            case SimpleAction.ADD_BALLOON:
                self.spawner.add(framing.focus, framing.radius)
            case SetSkin(skin):
                self.spawner.change_model(skin, framing.focus, framing.radius)
            case SimpleAction.TURN_UPRIGHT:
                self.spawner.turn_upright()
            case Puff(notches):
                self._inflater.puff(notches)
            case _ if balloon := self.room.selected:
                handle(self.room, balloon, action)
                self.spawner.remember(self.room.balloons.find(balloon.identity) or balloon)

    def _use_tool(self, command: Command) -> None:
        tool = command.tool if command.pointer else None
        if self._press and self._press.tool != tool:
            self._lift()
        if tool and command.pointer:
            if self._press is None:
                self._press = self._begin(TOOLS[tool], command.pointer)
            self._press.act(command.pointer)
            self._press.ticks += 1

    def _begin(self, tool: Tool, ray: Ray) -> ToolPress:
        self._mark()
        if tool.need and (picked := self.room.balloons.pick(ray)):
            self.room.tell(picked.balloon.refusals.get(tool.need, ""))
        return self.rules.press(tool, self._framing.focus, ray)

    def _lift(self) -> None:
        if self._press:
            self._press.end()
        self._press = None

    def _apply_rules(self) -> None:
        room = self.room
        self.rules.tick()
        if self._in_hand and self._in_hand.each_tick:
            self._in_hand.each_tick(room)
        for feature in room.features.values():
            feature.tick()
        balloons = room.balloons
        for balloon in balloons.where(balloons.column("leaking")):
            let_go.fly(room, balloon)
        self._hover.tick(room)
        turn_loose_balloons(balloons, self._hover.balloon)
        for balloon in balloons.where(balloons.column("glows") & ~balloons.column("limp"))[:MOST_HUMMING]:
            room.events.append(balloon.event(EventKind.HUM))


def warm_up(report: Callable[[float], None]) -> None:
    """Compile or load every kernel that a toy needs, reporting the share that is done."""
    compile_kernels(lambda done: report(0.95 * done))
    toy = Toy(look=LOOKS["latex"], subdivisions=MIN_SUBDIVISIONS)
    for actions in ((), (SimpleAction.POP,), ()):
        toy.tick(Command(actions=actions))
        toy.frame()
    report(1.0)


def warm_up_kinds() -> None:
    """Compile or load the kernels of the real materials, of their vents, and of balloons that meet.

    It is done at the usual fineness, which leaves each material's skin and layout in their caches.
    """
    toy = Toy()
    for name in ("foil", "water", "latex"):
        toy.tick(Command(actions=(SetKind(name), SimpleAction.LET_GO)))
    toy = Toy("party")
    toy.tick(Command())
