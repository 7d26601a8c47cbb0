"""The toy: commands in, state and events out, one tick at a time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from balloon_app.errors import checked_integer
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.physics.world import compile_kernels
from balloon_app.play import demo, escape, poise, room
from balloon_app.play.command import (
    Action,
    Command,
    Do,
    Puff,
    Ray,
    SetColour,
    SetHelium,
    SetLook,
    SetRegion,
    SetTuning,
    ToggleRegion,
    Tool,
)
from balloon_app.play.events import Event, Happening
from balloon_app.play.frame import COLOURS, Frame, Look
from balloon_app.play.framing import Framing
from balloon_app.play.impacts import Impacts
from balloon_app.play.piece import Piece
from balloon_app.play.poke import Bat
from balloon_app.play.press import Press
from balloon_app.play.rally import Rally
from balloon_app.play.scenes import SCENES
from balloon_app.play.spatial import as_vector, inside_room, norm
from balloon_app.play.stage import MAX_BALLOONS, Stage
from balloon_app.play.status import Status
from balloon_app.play.ticker import TICK
from balloon_app.play.tools import PRESSES
from balloon_app.play.tuning import Tuning

INFLATING_RATE = 0.6  # 1/s, of the logarithm of the size
NOTCH = 0.07  # of the logarithm of the size
PUFF_TICKS = 9  # for which a notch of the wheel is heard
MIN_SUBDIVISIONS = 3
CROWD = 4  # Balloons past this many are made one subdivision coarser.


class Toy:
    def __init__(self, scene: str = "balloon", look: Look | None = None, subdivisions: int = 4) -> None:
        if scene not in SCENES:
            raise ValueError(f"scene must be one of {', '.join(SCENES)}, not {scene!r}")
        self.scene_name, self._scene = scene, SCENES[scene]
        self.chosen_look = None if look is None else Look(look)
        self.subdivisions = checked_integer("subdivisions", subdivisions, MIN_SUBDIVISIONS, MAX_SUBDIVISIONS)
        self.stage = Stage()
        self.rally = Rally()
        self.ticks = 0
        self._impacts = Impacts()
        self._press: Press | None = None
        self._puffing = 0  # ticks left; negative for deflating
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
        self._pump(command.inflate)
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
        self._framing.tick(
            stage, steady=self._press is not None and len(stage.pieces) > 0 and not self._hero_alone()
        )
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

    def _hero_alone(self) -> bool:
        return all(map(self.stage.hovers, self.stage.pieces))

    def _with_script(self, command: Command) -> Command:
        elapsed = self.ticks - self._started
        act, tick = demo.act_at(elapsed)
        script = act.play(tick)
        if elapsed == demo.DEMO_TICKS:
            script = replace(script, actions=(Do.RESET,))
        hand = command if command.tool else script
        return Command(
            hand.pointer, hand.tool, command.inflate or script.inflate, script.actions + command.actions
        )

    def _reset(self) -> None:
        stage, scene = self.stage, self._scene
        self._lift()
        stage.clear()
        self.rally.score, self._started = 0, self.ticks
        self._style = (self.chosen_look or scene.look, scene.placements[0], Tuning())
        for placement in scene.placements:
            look = self.chosen_look or placement.look or scene.look
            piece = stage.add(placement, look, self._fineness(len(scene.placements)), Tuning())
        if scene.view is None:
            self._crown(piece)

    def _fineness(self, count: int) -> int:
        return self.subdivisions if count <= CROWD else max(min(self.subdivisions, 5) - 1, MIN_SUBDIVISIONS)

    def _crown(self, piece: Piece) -> None:
        self.stage.hero = piece
        if piece.look == Look.LATEX and not piece.string:
            piece.attach_string(None)

    def _add_balloon(self) -> None:
        """Like the last one: in its place if the middle is free, else beside the others in another colour."""
        stage = self.stage
        for spent in [piece for piece in stage.pieces if piece.limp]:
            stage.remove(spent)
        if len(stage.pieces) >= MAX_BALLOONS:
            return
        look, placement, tuning = self._style
        is_hero = self._scene.view is None and stage.hero is None
        if stage.pieces and not is_hero:
            colours = list(COLOURS.values())
            placement = replace(
                placement,
                position=self._free_spot(),
                colour=colours[(stage.pieces[-1].key * 3) % len(colours)],
            )
        placement = replace(placement, inflation=INFLATION_RANGE[0], anchor=None)
        piece = stage.add(placement, look, self._fineness(len(stage.pieces) + 1), tuning)
        piece.body.inflation = 1.0
        if is_hero:
            self._crown(piece)
        stage.events.append(piece.event(Happening.APPEAR))

    def _free_spot(self) -> tuple[float, float, float]:
        focus, radius = self._framing.at(1.0)
        offsets = self.stage.random.uniform((-1, 0, -0.4), (1, 0.6, 0.2), (8, 3)) * max(0.8 * radius, 0.45)
        spots = inside_room(offsets + focus, 1.5 * room.BALLOON_RADIUS)
        return as_vector(
            max(
                spots,
                key=lambda spot: min(norm(spot - piece.center) - piece.radius for piece in self.stage.pieces),
            )
        )

    def _perform(self, action: Action) -> None:
        piece = self.stage.selected
        if action == Do.RESET:
            self._reset()
        elif action == Do.ADD_BALLOON:
            self._add_balloon()
        elif piece:
            self._change(piece, action)

    def _change(self, piece: Piece, action: Action) -> None:
        match action:
            case SetRegion(region, bump, spike):
                self._shape(piece, region, bump, spike)
            case ToggleRegion(region, spike):
                height = float(piece.body.regions[region][spike] < 0.5)
                self._shape(piece, region, height * (not spike), height * spike)
            case Do.PLAIN:
                for region in range(len(piece.body.regions)):
                    self._shape(piece, region, 0.0, 0.0)
            case Puff(notches):
                piece.inflate(NOTCH * notches)
                self._puffing = PUFF_TICKS * int(np.sign(notches))
            case SetLook(look):
                piece.dress(look)
                if piece is self.stage.hero:
                    self._crown(piece)
            case SetColour(colour):
                piece.colour = colour
            case SetHelium(helium):
                piece.refill(helium, piece.tuning)
            case SetTuning(tuning):
                piece.refill(piece.helium, tuning)
            case Do.POP:
                self.stage.pop(piece)
            case Do.LET_GO:
                escape.let_go(piece)
            case Do.TOGGLE_STRING:
                self.stage.toggle_string(piece)
        self._style = (
            piece.look,
            replace(self._style[1], colour=piece.colour, helium=piece.helium),
            piece.tuning,
        )

    def _shape(self, piece: Piece, region: int, bump: float, spike: float) -> None:
        old_bump, old_spike = piece.body.regions[region]
        piece.body.set_region(region, bump, spike)
        tip = piece.positions[piece.body.skin.region_centers[region]]
        # A drag on the hexagon sets a region on every tick; only crossing the middle is heard.
        if spike >= 0.5 > old_spike:
            self.stage.events.append(piece.event(Happening.SPIKE, at=tip))
        elif bump >= 0.5 > old_bump:
            self.stage.events.append(piece.event(Happening.BUMP, at=tip))
        elif max(bump, spike) < 0.5 <= max(old_bump, old_spike):
            self.stage.events.append(piece.event(Happening.FLATTEN, at=tip))

    def _pump(self, inflate: float) -> None:
        stage, piece = self.stage, self.stage.selected
        blowing = inflate or float(np.sign(self._puffing))
        self._puffing -= int(np.sign(self._puffing))
        low, high = INFLATION_RANGE
        for other in stage.pieces:
            straining = other is piece and blowing > 0 and other.body.inflation >= high
            other.overfilled = other.overfilled + TICK if straining else max(other.overfilled - 2 * TICK, 0.0)
        if piece is None:
            return
        if inflate:
            piece.inflate(INFLATING_RATE * TICK * inflate)
        if blowing > 0 or (blowing < 0 and piece.body.inflation > low):
            stage.events.append(
                piece.event(Happening.INFLATE if blowing > 0 else Happening.DEFLATE, abs(blowing))
            )
        if piece.warning >= 1:
            stage.pop(piece)
        elif piece.warning:
            stage.events.append(piece.event(Happening.CREAK, piece.warning))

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
                escape.fly(stage, piece, piece.jet, self.ticks * TICK)
            elif stage.hovers(piece):
                poise.hover(piece)
            elif piece.helium or piece.center[1] > 2 * piece.radius:
                poise.hang_from_knot(piece)
            if piece.look == Look.ORB and not piece.limp:
                stage.events.append(piece.event(Happening.HUM))
            piece.commit_forces()


def warm_up(report: Callable[[float], None]) -> None:
    """Compile or load every kernel that a toy needs, reporting the share that is done."""
    compile_kernels(lambda done: report(0.95 * done))
    toy = Toy(look=Look.LATEX, subdivisions=MIN_SUBDIVISIONS)
    for actions in ((), (Do.POP,), ()):
        toy.tick(Command(actions=actions))
        toy.frame()
    report(1.0)
