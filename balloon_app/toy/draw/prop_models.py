"""What each prop looks like. One that stands has its origin on the floor; rules/furniture has its sizes."""

from collections.abc import Callable

import numpy as np

from balloon_app.render.view import linear
from balloon_app.toy.draw.shapes import (
    Model,
    ball,
    block,
    capsule_profile,
    joined,
    lathe,
    loft,
    puck,
    ring,
    rod,
    sheet,
    upright_to,
)
from balloon_app.toy.rules import prop_sizes
from balloon_app.toy.rules.frame import ClothView

# The room's own palette: see shaders/room/brush.glsl.
CREAM, NAVY, OAK = (0.97, 0.94, 0.87), (0.17, 0.29, 0.40), (0.80, 0.60, 0.39)
CORAL, HONEY, SEA = (0.95, 0.47, 0.40), (0.98, 0.79, 0.36), (0.22, 0.58, 0.63)
BLUSH, LEAF, CLAY = (0.97, 0.76, 0.73), (0.33, 0.64, 0.40), (0.82, 0.45, 0.30)
FUR, BRASS, WHITE = (0.72, 0.48, 0.28), (0.90, 0.70, 0.30), (1.0, 1.0, 1.0)
STONE, FLANNEL, SLATE = (0.78, 0.76, 0.73), (0.69, 0.70, 0.71), (0.55, 0.57, 0.60)
STEEL = (0.74, 0.74, 0.74)


def _table() -> Model:
    width, height, depth = prop_sizes.TABLE
    legs = (rod((x, 0.02, z), (x, height - 0.03, z), 0.021, OAK) for x, z in prop_sizes.TABLE_LEGS)
    cup = lathe([(0, 0), (0.02, 0), (0.032, 0.02), (0.035, 0.045), (0.03, 0.045), (0, 0.03)], CREAM, 0.8, 14)
    return joined(
        block((0, height - prop_sizes.TOP / 2, 0), (width, prop_sizes.TOP, depth), SEA, 0.016),
        block((-0.17, height + 0.011, 0), (0.2, 0.022, 0.15), CORAL, 0.004),
        block((-0.16, height + 0.031, 0), (0.17, 0.018, 0.13), CREAM, 0.004),
        cup.at((0.2, height, 0.03)),
        *legs,
    )


def _stool() -> Model:
    radius, height = prop_sizes.STOOL
    legs = (
        rod((x, 0.016, z), (0.8 * x, height - 0.03, 0.8 * z), 0.017, OAK) for x, z in prop_sizes.STOOL_LEGS
    )
    return joined(puck(radius, prop_sizes.TOP, CORAL).at((0, height - prop_sizes.TOP, 0)), *legs)


def _cactus() -> Model:
    pot = [(0, 0), (0.065, 0), (0.07, 0.005), (0.09, 0.11), (0.09, 0.112), (0.103, 0.114), (0.104, 0.118)]
    pot += [(0.104, 0.146), (0.1, 0.15), (0.088, 0.15), (0.086, 0.135)]
    parts = [lathe(pot, CLAY, 0.1), puck(0.088, 0.01, (0.36, 0.25, 0.18), 0).at((0, 0.128, 0))]
    ridges = np.arange(24) % 3 == 0
    for start, end, radius in prop_sizes.CACTUS_LIMBS:
        along = np.subtract(end, start)
        length, turn = float(np.linalg.norm(along)), upright_to(along)
        colours = np.array(LEAF) * np.where(ridges, 1.12, 0.85)[:, None]
        limb = [lathe(capsule_profile(radius, length), colours, 0.15, 24, np.where(ridges, 1.05, 0.92))]
        for row, height in enumerate(np.arange(length + 0.4 * radius, 0.01, -0.034)):
            for angle in (np.arange(4) + row % 2 / 2) * np.pi / 2:
                way = np.array([np.sin(angle), 0.3, np.cos(angle)])
                base = way * (0.9 * radius) * (1, 0, 1) + (0, height, 0)
                limb.append(lathe([(0.003, 0), (0, 0.026)], CREAM, 0, 3).at(base, upright_to(way)))
        parts.append(joined(*limb).at(start, turn))
    top = np.add(prop_sizes.CACTUS_LIMBS[0][1], (0.012, prop_sizes.CACTUS_LIMBS[0][2], 0.02))
    petals = np.arange(5) * 2 * np.pi / 5
    parts += [
        ball(top + 0.017 * np.array([np.cos(a), np.sin(a), 0.5]), 0.012, (1, 0.5, 0.68)) for a in petals
    ]
    return joined(*parts, ball(top + np.array([0, 0, 0.018]), 0.009, HONEY))


