"""The twisting scene: the workbench, the player's tools and buttons, and the guide."""

import math
import operator
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.render.strokes import COLUMNS
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.kinds.bubble import BubbleKind
from balloon_app.scene.needs import Need, Refusals
from balloon_app.toy.features.twisting.actions import (
    AddLongBalloon,
    LetGoOfTheWork,
    ShowMe,
    TwistStatus,
)
from balloon_app.toy.features.twisting.guide import MOST_BALLOONS, Guide, guides
from balloon_app.toy.features.twisting.rules import marks, pump
from balloon_app.toy.features.twisting.rules.bending import Bend
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip
from balloon_app.toy.features.twisting.rules.lesson import NextMove, next_move
from balloon_app.toy.features.twisting.rules.outlook import FREE, SPOTS, Outlook
from balloon_app.toy.features.twisting.rules.press import REACH, TwistPress, joint_at, station_at
from balloon_app.toy.features.twisting.rules.showing import GLANCE, show
from balloon_app.toy.features.twisting.rules.splicing import fit_to_gas
from balloon_app.toy.features.twisting.rules.workbench import RIGHTING_TICKS, Workbench
from balloon_app.toy.features.twisting.saved import Twists
from balloon_app.toy.features.twisting.tools import TOOL
from balloon_app.toy.rules.command import Action, Command, Puff, SetSkin, SimpleAction
from balloon_app.toy.rules.frame import Scenery
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.tool import Tool, ToolPress
from balloon_app.toy.tools.pinch import Pinch

NOTCH = 0.02  # of a full balloon's gas
MAKING_WAY = 35  # ticks
ADMIRING = 60  # ticks for which a finished figure is held up
ALARMING = 0.5  # of the strain at which it bursts
TWISTED = "A twist holds its air in. Add a balloon, or untwist it"
CROWDED = f"Your hands hold {MOST_BALLOONS} balloons at most. Join them, or choose a guide"


def _is_worked_on(figure: Figure, group: list[LiveBalloon]) -> bool:
    first = group[0]
    return bool(group[1:] or figure.joint_of(Tip(first.identity, 0))[1:] or first.decoration != BARE)


