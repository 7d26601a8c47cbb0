"""Drag and added mass by shape and attitude, and the inertia of a turn."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad
from scipy.spatial.transform import Rotation
from support.solver_checks import LATEX, blown, disc, radii, space

from balloon_app import MATERIALS, Foil, Rubber, Skin, World

AIR = 1.204


@pytest.mark.parametrize(("radius", "vertices"), [(0.228, 600), (0.5, 800)])
def test_a_disc_has_a_plates_drag_and_added_mass_face_on_and_little_edge_on(radius, vertices):
    drags = []
    for axis in (2, 0):
        world = space()
        sheet = world.add(disc(radius, vertices), Foil(overpressure=0))
        world.step(5)
        added = np.diag(sheet.mass_matrix) - sheet.apparent_mass
        assert added / (8 / 3 * AIR * radius**3) == approx((0, 0, 1), abs=0.1)
        world.wind = np.eye(3)[axis]
        world.step()
        force = (sheet.mass_matrix @ sheet.velocity)[axis] * 60
        drags.append(force / (0.5 * AIR * np.pi * radius**2 * (1 - sheet.velocity[axis] / 2) ** 2))
    assert drags[0] == approx(1.17, rel=0.05) and 0 < drags[1] < 0.1


@pytest.mark.parametrize("axes", [(1, 0.5, 1), (2, 1, 1), (3, 1, 1)])
def test_an_ellipsoid_has_lambs_added_mass_whichever_way_it_lies(axes):
    ball, world, turn = Skin.icosphere(3, 0.1), space(), Rotation.from_euler("xy", (0.4, 0.9)).as_matrix()
    balloon = world.add(Skin(ball.vertices * axes, ball.faces), rotation=turn)
    world.step(5)
    squares, displaced = np.square(axes), AIR * balloon.volume
    integrals = [
        quad(lambda t, s=s: 1 / (s + t) / np.sqrt(np.prod(squares + t)), 0, np.inf)[0] for s in squares
    ]
    shares = np.prod(axes) / 2 * np.array(integrals)
    added = (
        turn.T @ balloon.mass_matrix @ turn - (balloon.apparent_mass + displaced) * np.eye(3)
    ) / displaced
    assert added == approx(np.diag(shares / (1 - shares)), abs=0.13)
    balloon.apply_impulse((0.001, 0, 0))
    assert balloon.mass_matrix @ balloon.velocity == approx((0.001, 0, 0), abs=1e-6)


def test_an_empty_foil_flutters_down():
    world, tilt = World(floor=None), Rotation.from_euler("x", 75, degrees=True).as_matrix()
    sheet = world.add(disc(0.228, 200), Foil(overpressure=0), (0, 0, 0), rotation=tilt)
    velocities = np.array([world.step(6) or sheet.velocity for _ in range(60)])[20:]
    face_on = np.sqrt(9.81 * sheet.apparent_mass / (0.5 * AIR * 1.17 * np.pi * 0.228**2))
    assert 0.4 * face_on < -velocities[:, 1].mean() < 1.3 * face_on
    assert np.hypot(*velocities[:, ::2].std(axis=0)) > 0.3 * face_on


def test_a_flat_foil_hangs_by_its_true_weight():
    world = World(floor=None)
    sheet = world.add(disc(0.228, 200), Foil(overpressure=0), (0, 0, 0))
    top = int(sheet.positions[:, 1].argmax())
    string = sheet.tie(top, sheet.positions[top] + (0, 0.3, 0), 0.3)
    world.step(120)
    pulls = [world.step() or string.tension for _ in range(60)]
    assert np.mean(pulls) == approx(9.81 * sheet.apparent_mass, rel=0.03)


@pytest.mark.parametrize("kind", ["latex", "helium", "rubber", "water"])
def test_the_displaced_air_plays_no_part_in_a_turn(kind):
    world = space()
    if kind in MATERIALS:
        balloon, skin = world.add(Skin.icosphere(3), MATERIALS[kind]), LATEX.mass
    else:
        rubber = Rubber(contents="water" if kind == "water" else "air")
        balloon, skin = blown(world, 20 if kind == "water" else 0.25, rubber), 0.0018
    world.step(30)
    contents, square = balloon.apparent_mass + AIR * balloon.volume - skin, radii(balloon).mean() ** 2
    balloon.torque = (0, 1e-4, 0)
    world.step(6)
    inertia, frozen = 1e-5 / balloon.angular_velocity[1], (2 / 3 * skin + 2 / 5 * contents) * square
    assert inertia == approx(world.state.inertia_tensors[0, 1, 1], rel=0.02)
    assert (
        inertia == approx(frozen, rel=0.02) if kind == "water" else 2 / 3 * skin * square < inertia < frozen
    )


def test_a_soft_ball_is_rolled_along_by_the_inertia_that_turns():
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, 0.15, 0))
    world.step(120)
    balloon.force = (0.01, 0, 0)
    world.step(15)
    before = balloon.velocity[0]
    world.step(18)
    turning = world.state.inertia_tensors[0, 2, 2] / 0.15**2
    drag = 0.2 * AIR * np.pi * 0.15**2 * np.hypot(0.11, 0.15) * 0.11  # at its mean speed
    resistance = 0.04 * 9.81 * balloon.apparent_mass
    ideal = 0.3 * (0.01 - resistance - drag) / (balloon.inertia + turning)
    # A soft ball is damped as it rolls. If all of its inertia turned, it would gain under 0.75 of this.
    assert 0.85 * ideal < balloon.velocity[0] - before < ideal
