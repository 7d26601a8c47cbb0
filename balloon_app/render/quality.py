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
    smoothed_faces: int  # ...as long as it then has no more faces than this


BUDGETS = {
    Quality.LOW: Budget(
        samples=0,
        room_texels=896,
        room_rays=1,
        moving_divisor=2,
        shade_divisor=4,
        facet_pixels=0.7,
        smoothed_faces=6_000,
    ),
    Quality.MEDIUM: Budget(
        samples=4,
        room_texels=1280,
        room_rays=2,
        moving_divisor=1,
        shade_divisor=2,
        facet_pixels=0.2,
        smoothed_faces=25_000,
    ),
    Quality.HIGH: Budget(
        samples=8,
        room_texels=1792,
        room_rays=4,
        moving_divisor=1,
        shade_divisor=1,
        facet_pixels=0.1,
        smoothed_faces=25_000,
    ),
}