def _fan() -> Model:
    """The stand. Its head and blades turn apart from it."""
    height = prop_sizes.FAN_HEIGHT
    return joined(
        puck(0.12, 0.028, NAVY, 0.7),
        rod((0, 0.02, 0), (0, height - 0.09, 0), 0.016, CREAM, 0.7),
        ball((0, height - 0.07, 0), 0.045, NAVY, 0.7),
    )


def _fan_cage() -> Model:
    radius = prop_sizes.FAN_RADIUS
    parts = [ring(radius, 0.011, NAVY), ring(0.6 * radius, 0.003, CREAM).at((0, 0.04, 0))]
    for angle in np.arange(12) * np.pi / 6:
        way = np.array([np.sin(angle), 0, np.cos(angle)])
        bends = [
            way * (share * radius) + (0, y, 0) for share, y in ((0.2, -0.06), (1, 0), (0.6, 0.04), (0, 0.046))
        ]
        parts += [rod(bends[index], bends[index + 1], 0.0025, CREAM) for index in range(3)]
    return joined(*parts, puck(0.03, 0.01, CORAL).at((0, 0.043, 0)))


def _fan_blades() -> Model:
    out, across = np.meshgrid(np.linspace(0.1, 1, 7), np.linspace(-1, 1, 4), indexing="ij")
    angles, radii = 0.6 * across * np.sqrt(1.02 - out**4), 0.88 * prop_sizes.FAN_RADIUS * out
    blades = [
        np.stack([radii * np.sin(angles + turn), 0.2 * angles * radii, radii * np.cos(angles + turn)], axis=2)
        for turn in np.arange(3) * 2 * np.pi / 3
    ]
    return joined(*(sheet(blade, HONEY, 0.5) for blade in blades))


