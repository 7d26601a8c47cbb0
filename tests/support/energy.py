"""A world's whole energy, in J, from its state and the laws of its materials."""

from functools import cache

import numpy as np
from support.reference import cotangent_weights, lengths

from balloon_app import Foil, Material
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.laws.foil import BUCKLING, COARSENING, FINE

GRAVITY, AIR, ATMOSPHERE = 9.81, 1.204, 101_325
_weights = cache(cotangent_weights)


def _gent(balloon, points, modulus):
    """Of a skin that is taut everywhere."""
    rest, now = (np.diff(one[balloon.skin.faces], axis=1) for one in (balloon.rest_shape, points))
    metric = rest @ rest.transpose(0, 2, 1)
    strain = np.linalg.solve(metric, now @ now.transpose(0, 2, 1))
    excess = np.trace(strain, axis1=1, axis2=2) + 1 / np.linalg.det(strain) - 3
    limit = balloon.material.limit
    return -modulus * limit / 4 * np.sqrt(np.linalg.det(metric)) @ np.log(1 - excess / limit)


def _stored(balloon, points, usual):
    """In its skin and its gas, and by its weight and lift."""
    skin, membrane = balloon.skin, balloon._collider.record["membrane"]
    stiffness, stretch = (
        membrane["stiffness"] * membrane["firmness"],
        lengths(points, skin) - balloon.rest_lengths,
    )
    center = balloon.masses @ points / balloon.masses.sum()
    corners = points[skin.faces] - center
    volumes = np.linalg.det(corners) / 6
    volume, nrt = volumes.sum(), balloon.moles * 8.314462618 * balloon.material.temperature
    # Gas is so stiff that it is taken at the volume that its pressure says. The rest bears its `usual` one.
    held = nrt / balloon.pressure
    gas = ATMOSPHERE * held - nrt - nrt * np.log(ATMOSPHERE * held / nrt) - usual * (volume - held)
    weight = GRAVITY * balloon.apparent_mass * center[1]
    if isinstance(balloon.material, Material):
        return stiffness * _weights(skin) @ stretch**2 / 2 + gas + weight
    lopsided = (
        GRAVITY
        * (balloon.apparent_mass - membrane["mass"])
        * (volumes @ corners[:, :, 1].sum(1))
        / (4 * volume)
    )
    if isinstance(balloon.material, Foil):
        buckling = BUCKLING * (len(points) / FINE) ** COARSENING
        return stiffness * np.where(stretch > 0, 1, buckling) @ stretch**2 / 2 + gas + weight + lopsided
    return _gent(balloon, points, stiffness) + gas + weight + lopsided


def balloon_energy(balloon, tensor, lag, usual):
    arms, spin, velocity = balloon.positions - balloon.center, balloon.angular_velocity, balloon.velocity
    wobble = balloon.velocities - velocity - np.cross(spin, arms)
    masses = balloon._collider.shares * balloon._collider.frame["skin_inertia"]
    moving = velocity @ balloon.mass_matrix @ velocity + spin @ tensor @ spin + masses @ np.sum(wobble**2, 1)
    center = balloon.center - lag * velocity
    ways = [(hold.position - center, hold.spring.stiffness) for hold in balloon.holds]
    held = sum(way @ balloon.mass_matrix @ (way * stiffness) for way, stiffness in ways)
    # A turn stores nothing, but a step along its tangent would.
    turn = np.cross(spin, arms) * lag - np.cross(spin, np.cross(spin, arms)) * lag**2 / 2
    return (moving + held) / 2 + _stored(balloon, center + arms - turn - lag * wobble, usual)


def body_energy(body, lag):
    spin = body.angular_velocity @ body.rotation
    turning, height = spin**2 @ body._record["gyration"], body.position[1] - lag * body.velocity[1]
    return body.mass * ((body.velocity @ body.velocity + turning) / 2 + GRAVITY * height)


def energy(world, overpressures):
    """Velocities are those of the last substep, so places are taken at its middle."""
    finest = max(balloon.substeps for balloon in world.balloons)
    rows = zip(world.balloons, world.state.inertia_tensors, overpressures, strict=True)
    return sum(
        balloon_energy(one, tensor, TICK / 2 / one.substeps, usual) for one, tensor, usual in rows
    ) + sum(body_energy(body, TICK / 2 / finest) for body in world.bodies)
