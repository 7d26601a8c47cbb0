"""How a taut foil rings, by the eigenvalues of its stiffness and its true inertia."""

import numpy as np
import scipy.linalg
from support.reference import lengths

AIR, ATMOSPHERE = 1.204, 101_325


def volume_derivatives(points, faces):
    """The gradient as (n, 3), and the Hessian as (n, n, 3, 3)."""
    gradient, hessian = np.zeros_like(points), np.zeros((len(points), len(points), 3, 3))
    for turn in range(3):
        i, j, k = np.roll(faces, turn, axis=1).T
        np.add.at(gradient, i, np.cross(points[j], points[k]) / 6)
        block = np.cross(points[k][:, None], np.eye(3)) / 6
        np.add.at(hessian, (i, j), block)
        np.add.at(hessian, (j, i), -block)
    return gradient, hessian


def air_inertia(points, gradient):
    """Of the potential flow inside and outside, for motion along the normals, by boundary elements."""
    areas, apart = np.linalg.norm(gradient, axis=1), points - points[:, None]
    distances, unit = np.linalg.norm(apart, axis=2) + np.eye(len(points)), np.eye(len(points))
    sources = areas / (4 * np.pi * distances)
    np.fill_diagonal(sources, np.sqrt(areas / np.pi) / 2)
    dipoles = np.einsum("ijk,jk->ij", apart, gradient) / (4 * np.pi * distances**3)
    np.fill_diagonal(dipoles, 0.5 - dipoles.sum(axis=1))
    potentials = np.linalg.solve(unit / 2 + dipoles, sources)
    potentials += np.linalg.solve(unit / 2 - dipoles + 1 / len(points), sources)  # The volume cannot change.
    masses = AIR * areas[:, None] * potentials
    values, vectors = np.linalg.eigh((masses + masses.T) / 2)
    normals = gradient / areas[:, None]
    return np.einsum("ij,ia,jb->iajb", (vectors * values.clip(0)) @ vectors.T, normals, normals)


def slowest_mode(balloon, rest, areal_density):
    """Its frequency in Hz, and its shape. Each edge must be a taut spring, of length `rest`."""
    skin, points, size = balloon.skin, balloon.positions - balloon.center, 3 * len(balloon.skin.vertices)
    now, (gradient, hessian) = lengths(points, skin), volume_derivatives(points, skin.faces)
    stretch = (now - rest).clip(0)
    spring = 3 * balloon.overpressure * balloon.volume / (stretch @ now)  # by the virial theorem
    ways = np.diff(points[skin.edges], axis=1)[:, 0] / now[:, None]
    along = ways[:, :, None] * ways[:, None]
    blocks = spring * (along + (stretch / now)[:, None, None] * (np.eye(3) - along))
    stiffness = -balloon.overpressure * hessian
    for one, other in np.ndindex(2, 2):
        np.add.at(stiffness, (skin.edges[:, one], skin.edges[:, other]), blocks if one == other else -blocks)
    stiffness = stiffness.transpose(0, 2, 1, 3).reshape(size, size)
    stiffness += ATMOSPHERE / balloon.volume * np.outer(gradient, gradient)
    film = areal_density * np.linalg.norm(gradient, axis=1).repeat(3)
    masses = np.diag(film) + air_inertia(points, gradient).reshape(size, size)
    values, shapes = scipy.linalg.eigh(stiffness, masses, subset_by_index=(6, 6))  # Six are rigid.
    return np.sqrt(values[0]) / (2 * np.pi), shapes.reshape(-1, 3)