def _hoop() -> Model:
    stripes = np.where((np.arange(48) // 4 % 2 == 0)[:, None], CORAL, CREAM)
    rim = ring(prop_sizes.HOOP_RADIUS, 0.016, stripes, sides=48).at(
        prop_sizes.HOOP_CENTER, prop_sizes.HOOP_TURN
    )
    return joined(puck(0.13, 0.03, HONEY, 0.5), rod((0, 0.02, 0), prop_sizes.HOOP_MOUNT, 0.014, OAK), rim)


def _basket() -> Model:
    """With a bear in it, about the middle of its box."""
    width, height, depth = prop_sizes.BASKET
    parts = [block((0, 0, 0), (width - 0.012, height, depth - 0.012), (0.6, 0.42, 0.24))]
    for row, y in enumerate(np.linspace(-0.4, 0.45, 5) * height):
        colour = CORAL if row == 4 else (0.9, 0.72, 0.44) if row % 2 else (0.83, 0.63, 0.36)
        parts.append(block((0, y, 0), (width + 0.002 * row, 0.02, depth + 0.002 * row), colour, 0.0099))
    bear = [
        ball((0, 0, 0), 0.046, FUR),
        ball((0, 0.07, 0.004), 0.043, FUR),
        ring(0.03, 0.009, SEA, 0, 14).at((0, 0.037, 0.003)),
    ]
    bear += [ball((0, 0.06, 0.038), 0.018, CREAM), ball((0, 0.066, 0.054), 0.0065, NAVY, 1)]
    for side in (-1, 1):
        bear += [ball((0.034 * side, 0.105, 0), 0.017, FUR), ball((0.034 * side, 0.105, 0.009), 0.01, BLUSH)]
        bear.append(ball((0.018 * side, 0.083, 0.039), 0.005, NAVY, 1))
        bear.append(rod((0.035 * side, 0.02, 0.01), (0.042 * side, 0.014, depth / 2), 0.014, FUR, 0))
        parts += [
            rod((side * width / 2, height / 2, z), prop_sizes.BASKET_HOOK, 0.002, CREAM)
            for z in (-depth / 2, 0.01)
        ]
    return joined(*parts, joined(*bear).at((0, height / 2, 0)), ball(prop_sizes.BASKET_HOOK, 0.008, BRASS, 1))


def _rug() -> Model:
    bands = [
        (1.0, CREAM),
        (0.95, CORAL),
        (0.8, CREAM),
        (0.75, HONEY),
        (0.6, BLUSH),
        (0.42, SEA),
        (0.3, CREAM),
        (0.2, CORAL),
    ]
    inner = [share for share, _ in bands[1:]] + [0]
    rug = joined(
        *(
            lathe([(outer, 0.001), (end, 0.001)], colour, 0, 56)
            for (outer, colour), end in zip(bands, inner, strict=True)
        )
    )
    rug.vertices[:, [0, 2]] *= prop_sizes.RUG
    return rug


def _beach_ball() -> Model:
    gores = np.repeat([CORAL, CREAM, SEA, CREAM, HONEY, CREAM], 8, axis=0)
    whole = lathe(capsule_profile(prop_sizes.BEACH_BALL, 0, 9), gores, 1.0, 48)
    return whole.at((0, 0, 0), upright_to(np.array([0.3, 0.4, 1.0])))


def _nozzle() -> Model:
    """A stand, on which an experiment's balloon sits."""
    height = prop_sizes.NOZZLE_HEIGHT
    return joined(
        puck(0.075, 0.02, NAVY, 0.6),
        rod((0, 0.02, 0), (0, height - 0.02, 0), 0.012, BRASS, 1),
        puck(0.019, 0.016, CORAL).at((0, height - 0.034, 0)),
    )


def _pipe() -> Model:
    left, right = [(side * prop_sizes.PIPE_REACH, prop_sizes.PIPE_HEIGHT, 0) for side in (-1, 1)]
    return joined(rod(left, right, 0.011, BRASS, 1), ball((0, prop_sizes.PIPE_HEIGHT, 0), 0.024, BRASS, 1))


def _tap() -> Model:
    """Its handle lies across the pipe while it is shut."""
    return joined(
        rod((0, -0.034, 0.032), (0, 0.034, 0.032), 0.009, CORAL, 0.8), ball((0, 0, 0.032), 0.014, CORAL, 0.8)
    )


def _jar() -> Model:
    radius, height = prop_sizes.JAR
    dome = capsule_profile(radius, height - radius, 10)[10:]
    return lathe(np.vstack([(radius, 0.02), dome]), (0.8, 0.93, 0.97), 1.0, 48)


def _plinth() -> Model:
    radius, height = prop_sizes.JAR
    seal = ring(radius, 0.008, CORAL, sides=48).at((0, 0.022, 0))
    return joined(
        puck(radius + 0.035, 0.018, CREAM, 0.6), seal, ball((0, height + 0.016, 0), 0.022, BRASS, 1)
    )


def _coil() -> Model:
    """White, to be tinted by its temperature."""
    return joined(*(ring(radius, 0.009, WHITE).at((0, 0.03, 0)) for radius in (0.1, 0.135, 0.17, 0.205)))


def _weight() -> Model:
    """A little bag of gold foil, gathered by a ribbon into a tuft."""
    pleats = np.array(HONEY) * np.where(np.arange(18) % 2, 1.08, 0.8)[:, None]
    bag = [(0, 0), (0.026, 0), (0.033, 0.008), (0.031, 0.026), (0.02, 0.042), (0.008, 0.05)]
    tuft = [(0.008, 0.05), (0.014, 0.062), (0.027, 0.076), (0.012, 0.067), (0, 0.056)]
    parts = (lathe(profile, pleats, 1.0, len(pleats)) for profile in (bag, tuft))
    return joined(*parts, ring(0.0095, 0.0035, CORAL).at((0, 0.05, 0)))


def _person() -> Model:
    """A plain figure for scale, 1.70 m tall, as on an architect's model. Its sections are in cm."""
    jumper = [
        (0, 87, 0, 17.6, 11.6), (0, 90, 0, 17.8, 11.8), (0, 98, 0, 16.4, 11), (0, 108, 0.5, 14.2, 9.8),
        (0, 118, 1, 15, 10.6), (0, 128, 1, 16.2, 11.2), (0, 136, 0, 19, 8.4), (0, 140.5, -0.5, 17, 6.8),
        (0, 144.5, -0.8, 7, 5.8), (0, 146, -0.6, 5.4, 5.4),
    ]  # fmt: skip
    head = [
        (0, 143, -0.6, 4.6, 4.8), (0, 148, -0.2, 4.2, 4.6), (0, 149.5, 1.8, 5.2, 7.4), (0, 157, 1, 7.4, 9.2),
        (0, 163.5, 0.4, 7.9, 9.6), (0, 168, 0, 6.2, 7.6), (0, 170, 0, 2.6, 3.2),
    ]  # fmt: skip
    shoe = [(9.5, 0, 4.5, 4.8, 13), (9.5, 3, 4.5, 5, 13), (9.2, 6, 1.5, 4, 8), (9, 9, -1, 3.4, 4)]
    leg = [
        (9, 6, -1, 5, 5.6), (9, 9, -1, 5, 5.6), (8.8, 32, -1.2, 6, 6.4), (8.6, 48, 0, 6.2, 6.6),
        (8.4, 66, 0.4, 7.8, 8.4), (8, 80, 0, 9.2, 10.2), (7.6, 92, 0, 9, 10),
    ]  # fmt: skip
    hand = [(22, 70, 4, 0.9, 2), (23, 75, 3.6, 1.8, 4.1), (23, 80, 3, 2, 3.7), (22.8, 86, 2, 2, 2.4)]
    sleeve = [
        (22.8, 83, 2.2, 2.9, 3.2), (22.8, 86, 2, 3.1, 3.4), (22, 99, -0.5, 4.1, 4.4),
        (21, 109, -1.6, 4.2, 4.6), (19.4, 123, -1, 4.8, 5.4), (17.2, 134, -0.5, 5.4, 6),
        (14, 140, -0.5, 4, 5),
    ]  # fmt: skip
    parts = [(jumper, FLANNEL), (head, STONE)]
    for part, colour in ((shoe, STONE), (leg, SLATE), (hand, STONE), (sleeve, FLANNEL)):
        parts += [(np.multiply(part, (side, 1, 1, 1, 1)).tolist(), colour) for side in (-1, 1)]
    return joined(*(loft(np.divide(part, 100), colour) for part, colour in parts))


def _base() -> Model:
    """A steel plate with a socket, for the foot of a column or an arch."""
    plate = block((0, 0.004, 0), (0.4, 0.008, 0.4), STEEL, 0.003)
    plate.vertices[:, 9] = 0.8  # its gloss, so that it has no pile
    return joined(plate, puck(0.035, 0.02, STEEL, 0.8), rod((0, 0.02, 0), (0, 0.16, 0), 0.016, STEEL, 0.8))


MODELS: dict[str, Callable[[], Model]] = {
    make.__name__[1:]: make
    for make in (
        *(_table, _stool, _cactus, _fan, _fan_cage, _fan_blades, _hoop, _basket, _rug, _beach_ball),
        *(_nozzle, _pipe, _tap, _jar, _plinth, _coil, _weight, _person, _base),
    )
}
# Those that cast a shadow, and the balls that stand for them in the light from all round.
FOOTPRINTS: dict[str, tuple[tuple[float, float, float, float], ...]] = {
    "table": ((-0.17, 0.2, 0, 0.15), (0.17, 0.2, 0, 0.15)),
    "stool": ((0, 0.14, 0, 0.11),),
    "cactus": ((0, 0.1, 0, 0.11),),
    "fan": ((0, 0.1, 0, 0.11),),
    "hoop": ((0, 0.1, 0, 0.11),),
    "basket": ((0, 0.04, 0, 0.1),),
    "beach_ball": ((0, 0, 0, prop_sizes.BEACH_BALL),),
    "nozzle": ((0, 0.06, 0, 0.065),),
    "person": (
        *((x, y, 0.02, 0.06) for x in (-0.09, 0.09) for y in (0.05, 0.22, 0.4, 0.58)),
        *((0, y, 0, radius) for y, radius in ((0.82, 0.15), (1.08, 0.13), (1.3, 0.15), (1.58, 0.09))),
    ),
}


def cloth(view: ClothView) -> Model:
    flags = np.zeros((len(view.flags), 3, 10))
    normals = np.cross(view.flags[:, 2] - view.flags[:, 0], view.flags[:, 1] - view.flags[:, 0])
    colours = linear(np.array([CORAL, CREAM, HONEY, np.add(NAVY, 0.12), BLUSH]))[np.arange(len(flags)) % 5]
    flags[..., :3], flags[..., 3:6], flags[..., 6:9] = view.flags, normals[:, None], 1.2 * colours[:, None]
    bunting = Model(flags.reshape(-1, 10), np.arange(3 * len(flags)).reshape(-1, 3))
    return joined(bunting, *(sheet(curtain, np.multiply(HONEY, 1.12)) for curtain in view.curtains))
