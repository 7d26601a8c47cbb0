"""The props' measurements, in m, which their solids and their models share."""

import numpy as np


def tilted(angle: float) -> np.ndarray:
    """Leaning towards the viewer by this many radians."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([(1, 0, 0), (0, cosine, -sine), (0, sine, cosine)])


def spun(angle: float) -> np.ndarray:
    """Turned about y by this many radians."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])


TOP = 0.036  # thick, of the table and the stool
TABLE = (0.74, 0.3, 0.46)  # A balloon is a little too large to go under it.
TABLE_LEGS = tuple((x, z) for x in (-0.32, 0.32) for z in (-0.19, 0.19))
STOOL = (0.2, 0.23)  # radius and height
STOOL_LEGS = ((-0.175, 0.1), (0.175, 0.1), (0.0, -0.2))
CACTUS_LIMBS = (  # start, end and radius
    ((0.0, 0.15, 0.0), (0.0, 0.46, 0.0), 0.056),
    ((0.0, 0.25, 0.0), (-0.115, 0.26, 0.0), 0.03),
    ((-0.115, 0.26, 0.0), (-0.12, 0.37, 0.0), 0.033),
    ((0.0, 0.32, 0.0), (0.11, 0.33, 0.0), 0.028),
    ((0.11, 0.33, 0.0), (0.115, 0.42, 0.0), 0.031),
)
FAN_HEIGHT, FAN_RADIUS = 0.3, 0.16
FAN_TURN = tilted(0.2)
HOOP_RADIUS = 0.235
HOOP_TURN = tilted(0.45)
HOOP_MOUNT = np.array([0.0, 0.86, 0.0])
HOOP_CENTER = HOOP_MOUNT + HOOP_TURN @ (0, 0, HOOP_RADIUS)
BASKET = (0.17, 0.1, 0.15)
BASKET_HOOK = (0.0, 0.24, 0.0)  # from its middle
RUG = (0.72, 0.5)  # half its width and depth
BEACH_BALL = 0.17
NET_HEIGHT = 1.5

NOZZLE_HEIGHT = 0.13
PIPE_REACH, PIPE_HEIGHT = 0.19, 0.065
JAR = (0.21, 0.5)  # radius and height
