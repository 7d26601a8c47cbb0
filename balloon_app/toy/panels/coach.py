"""Chooses the one line at the top of the window: what is going on, or what to try next."""

from balloon_app.scene.needs import Need
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.toy.features.lab.readings import Readings
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS

Words = tuple[str, ...]  # text and keys by turns

_NEEDS = {1: Need.FILLING, 2: Need.SHAPING, 3: Need.SHAPING}  # of the lessons, by their numbers
_LINGER = 1.2  # s that a lesson stays once it is learnt
_TIP = 9.0  # s for each of a scene's tips
_LONGEST = 25.0  # s before an ignored lesson gives way to the next


class Coach:
    def __init__(self) -> None:
        self._lesson = 0
        self._learnt: set[int] = set()
        self._until: float | None = None
        self._first_seen: dict[object, float] = {}

    def _since(self, occasion: object, time: float) -> float:
        return time - self._first_seen.setdefault(occasion, time)

    def _tip(self, tips: Words, status: PanelStatus, time: float) -> Words:
        tip = int(self._since(status.play, time) / _TIP)
        return tips[tip : tip + 1] if status.hints else ()

    def words(self, status: PanelStatus, time: float) -> Words:
        key = status.keymap.label
        balloon = status.toy.balloon
        if status.inflating:
            return (f"Inflating {status.inflating[0][:40]}…",)
        if status.studio.preparing:
            return ("Unpacking the foil…",)
        if status.paused:
            return ("Paused. Press", key("pause"), "to go on, or", key("step"), "to step")
        if (tool := TOOLS[status.tool]).door == "make":
            new = status.hints and tool.name not in status.tried
            return (tool.hint,) if tool.hint and new and tool.hint_suits(status.of_tool) else ()
        if status.toy.caption:
            return (status.toy.caption,)
        if isinstance(status.toy.of_scene, Readings):
            return ()
        scene = SCENES[status.toy.scene]
        if balloon is None and status.toy.just_popped:
            return ("Press", key("replay"), "or Replay to see that in slow motion")
        if balloon is None and status.toy.balloon_count:
            return self._tip(scene.tips, status, time)
        if balloon is None:
            return ("Press", key("add_balloon"), "for a new balloon")
        if balloon.warning > 0.1:
            return ("Careful, it is about to burst!",)
        if balloon.limp:
            return (
                "Hold",
                key("inflate"),
                "to blow it up again, or press",
                key("add_balloon"),
                "for a new one",
            )
        if status.slow:
            return ("Slow motion. Press", key("slow"), "for full speed")
        if not status.hints:
            return ()
        if tool.hint and tool.name not in status.tried:
            return (tool.hint,)
        if tool.hint:
            return (tool.later_hint,) if tool.later_hint and self._since(tool.name, time) < _TIP else ()
        if scene.tips:
            return self._tip(scene.tips, status, time)
        falls = (
            scene.view is None and status.toy.balloon_count > 1 and not (balloon.helium or balloon.held_at)
        )
        if falls and self._since("falls", time) < _TIP:
            return ("Only the first one hovers: air sinks. Press", key("helium"), "for helium")
        if scene.hint:
            return () if status.toy.score or status.tried & set(scene.hint_until) else (scene.hint,)

        right, upper_right, upper_left, left = (key(action) for action in REGION_ACTIONS[:4])
        bumps = (left, "", upper_left, "", upper_right, "or", right)
        lessons: list[tuple[bool, Words]] = [
            ("poke" in status.tried, ("Press on the balloon to poke it",)),
            (
                abs(balloon.inflation - 1) > 0.05,
                ("Hold", key("inflate"), "or", key("deflate"), "to change its size, or scroll"),
            ),
            (any(bump for bump, _ in balloon.regions), ("Press", *bumps, "to raise a bump")),
            (any(spike for _, spike in balloon.regions), ("Add", "Shift", "to grow a spike instead")),
            ("pinch" in status.tried, ("Drag it with the right button to stretch and throw",)),
            ("help" in status.tried, ("Try the tools below. Press", key("help"), "to see everything")),
        ]
        if self._lesson == len(lessons):
            return ()
        if _NEEDS.get(self._lesson) in status.toy.refusals:  # It waits for a balloon that can.
            self._until = None
            return ()
        self._until = self._until or time + _LONGEST
        self._learnt |= {index for index, (done, _) in enumerate(lessons) if done}
        learnt, words = self._lesson in self._learnt, lessons[self._lesson][1]
        if learnt:
            self._until = min(self._until, time + _LINGER)
        if time >= self._until and (learnt or self._lesson):
            later = range(self._lesson + 1, len(lessons))
            self._lesson = next((index for index in later if index not in self._learnt), len(lessons))
            self._until = None
        return words
