"""Twists a long balloon. It belongs to the twisting scene, whose rules make its presses."""

from balloon_app.base.vectors import Ray
from balloon_app.toy.rules.tool import RingSign, Tool, ToolPress


class NothingToTwist(ToolPress):
    def act(self, ray: Ray) -> None:
        """In any other scene."""


TOOL = Tool(
    "twist",
    "Twist",
    order=200,
    key="",
    icon="M12 12 C9 5 2 6 2 12 C2 18 9 19 12 12 C15 5 22 6 22 12 C22 18 15 19 12 12 Z P12 12",
    tip="Twist and lock a long balloon",
    press=NothingToTwist,
    signs=(RingSign(0.8, pixels=13),),
    door="twist",
)
