"""Carries a balloon, or all the words, to where they then stay."""

from __future__ import annotations

from balloon_app.toy.features.arranging.rules import Carry, DeleteBalloon, ResizeBalloon
from balloon_app.toy.rules.tool import RingSign, Tool

RESIZING_NOTCH = 1.08

TOOL = Tool(
    "arrange",
    "Arrange",
    order=180,
    key="",
    icon="M12 3 L12 21 M3 12 L21 12 M9 5.8 L12 2.8 L15 5.8 M9 18.2 L12 21.2 L15 18.2 "
    "M5.8 9 L2.8 12 L5.8 15 M18.2 9 L21.2 12 L18.2 15",
    tip="Move, turn, resize and copy",
    press=Carry,
    hint="Drag a balloon, and it stays where you put it",
    signs=(RingSign(0.7, pixels=9),),
    door="make",
    on_wheel=lambda notches: ResizeBalloon(RESIZING_NOTCH**notches),
    on_delete=DeleteBalloon(),
    elbow_room=0.08,
)
