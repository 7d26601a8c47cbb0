"""Whether the net has let go. The balloons are kept as any others are."""

from dataclasses import dataclass

from balloon_app.toy.rules.scene import Part


@dataclass(frozen=True)
class NetState(Part):
    name = "net"

    opened: bool


PART = NetState
