"""Which step of a guide is next, and where. It is read from the work, so undo needs no help."""

from dataclasses import dataclass
from itertools import takewhile

from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.tube import DISPLACED, unstretched
from balloon_app.toy.features.twisting.guide import Guide, GuideStep
from balloon_app.toy.features.twisting.rules.figure import Tip
from balloon_app.toy.features.twisting.rules.ties import tube_in
from balloon_app.toy.features.twisting.rules.workbench import Workbench

PUMPED = 0.015  # m of tail beyond the guide's that is near enough
POPPED = "Oh, it popped! Undo, or choose a guide to start again"
USED_UP = "There is too little left. Undo, and twist shorter bubbles"


@dataclass(frozen=True)
class NextMove:
    number: int
    step: GuideStep
    bubble: LiveBalloon | None = None  # to pump, twist or pop
    station: float = 0.0  # along it
    drag: tuple[Floats, Floats] | None = None
    trouble: str = ""  # why the step cannot be done

    @property
    def needs_pin(self) -> bool:
        return self.step.pop and not self.trouble

    @property
    def button(self) -> str:
        """The one that does it, if any."""
        if self.trouble:
            return "undo"
        return "pump" if self.step.pump and self.bubble else "" if self.bubble or self.drag else "add"


def next_move(guide: Guide, bench: Workbench) -> NextMove | None:
    """None once the figure is finished."""
    strands, balloon, twists = bench.figure.strands, 0, 0
    for number, step in enumerate(guide.steps):
        if step.balloon:
            balloon, twists = balloon + 1, 0
        if balloon >= len(strands):
            return NextMove(number, step, trouble="" if step.balloon else POPPED)
        twists += bool(step.twist)
        if move := _undone(guide, number, bench, strands[balloon], twists):
            meant = any(earlier.pop for earlier in guide.steps[:number]) and move.drag
            return (
                move if meant or bench.is_whole(strands[balloon]) else NextMove(number, step, trouble=POPPED)
            )
    return None


def _undone(guide: Guide, number: int, bench: Workbench, strand: list[int], twists: int) -> NextMove | None:
    step, last, figure = guide.steps[number], bench.bubbles[strand[-1]], bench.figure
    tube = tube_in(last)
    if step.pump and last in bench.untwisted:
        pumping = bench.pump.working and last is bench.pump.balloon
        if pumping or last.inflation < tube.inflation_leaving(step.pump / 100 + PUMPED):
            return NextMove(number, step, last, tube.length / 2)
    elif step.twist and len(strand) - tube.tail < twists:
        first, furthest = bench.twisting_range(last)
        if furthest < first:
            return NextMove(number, step, trouble=USED_UP)
        # After bubbles that were too long, the rest share what is left.
        ahead = takewhile(lambda later: not later.balloon, guide.steps[number:])
        lengths = [unstretched(later.twist / 100) for later in ahead if later.twist]
        share = min((furthest + DISPLACED * (len(lengths) - 1)) / sum(lengths), 1)
        return NextMove(number, step, last, min(max(share * lengths[0], first), furthest))
    elif step.pop and tube.tail:
        return NextMove(number, step, last, 0.7 * tube.bulge(last.physics.moles))
    elif pair := step.lock or step.join:
        tips = _tip(strand, pair[0]), _tip(figure.strands[0] if step.join else strand, pair[1])
        start, goal = map(figure.joint_of, tips)
        if start is not goal:
            return NextMove(number, step, drag=(bench.ties.position(start), bench.ties.position(goal)))
    return None


def _tip(strand: list[int], twist: int) -> Tip:
    return Tip(strand[twist], 0) if twist < len(strand) else Tip(strand[-1], 1)