class TwistRules(SceneRules):
    setup_kind = Twists

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._aside: set[int] = set()
        self.bench, self.display = (
            Workbench(room, self._aside),
            Workbench(room, self._aside, stands_aside=True),
        )
        self.guide: Guide | None = guides()["dog"]
        self.finished = False
        self._showing: Iterator[Command] | None = None
        self._press: TwistPress | None = None
        self._hover: Ray | None = None
        self._twisting = True  # whether that tool is in hand
        self._eye = np.array([0.0, 0.6, 1.8])
        self._move: NextMove | None = None
        self._done_for = 0  # ticks since the guide's last step
        self._seconds = 0.0
        self._blowing = False
        self._status = TwistStatus()
        self._outlook = Outlook(room)

    def start(self) -> None:
        """A long balloon takes the place of the scene's ball, in its look."""
        self._look = self.room.balloons[0].look
        self.room.clear()
        self._aside.clear()
        self._take_stock()
        self._begin()

    def choose(self, guide: Guide | None) -> bool:
        """A guide starts with a new balloon. Without one, the player goes on with the work so far.

        Returns whether there was room for that.
        """
        afresh = bool(guide or self.finished)
        if afresh and not self._put_aside():
            return False
        self.guide, self._showing, self.room.offered_tool = guide, None, "twist"
        if afresh:
            self._begin()
        return True

    def toggle_showing(self) -> None:
        if self._showing:
            self._showing = None
            return
        move = self.upcoming()
        if (move is None or move.trouble) and not self.choose(self.guide or guides()["dog"]):
            return
        self._showing = show(self.bench, self.upcoming, GLANCE if self.bench.holding else RIGHTING_TICKS)
        self.bench.pick_up()

    def add_balloon(self) -> None:
        if not self.bench.has_room:
            self.room.tell(CROWDED)
            return
        move = self.upcoming()
        self.bench.add_balloon(self._look, COLOURS.get(move.step.balloon) if move else None)
        self.room.offered_tool = "twist"

    def present(self) -> None:
        """Stand it on the floor or, if it is a thing that cannot stand, hold it up."""
        if (chosen := self.room.selected) and chosen.identity in self._aside:
            self._take_up(chosen)
        self.bench.put_down() if self.bench.rise is None else self.bench.pick_up()

    def setup(self) -> Twists:
        self._take_stock()
        bench, aside = self.bench, self.display.figure
        twists = Twists(
            aside + bench.figure, self.guide, frozenset(aside.bubbles), bench.holding, self.finished
        )
        return (
            replace(twists, folding=bench.fold.tips, unfolded=aside + bench.settled) if bench.fold else twists
        )

    def set_up(self, twists: Twists) -> None:
        """The bubbles have just been put back, by an undo or from a file."""
        bench = self.bench
        if twists.finished != self.finished or twists.holding != bench.holding:
            self.room.offered_tool = "twist" if twists.holding and not twists.finished else "poke"
        self.guide, self.finished, self._showing = twists.guide, twists.finished, None
        self._aside.clear()
        self._aside.update(twists.aside)
        self._take_stock()
        for one in (self.display, bench):
            for bubble in one.bubbles.values():
                fit_to_gas(bubble)
            one.arrange(twists.unfolded or twists.figure)
            one.let_go()
        bench.holding = twists.holding
        if twists.folding:
            bench.lock(*twists.folding)
        self._review()

    def copied(self, identities: Mapping[int, int]) -> None:
        bench = self.display if self._aside & identities.keys() else self.bench
        if bench is self.display:
            self._aside.update(identities.values())
        bench.arrange(bench.settled.with_copy(identities))

    @property
    def refusals(self) -> Refusals:
        refusals, bench = dict(super().refusals), self.bench
        if self._bubble_chosen and self.room.selected:
            for need in (Need.FILLING, Need.EMPTYING):
                refusals[need] = "" if bench.pump.balloon else TWISTED
            if not bench.has_room:
                refusals[Need.SPACE] = CROWDED
        return {need: reason for need, reason in refusals.items() if reason}

    def steer(self, command: Command) -> Command:
        self._take_stock()  # A bubble may have burst at the end of the last tick.
        self._twisting = command.in_hand == TOOL.name
        self._hover = command.pointer if self._twisting and not command.tool else None
        if command.pointer:
            self._eye = np.array(command.pointer.origin)
        if self._showing:
            if not (command.tool or command.actions) and (shown := next(self._showing, None)):
                return shown
            if not any(isinstance(action, ShowMe) for action in command.actions):
                self._showing = None
        if not self._bubble_chosen:
            return command
        actions = tuple(map(self._meaning, command.actions))
        if not self.bench.pump.balloon:
            return replace(command, actions=actions)
        share = command.inflate * pump.RATE * TICK
        share += NOTCH * sum(action.notches for action in command.actions if isinstance(action, Puff))
        if share:
            if not self._blowing:
                self.room.before_change()
            self.bench.pick_up()
            self.bench.pump.blow(share)
        self._blowing = bool(share)
        return replace(
            command, inflate=0.0, actions=tuple(one for one in actions if not isinstance(one, Puff))
        )

    def press(self, tool: Tool, focus: Floats, ray: Ray) -> ToolPress:
        picked = self.room.balloons.pick(ray) if self._aside else None
        if picked and picked.balloon.identity in self._aside and not (tool is TOOL and self._on_work(ray)):
            if tool is TOOL:
                self._take_up(picked.balloon)
            return super().press(tool, focus, ray)
        if tool is TOOL:
            self._press = TwistPress(self.bench, tool.name, focus)
            return self._press
        press = super().press(tool, focus, ray)
        if isinstance(press, Pinch) and self.bench.holding and not self.finished:
            return Bend(self.bench, press)
        if tool.rough:
            self.bench.let_go()
        return press

    def hit(self, ray: Ray) -> bool:
        return self._twisting and self._on_work(ray)

    def _on_work(self, ray: Ray) -> bool:
        return bool(joint_at(self.bench, ray, REACH) or station_at(self.bench, ray))

    def tick(self) -> None:
        self._seconds += TICK
        self.bench.tick()
        if self.display.bubbles:
            self.display.tick()
        self._outlook.tick()
        self._review()
        self._expect_twist()
        working = self._move or self.bench.fold or self.bench.pump.working
        self._done_for = 0 if working or self.finished or not self.guide else self._done_for + 1
        if self._done_for == ADMIRING:
            self.finished, self.room.offered_tool = True, "poke"
            self.room.selected = self.bench.bubbles[self.bench.figure.strands[0][0]]
            self._review()
            self.present()

    @property
    def status(self) -> TwistStatus:
        return self._status

    @property
    def caption(self) -> str:
        if not self.bench.bubbles:
            return "Add a new balloon, or undo"
        rows = self.room.balloons.rows
        if (rows["warning"][rows["kind"] == "bubble"] > ALARMING).any():
            return "Careful! The air has nowhere to go, and it will soon pop"
        if self._move:
            return self._move.trouble or self._move.step.say
        if self.guide:
            return f"Your {self.guide.title.lower()} is ready. Poke it, throw it or draw on it"
        if (flat := self.bench.pump.balloon) and flat.inflation < NOTCH:
            return "Click the balloon to pump it up"
        return "Click to twist or untwist. Drag one twist onto another to lock them"

    def scenery(self, blend: float) -> Scenery:
        bench, rows = self.bench, [np.zeros((0, COLUMNS))]
        if bench.holding and not (bench.fold or bench.bent):
            if self._press and self._press.drag:
                rows.append(marks.line(*self._press.drag, self._eye))
            if self._move and not bench.pump.working and self._outlook.has_arrived:
                rows += marks.of_move(self._move, self._eye, self._seconds)
            if self._hover:
                rows += marks.under_pointer(bench, self._hover, self._eye)
        return Scenery(cords=np.vstack(rows))

    def _meaning(self, action: Action) -> Action:
        """What the toy's usual buttons do to a bubble."""
        match action:
            case SimpleAction.ADD_BALLOON:
                return AddLongBalloon()
            case SimpleAction.LET_GO:
                return LetGoOfTheWork()
            case SetSkin():  # The new shape comes as a balloon of its own.
                self.room.selected = None
        return action

    @property
    def _bubble_chosen(self) -> bool:
        """Whether the toy's usual buttons are meant for a long balloon."""
        return self.room.selected is None or isinstance(self.room.selected.kind, BubbleKind)

    def _take_stock(self) -> None:
        self.bench.take_stock()
        if self._aside or self.display.bubbles:
            self.display.take_stock()

    def _put_aside(self, instead_of: Collection[int] = ()) -> bool:
        """Stand the work at the back of the room, if there is a place. An untouched balloon just goes."""
        bench, display, balloons = self.bench, self.display, self.room.balloons
        work = bench.settled
        kept = [group for group in work.groups if _is_worked_on(work, balloons.found(group))]
        if kept and not instead_of and len(display.figure.groups) >= len(SPOTS):
            self.room.tell("The floor is full of figures. Pop one to make room")
            return False
        standing = balloons.state.centers[[one.row for one in display.bubbles.values()]]
        gaps = np.linalg.norm((SPOTS[:, None] - standing)[..., ::2], axis=2).min(axis=1, initial=FREE)
        self._aside.update(one for group in kept for one in group)
        for unused in balloons.found(set(work.bubbles) - self._aside):
            balloons.remove(unused)
        self._aside.difference_update(instead_of)
        bench.arrange(Figure())
        if kept or instead_of:
            display.arrange(display.figure + work)
        if kept:
            display.carry(kept, SPOTS[gaps.argmax()])
            bench.waiting = MAKING_WAY
        return True

    def _take_up(self, bubble: LiveBalloon) -> None:
        """A figure that was put aside changes places with the work."""
        group = [one.identity for one in self.room.balloons.group_of(bubble)]
        figure = self.display.figure
        self._put_aside(instead_of=group)
        self.guide, self.finished, self._showing, self.room.selected = None, False, None, bubble
        self.bench.arrange(figure)
        self.bench.pick_up()
        self._review()

    def _begin(self) -> None:
        self.finished, self._showing, self.room.offered_tool = False, None, "twist"
        self.bench.add_balloon(self._look, COLOURS[self.guide.colour] if self.guide else None)
        self._review()

    def upcoming(self) -> NextMove | None:
        self.bench.take_stock()
        return next_move(self.guide, self.bench) if self.guide and not self.finished else None

    def _expect_twist(self) -> None:
        """Under the pointer, or else at the guide's mark."""
        bench, move = self.bench, self._move
        if not bench.holding or bench.fold or bench.pump.working:
            return
        place = station_at(bench, self._hover) if self._hover and not self._showing else None
        if place is None and move and move.bubble and move.step.twist:
            place = move.bubble, move.station
        if place and operator.le(*bench.twisting_range(place[0])):
            bench.parting(*place).advance()

    def _review(self) -> None:
        bench, room, guide = self.bench, self.room, self.guide
        before, move = self._move, self.upcoming()
        self._move = move
        if (popping := bool(move and move.needs_pin)) != bool(before and before.needs_pin):
            room.offered_tool = "pin" if popping else "twist"
        if move and move.step.pump and move.bubble and not bench.pump.working:
            bench.pump.attach(move.bubble)
        bench.pump.tail = move.step.pump / 100 if move and move.step.pump else pump.USUAL_TAIL
        bench.rise = math.radians(guide.hold) if self.finished and guide and guide.hold is not None else None
        wanted = move.button if move and not bench.pump.working else ""
        can_pump = bench.pump.balloon is not None
        self._status = TwistStatus(guide, bool(self._showing), wanted, can_pump)
        if room.balloons:
            self._outlook.review(bench, self._aside if bench.holding and not self.finished else ())
