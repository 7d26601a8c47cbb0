"""Chooses the one line at the top of the window: what is going on, or what to try next."""

from typing import TYPE_CHECKING

from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.toy.rules.command import Tool

if TYPE_CHECKING:
    from balloon_app.toy.mode import ToyMode

Words = tuple[str, ...]  # text and keys by turns

_TOOL_HINTS = {
    Tool.PINCH: "Drag the balloon to stretch it, then throw it",
    Tool.PIN: "Click a balloon to pop it",
    Tool.FAN: "Hold the button down to blow",
    Tool.STRING: "Click a balloon to tie it, or swipe a string to cut it",
}
_LINGER = 1.2  # s that a lesson stays once it is learnt
_LONGEST = 25.0  # s before an ignored lesson gives way to the next


class Coach:
    def __init__(self) -> None:
        self._lesson = 0
        self._learnt: set[int] = set()
        self._until: float | None = None

    def words(self, toy: "ToyMode", time: float) -> Words:
        key = toy.services.keymap.label
        status, balloon = toy.status, toy.status.balloon
        if toy.inflating:
            return (f"Inflating {toy.inflating.path.name[:40]}…",)
        if toy.paused:
            return ("Paused. Press", key("pause"), "to go on, or", key("step"), "to step")
        if status.caption:
            return (status.caption,)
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
        if toy.slow:
            return ("Slow motion. Press", key("slow"), "for full speed")
        if not toy.services.settings["window.hints"]:
            return ()
        if toy.tool in _TOOL_HINTS:
            return () if toy.tool in toy.tried else (_TOOL_HINTS[toy.tool],)
        if status.score is not None:
            return () if status.score else ("Tap the balloon to keep it off the floor",)
        if status.scene == "party":
            return () if {Tool.PIN, Tool.FAN} & toy.tried else ("Try the pin or the fan below",)

        right, upper_right, upper_left, left = (key(action) for action in REGION_ACTIONS[:4])
        bumps = (left, "", upper_left, "", upper_right, "or", right)
        lessons: list[tuple[bool, Words]] = [
            (Tool.POKE in toy.tried, ("Press on the balloon to poke it",)),
            (
                abs(balloon.inflation - 1) > 0.05,
                ("Hold", key("inflate"), "or", key("deflate"), "to change its size, or scroll"),
            ),
            (any(bump for bump, _ in balloon.regions), ("Press", *bumps, "to raise a bump")),
            (any(spike for _, spike in balloon.regions), ("Add", "Shift", "to grow a spike instead")),
            (Tool.PINCH in toy.tried, ("Drag it with the right button to stretch and throw",)),
            ("help" in toy.tried, ("Try the tools below. Press", key("help"), "to see everything")),
        ]
        if self._lesson == len(lessons):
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
