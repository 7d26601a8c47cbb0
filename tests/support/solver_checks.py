"""Measures and set-ups that the solver's tests share."""

import numpy as np
from scipy.spatial import cKDTree

from balloon_app import MATERIALS, Material, Rubber, Skin, World

CLASSIC = Material(mass=1.0, stiffness=200.0, nrt=320.0)
LATEX = MATERIALS["latex"]
RADIUS = 0.15
# A material with the radius and the air that it is meant for.
KINDS = {"latex": (LATEX, RADIUS, True), "classic": (CLASSIC, 1.0, False)}


def weightless(material=LATEX, radius=RADIUS, air=True, subdivisions=3, position=(0, 0, 0)):
    world = World(gravity=(0, 0, 0), floor=None, air=air)
    return world, world.add(Skin.icosphere(subdivisions, radius), material, position)


def radii(balloon):
    return np.linalg.norm(balloon.positions - balloon.center, axis=1)


def lumpiness(balloon):
    return radii(balloon).std() / radii(balloon).mean()


def fastest(balloon):
    return np.linalg.norm(balloon.velocities, axis=1).max()


def momentum(*balloons):
    return sum(balloon.masses @ balloon.velocities for balloon in balloons)


def angular_momentum(balloon):
    return balloon.masses @ np.cross(
        balloon.positions - balloon.center, balloon.velocities - balloon.velocity
    )


def frequency(samples):
    """Of the strongest tone in one sample per tick, in Hz."""
    spectrum = np.abs(np.fft.rfft(samples - np.mean(samples[-20:]), 1 << 15))
    return np.argmax(spectrum) * 60 / (1 << 15)


def wobble(world, balloon):
    """Squeeze the balloon's waist for an instant and return the frequency at which it rings."""
    balloon.set_state(balloon.positions, (balloon.positions - balloon.center) * (-0.25, 0.5, -0.25))
    tallness = []
    for _ in range(90):
        world.step()
        tallness.append(np.mean((balloon.positions - balloon.center) ** 2 @ (-0.5, 1, -0.5)))
    return frequency(np.array(tallness))


def normals(points, faces):
    corners = points[faces]
    summed = np.zeros_like(points)
    np.add.at(summed, faces, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    return summed / np.linalg.norm(summed, axis=1, keepdims=True)


def depth_inside(points, balloon):
    """How far the deepest of the points lies inside a balloon; negative if all are outside."""
    surface, outward = balloon.positions, normals(balloon.positions, balloon.skin.faces)
    nearest = cKDTree(surface).query(points)[1]
    return np.max(np.sum((surface[nearest] - points) * outward[nearest], axis=1))


def overlap(first, second):
    return depth_inside(first.positions, second)


def horseshoe(gap=0.05):
    """A tube bent round in the xy plane until its two ends face each other across `gap`."""
    bend, tube, sides, rings = 0.1, 0.03, 14, 40
    reach = np.pi - (gap / 2 + tube) / bend
    cap = np.arange(1, 4) * np.pi / 8
    along = np.concatenate(
        [
            -reach - tube / bend * np.sin(cap[::-1]),
            np.linspace(-reach, reach, rings),
            reach + tube / bend * np.sin(cap),
        ]
    )
    width = tube * np.concatenate([np.cos(cap[::-1]), np.ones(rings), np.cos(cap)])
    turn = (np.arange(sides) + 0.5 * np.arange(len(along))[:, None]) * 2 * np.pi / sides
    out = bend + width[:, None] * np.cos(turn)
    body = np.stack(
        [out * np.sin(along)[:, None], -out * np.cos(along)[:, None], width[:, None] * np.sin(turn)], axis=2
    )
    tip = reach + tube / bend
    vertices = np.vstack(
        [body.reshape(-1, 3), [(side * bend * np.sin(tip), -bend * np.cos(tip), 0) for side in (-1, 1)]]
    )
    here = np.arange(len(along) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    faces = [
        (here[:-1], beside[:-1], here[1:]),
        (beside[:-1], beside[1:], here[1:]),
        (beside[0], here[0], np.full(sides, here.size)),
        (here[-1], beside[-1], np.full(sides, here.size + 1)),
    ]
    return Skin(vertices, np.vstack([np.stack(corners, axis=-1).reshape(-1, 3) for corners in faces]))


def blown(world, moles, material=None, subdivisions=3, radius=0.025, position=(0, 0, 0)):
    """A rubber ball that already holds this much."""
    balloon = world.add(Skin.icosphere(subdivisions, radius), material or Rubber(), position)
    balloon.moles = moles
    balloon.finish_easing()
    return balloon


def disc(radius, vertices):
    """Two flat sheets, facing z."""
    turn = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    return Skin.from_outline([radius * np.c_[np.cos(turn), np.sin(turn)]], vertices)


def space():
    return World(gravity=(0, 0, 0), floor=None)


def extent(balloon):
    return np.ptp(balloon.positions, axis=0)


def crossings(points, skin):
    """How many of a skin's edges pass through one of its faces."""
    starts, ends = points[skin.edges].transpose(1, 0, 2)
    reach = np.linalg.norm(ends - starts, axis=1).max()
    near = cKDTree((starts + ends) / 2).sparse_distance_matrix(
        cKDTree(points[skin.faces].mean(axis=1)), 1.2 * reach, output_type="ndarray"
    )
    edges, faces = skin.edges[near["i"]], skin.faces[near["j"]]
    apart = (edges[:, :, None] != faces[:, None]).all(axis=(1, 2))
    start, end = points[edges[apart]].transpose(1, 0, 2)
    a, b, c = points[faces[apart]].transpose(1, 0, 2) - start
    turns = np.array([np.sum(np.cross(p, q) * (end - start), axis=1) for p, q in ((a, b), (b, c), (c, a))])
    normal = np.cross(b - a, c - a)
    straddles = np.sum(normal * a, axis=1) * np.sum(normal * (a + start - end), axis=1) < 0
    return int(np.sum(straddles & ((turns > 0).all(axis=0) | (turns < 0).all(axis=0))))


def winding(point, balloon):
    """1 if a point is inside a balloon, and 0 if it is outside."""
    corners = balloon.positions[balloon.skin.faces] - point
    a, b, c = (corners / np.linalg.norm(corners, axis=2, keepdims=True)).transpose(1, 0, 2)
    angles = np.arctan2(np.sum(a * np.cross(b, c), axis=1), 1 + np.sum(a * b + b * c + c * a, axis=1))
    return round(angles.sum() / (2 * np.pi))
