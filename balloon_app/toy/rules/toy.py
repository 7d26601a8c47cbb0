"""The toy: commands in, state and events out, one tick at a time."""

from collections.abc import Callable
from dataclasses import replace

from balloon_app.balloon.events import Event, EventKind
from balloon_app.balloon.look import Look
from balloon_app.balloon.looks import LOOKS, look_named
from balloon_app.base.errors import checked_integer
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.mesh.skin import Skin
from balloon_app.physics.world import compile_kernels
from balloon_app.toy.rules.balloons import hover, let_go
from balloon_app.toy.rules.balloons.form import MIN_SUBDIVISIONS, Form
from balloon_app.toy.rules.balloons.handling import Pump, handle
from balloon_app.toy.rules.command import Action, Command, Puff, SetSkin, SimpleAction, Tool
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.framing import Framing
from balloon_app.toy.rules.impacts import Impacts
from balloon_app.toy.rules.playroom import Stage
from balloon_app.toy.rules.scenes import demo
from balloon_app.toy.rules.scenes.rally import Rally
from balloon_app.toy.rules.scenes.scenes import SCENES
from balloon_app.toy.rules.spawner import Supply
from balloon_app.toy.rules.status import Status
from balloon_app.toy.rules.tools.poke import Bat
from balloon_app.toy.rules.tools.press import Press
from balloon_app.toy.rules.tools.tools import PRESSES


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
        self.scene_name, self._scene = scene, SCENES[scene]
        subdivisions = checked_integer("subdivisions", subdivisions, MIN_SUBDIVISIONS, MAX_SUBDIVISIONS)
        self.stage = Stage()
        self.supply = Supply(
            self.stage, self._scene, None if look is None else look_named(str(look)), Form(subdivisions, skin)
        )
        self.rally = Rally()
        self.ticks = 0
        self._impacts = Impacts()
        self._press: Press | None = None
        self._pump = Pump(self.stage)
        self._reset()
        self.reframe()

    def reframe(self) -> None:
        """Cut straight to the view that suits the balloons."""
        self._framing = Framing(self.stage, self._scene.view)

    def tick(self, command: Command) -> list[Event]:
        stage = self.stage
        stage.events, stage.batted = [], []
        if self._scene.scripted:
            command = self._with_script(command)
        for action in command.actions:
            self._perform(action)
        self._pump.tick(command.inflate)
        self._use_tool(command)
        self._apply_rules()

        stage.world.step()
        stage.contacts = stage.world.contacts
        pierced = dict(self._impacts.react(stage))
        for piece in stage.pieces:
            piece.observe()
        for piece, vertex in pierced.items():
            stage.pop(piece, vertex)
        stage.debris.tick()
        self._framing.tick(stage, steady=self._press is not None and not all(map(stage.hovers, stage.pieces)))
        self.ticks += 1
        return stage.events

    def frame(self, blend: float = 1.0) -> Frame:
        """The state `blend` of the way from the tick before the last to the last."""
        stage = self.stage
        several = len(stage.pieces) > 1
        return Frame(
            (self.ticks - 1 + blend) * TICK,
            *self._framing.at(blend),
            balloons=tuple(piece.view(blend, several and piece is stage.selected) for piece in stage.pieces),
            strings=tuple(piece.string_view(blend) for piece in stage.pieces if piece.string),
            scraps=stage.debris.scraps(blend),
            confetti=stage.debris.confetti(blend),
            sparks=stage.debris.sparks(blend),
            pointer=self._press.pointer if self._press else None,
        )

    def hit(self, ray: Ray) -> bool:
        return self.stage.pick(ray) is not None

    def status(self) -> Status:
        selected, scored = self.stage.selected, self._scene.scored
        return Status(
            self.scene_name,
            len(self.stage.pieces),
            selected.status() if selected else None,
            self.rally.score if scored else None,
            self.rally.best if scored else None,
            demo.act_at(self.ticks - self._started)[0].caption if self._scene.scripted else "",
        )

    def _with_script(self, command: Command) -> Command:
        elapsed = self.ticks - self._started
        act, tick = demo.act_at(elapsed)
        script = act.play(tick)
        if elapsed == demo.DEMO_TICKS:
            script = replace(script, actions=(SimpleAction.RESET,))
        hand = command if command.tool else script
        return Command(
            hand.pointer, hand.tool, command.inflate or script.inflate, script.actions + command.actions
        )

    def _reset(self) -> None:
        self._lift()
        self.supply.fill_stage()
        self.rally.score, self._started = 0, self.ticks

    def _perform(self, action: Action) -> None:
        framing = self._framing
        match action:
            case SimpleAction.RESET:
                self._reset()
            case SimpleAction.ADD_BALLOON:
                self.supply.add(framing.focus, framing.radius)
            case SetSkin(skin):
                self.supply.change_model(skin, framing.focus, framing.radius)
            case SimpleAction.TURN_UPRIGHT:
                self.supply.turn_upright()
            case Puff(notches):
                self._pump.puff(notches)
            case _ if piece := self.stage.selected:
                handle(self.stage, piece, action)
                self.supply.remember(piece)

    def _use_tool(self, command: Command) -> None:
        tool = command.tool if command.pointer else None
        if self._press and self._press.tool != tool:
            self._lift()
        if tool and command.pointer:
            if self._press is None:
                kind = Bat if tool == Tool.POKE and self._scene.scored else PRESSES[tool]
                self._press = kind(self.stage, tool, self._framing.focus)
            self._press.act(command.pointer)
            self._press.ticks += 1

    def _lift(self) -> None:
        if self._press:
            self._press.lift()
        self._press = None

    def _apply_rules(self) -> None:
        stage = self.stage
        if self._scene.scored:
            self.rally.tick(stage)
        for piece in stage.pieces:
            if piece.jet is not None:
                let_go.fly(stage, piece, piece.jet, self.ticks * TICK)
            elif stage.hovers(piece):
                hover.hover(piece)
            else:
                hover.hang_from_knot(piece)
            if piece.look.glows and not piece.limp:
                stage.events.append(piece.event(EventKind.HUM))
            piece.commit_forces()


def warm_up(report: Callable[[float], None]) -> None:
    """Compile or load every kernel that a toy needs, reporting the share that is done."""
    compile_kernels(lambda done: report(0.95 * done))
    toy = Toy(look=LOOKS["latex"], subdivisions=MIN_SUBDIVISIONS)
    for actions in ((), (SimpleAction.POP,), ()):
        toy.tick(Command(actions=actions))
        toy.frame()
    report(1.0)
