"""The three quality levels. Importing this loads nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum


class Quality(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class Budget:
    """What a quality level pays for."""

    samples: int  # multisampling; outlines are feathered at every level
    room_texels: int  # along each side of each baked face of the room
    room_rays: int  # for each pixel of the room
    moving_divisor: int  # the room is drawn this many times smaller while the camera moves
    shade_divisor: int  # light and shadow on the room are drawn this many times smaller than the picture
    facet_pixels: float  # a skin whose flat faces stray further than this from its curve is subdivided...
    smoothed_faces: int  # ...as long as it then has no more faces than this...
    frame_faces: int  # ...and, in play, no more than its even share of these

    def faces_each(self, skins: int) -> int:
        """The most faces that each of this many skins may be drawn with."""
        return min(self.smoothed_faces, self.frame_faces // max(skins, 1))


BUDGETS = {
    #                   samples texels rays moving shade facet faces   frame
    Quality.LOW:    Budget(0,    896,   1,   2,     4,    0.7,  6_000,  40_000),
    Quality.MEDIUM: Budget(4,    1280,  2,   1,     2,    0.2,  25_000, 70_000),
    Quality.HIGH:   Budget(8,    1792,  4,   1,     1,    0.1,  25_000, 100_000),
}  # fmt: skip
