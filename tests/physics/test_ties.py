import numpy as np
from pytest import approx
from support.solver_checks import RADIUS, lumpiness, radii, weightless

from balloon_app import MATERIALS, Skin, World


def test_a_grab_carries_the_balloon_and_a_release_throws_it():
    world = World()
    balloon = world.add(Skin.icosphere(4), position=(0, 0.15, 0))
    top = int(np.argmax(balloon.positions[:, 1]))
    grab = balloon.grab(top)
    grab.target = (0.5, 1, 0)
    world.step(240)
    assert balloon.positions[top] == approx((0.5, 1, 0), abs=1e-3)
    for tick in range(30):
        grab.target = (0.5 + 2 * tick / 60, 1, 0)
        world.step()
    grab.release()
    grab.release()
    world.step(6)
    assert balloon.velocity[0] > 1


def test_two_grabs_stretch_the_skin():
    world, balloon = weightless()
    grabs = [balloon.grab(vertex) for vertex in balloon.skin.region_centers[[0, 3]]]
    for grab in grabs:
        grab.target = 1.5 * grab.target
    world.step(120)
    assert radii(balloon).max() == approx(1.5 * RADIUS, rel=0.02)
    for grab in grabs:
        grab.release()
    world.step(180)
    assert lumpiness(balloon) < 0.002


def test_a_grab_cannot_pull_the_balloon_through_the_floor():
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, 0.15, 0))
    balloon.grab(0).target = (0, -100, 0)
    world.step(120)
    assert balloon.positions[:, 1].min() > -1e-4
    assert radii(balloon).max() < 3 * RADIUS


def span(string):
    return np.linalg.norm(np.diff(string.points, axis=0), axis=1).sum()


def test_a_string_holds_helium_down_until_it_is_cut():
    world = World()
    balloon = world.add(Skin.icosphere(3), MATERIALS["helium"], (0, 0.4, 0))
    knot = int(np.argmin(balloon.positions[:, 1]))
    string = balloon.tie(knot, (0, 0, 0), 1.0)
    world.step(600)
    assert np.linalg.norm(balloon.positions[knot]) == approx(1, abs=0.005)
    assert string.points[0] == approx(balloon.positions[knot], abs=1e-6)
    assert string.points[-1] == approx((0, 0, 0), abs=1e-9)
    string.anchor = None
    world.step(180)
    assert balloon.center[1] > 3
    assert span(string) == approx(1, rel=0.02)


def test_a_slack_string_hangs_as_a_catenary_and_does_not_pull():
    world = World(floor=None)
    balloon = world.add(Skin.icosphere(3), position=(-RADIUS, 0, 0))
    balloon.force = (0, 9.81 * balloon.apparent_mass, 0)
    string = balloon.tie(balloon.skin.region_centers[0], (0.6, 0, 0), 1.0)
    world.step(300)
    assert balloon.center == approx((-RADIUS, 0, 0), abs=2e-3)
    a = 0.1632  # Solves 2a·sinh(0.3/a) = 1.
    assert string.points[:, 1].min() == approx(a - a * np.cosh(0.3 / a), rel=0.06)


def test_a_string_lies_on_the_floor_not_in_it():
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, 0.5, 0))
    string = balloon.tie(int(np.argmax(balloon.positions[:, 1])), None, 1.5)
    world.step(300)
    assert string.points[:, 1].min() == approx(0, abs=0.003)
