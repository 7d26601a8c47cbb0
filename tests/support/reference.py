"""A plain float64 NumPy solver, written edge by edge from docs/physics.md."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

TICK, AIR_DENSITY, AIR_PRESSURE = 1 / 60, 1.204, 101_325.0


def volume_and_gradient(x, faces):
    a, b, c = (x - x.mean(axis=0))[faces].transpose(1, 0, 2)
    gradient = np.zeros_like(x)
    np.add.at(gradient, faces, np.cross(b - a, c - a)[:, None] / 6)
    return np.sum(a * np.cross(b, c)) / 6, gradient


def area_shares(skin):
    shares = np.zeros(len(skin.vertices))
    a, b, c = skin.vertices[skin.faces].transpose(1, 0, 2)
    np.add.at(shares, skin.faces, np.linalg.norm(np.cross(b - a, c - a), axis=1)[:, None])
    return shares / shares.sum()


def cotangent_weights(skin):
    """1 on an edge between two equilateral triangles."""
    weights = dict.fromkeys(map(tuple, skin.edges.tolist()), 0.0)
    for face in skin.faces.tolist():
        for apex, start, end in (face, face[1:] + face[:1], face[2:] + face[:2]):
            one, other = skin.vertices[[start, end]] - skin.vertices[apex]
            weights[min(start, end), max(start, end)] += one @ other / np.linalg.norm(np.cross(one, other))
    return np.array(list(weights.values())) * np.sqrt(3) / 2


def lengths(x, skin):
    return np.linalg.norm(x[skin.edges[:, 1]] - x[skin.edges[:, 0]], axis=1)


def springs(skin, stiffness, rest):
    def forces(x):
        i, j = skin.edges.T
        pull = (stiffness * (1 - rest / lengths(x, skin)))[:, None] * (x[j] - x[i])
        force = np.zeros_like(x)
        np.add.at(force, i, pull)
        np.add.at(force, j, -pull)
        return force

    return forces


@dataclass
class Reference:
    faces: np.ndarray
    forces: Callable  # of the skin, from its positions
    masses: np.ndarray  # kg of inertia
    weight: float  # kg, less the displaced air
    nrt: float
    damping: float
    air: bool
    turning: float = 1.0  # the share of the inertia that turns

    def spin(self, arm, v):
        tensor = np.sum(self.masses @ arm**2) * np.eye(3) - (self.masses * arm.T) @ arm
        return np.linalg.solve(tensor, self.masses @ np.cross(arm, v))

    def drag(self, x, flow):
        gradient = volume_and_gradient(x, self.faces)[1]
        area = np.linalg.norm(gradient, axis=1, keepdims=True)
        flux = AIR_DENSITY / 2 * np.sqrt(np.sum(flow**2, axis=1, keepdims=True) + 0.15**2)
        drag = flux * (
            0.21 * gradient * np.sum(flow * gradient, axis=1, keepdims=True) / area + 0.03 * area * flow
        )
        return self.air * drag / (1 + TICK * np.sum(flux * area) * (0.21 / 3 + 0.03) / self.masses.sum())

    def tick(self, x, v, substeps, gravity, wind):
        h, m, inertia = TICK / substeps, self.masses[:, None], self.masses.sum()
        beta, outside = 0.1 * h, self.air * AIR_PRESSURE
        arm = x - self.masses @ x / inertia
        rigid = self.masses @ v / inertia + np.cross(self.spin(arm, v), arm)
        v = rigid + (v - rigid) * np.exp(-self.damping * TICK)
        drag = self.drag(x, wind - rigid)
        v = v + np.cross(self.spin(arm, drag / m), arm) * (TICK * (1 / self.turning - 1))
        for _ in range(substeps):
            ahead = x + beta * v
            volume, gradient = volume_and_gradient(ahead, self.faces)
            free = v + h * (self.forces(ahead) + drag) / m
            give = h * h * np.sum(gradient**2 / m)
            predicted = volume + np.sum(gradient * (h * free - beta * v)) - give * outside
            pressure = self.nrt / ((predicted + np.sqrt(predicted**2 + 4 * give * self.nrt)) / 2)
            v = free + h * ((pressure - outside) * gradient / m + gravity * self.weight / inertia)
            x = x + h * v
        return x, v


def classic(skin, material):
    """In a vacuum."""
    masses = np.full(len(skin.vertices), material.mass / len(skin.vertices))
    forces = springs(skin, material.stiffness, lengths(skin.vertices, skin))
    return Reference(skin.faces, forces, masses, material.mass, material.nrt, material.damping, air=False)


def soft(skin, material):
    """A sphere in air, with the gas that holds it at its own size."""
    size, volume = lengths(skin.vertices, skin), volume_and_gradient(skin.vertices, skin.faces)[0]
    stiffness, rest = material.stiffness * cotangent_weights(skin), size / (1 + material.stretch)
    nrt = AIR_PRESSURE * volume + np.sum(stiffness * (size - rest) * size) / 3
    inertia = material.mass + (material.gas_density + AIR_DENSITY / 2) * volume
    weight = material.mass + material.gas_density * nrt / AIR_PRESSURE - AIR_DENSITY * volume
    masses = inertia * area_shares(skin)
    turning = (material.mass + material.gas_density * volume / 2) / inertia
    return Reference(
        skin.faces, springs(skin, stiffness, rest), masses, weight, nrt, material.damping, True, turning
    )


def gent_pressure(stretch, rubber, radius):
    """Of a sphere."""
    room = 1 - (2 * stretch**2 + stretch**-4 - 3) / rubber.limit
    return 2 * rubber.shear_modulus * rubber.thickness / radius * (1 / stretch - stretch**-7) / room


def gent(skin, rubber, modulus, wrinkling):
    """Face by face, from the singular values of the deformation. `modulus` and `wrinkling` are in N/m."""
    sides = (skin.vertices[skin.faces[:, 1:]] - skin.vertices[skin.faces[:, :1]]).transpose(0, 2, 1)
    flat = np.linalg.qr(sides)[1]
    areas, inverse = np.abs(np.linalg.det(flat)) / 2, np.linalg.inv(flat)

    def forces(x):
        deformation = (x[skin.faces[:, 1:]] - x[skin.faces[:, :1]]).transpose(0, 2, 1) @ inverse
        left, stretches, right = np.linalg.svd(deformation, full_matrices=False)
        major = np.maximum(stretches[:, 0], 1)
        taut = np.column_stack([major, np.maximum(stretches[:, 1], major**-0.5)])
        thinning = np.prod(taut, axis=1, keepdims=True) ** -2
        room = 1 - (np.sum(taut**2, axis=1, keepdims=True) + thinning - 3) / rubber.limit
        stress = modulus * (taut - thinning / taut) / room + wrinkling * np.minimum(
            stretches - 1 / stretches, 0
        )
        pulls = -areas[:, None, None] * (left * stress[:, None]) @ right @ inverse.transpose(0, 2, 1)
        force = np.zeros_like(x)
        np.add.at(force, skin.faces[:, 1:], pulls.transpose(0, 2, 1))
        np.add.at(force, skin.faces[:, 0], -pulls.sum(axis=2))
        return force

    return forces


def film(skin, stiffness, buckling):
    """Springs that push with only a share of the stiffness that they pull with."""
    rest = lengths(skin.vertices, skin)
    return lambda x: springs(skin, np.where(lengths(x, skin) > rest, 1, buckling) * stiffness, rest)(x)


def blown_rubber(skin, rubber, moles):
    """In a vacuum, and too slow to need more inertia or damping than it has."""
    a, b, c = skin.vertices[skin.faces].transpose(1, 0, 2)
    mass = (
        920 * rubber.thickness * np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 + 0.028962 * moles
    )
    forces = gent(skin, rubber, rubber.shear_modulus * rubber.thickness, 0)
    nrt = moles * 8.314462618 * rubber.temperature
    return Reference(skin.faces, forces, mass * area_shares(skin), mass, nrt, 5.0, air=False)
