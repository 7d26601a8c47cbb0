import copy

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import RADIUS, lumpiness, radii, weightless

from balloon_app import MATERIALS, Box, Capsule, Skin, World


def test_a_grab_carries_the_balloon_and_a_release_throws_it():
    world = World()
    balloon = world.add(Skin.icosphere(4), position=(0, 0.15, 0))
    top = int(np.argmax(balloon.positions[:, 1]))
    grab = balloon.grab(top)
    grab.target = (0.5, 1, 0)
    world.step(330)  # It bobs on its skin for five seconds.
    assert balloon.positions[top] == approx((0.5, 1, 0), abs=1e-3)
    for tick in range(30):
        grab.target = (0.5 + 2 * tick / 60, 1, 0)
        world.step()
    grab.release()
    grab.release()
    world.step(6)
    assert balloon.velocity[0] > 1


def test_a_grab_with_slack_pulls_only_beyond_that_and_is_no_string():
    world, balloon = weightless()
    grab, start = balloon.grab(0, slack=0.1), balloon.positions[0]
    grab.target = start + (0.08, 0, 0)
    world.step(30)
    assert balloon.positions[0] == approx(start, abs=1e-3) and grab.tension == 0 and not balloon.strings
    grab.target = start + (0.5, 0, 0)
    world.step(60)
    assert np.linalg.norm(balloon.positions[0] - grab.target) < 0.102
    with pytest.raises(ValueError, match="slack"):
        balloon.grab(0, slack=-1)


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


def helium(world, position, radius=0.14):
    balloon = world.add(Skin.icosphere(3, radius), MATERIALS["helium"], position)
    return balloon, int(balloon.skin.vertices[:, 1].argmin())


@pytest.mark.parametrize(
    ("wind", "force", "length"), [(12, 0, 1), (60, 0, 1), (0, 1, 1), (0, 300, 3), (12, 0, 0.05)]
)
def test_a_string_keeps_its_length_under_any_load(wind, force, length):
    world = World(floor=None)
    balloon, knot = helium(world, (0, 0.14 + length, 0))
    string = balloon.tie(knot, (0, 0, 0), length)
    world.wind, balloon.force = (wind, 0, 0), (0, force, 0)
    for _ in range(180):
        world.step()
        assert np.linalg.norm(balloon.positions[knot]) < 1.02 * length
    assert np.linalg.norm(balloon.positions[knot]) > 0.98 * length
    if force:
        pulls = [world.step() or string.tension for _ in range(60)]
        assert np.mean(pulls) == approx(force - 9.81 * balloon.apparent_mass, rel=0.03)


def test_a_string_is_wound_in_and_paid_out_and_follows_its_anchor():
    world = World(floor=None)
    balloon, knot = helium(world, (0, 1.14, 0))
    string = balloon.tie(knot, (0, 0, 0), 1)
    for length in (0.4, 0.8):
        string.length = length
        world.step(240)
        assert np.linalg.norm(balloon.positions[knot]) == approx(length, rel=0.005)
    assert np.mean([world.step() or string.tension for _ in range(240)]) == approx(
        -9.81 * balloon.apparent_mass, rel=0.03
    )
    for tick in range(60):
        string.anchor = (tick / 20, 0, 0)
        world.step()
        assert np.linalg.norm(balloon.positions[knot] - string.anchor) < 0.81


@pytest.mark.parametrize(("count", "grams", "rises"), [(1, 5, True), (1, 20, False), (5, 20, True)])
def test_helium_lifts_a_crate_if_there_is_enough(count, grams, rises):
    world = World()
    crate = world.add_body(Box((0, 0.05, 0), (0.1, 0.1, 0.1)), grams / 1000)
    for angle in np.arange(count) * 2 * np.pi / 5:
        balloon, knot = helium(world, (0.27 * np.cos(angle), 1, 0.27 * np.sin(angle)))
        string = balloon.tie(knot, crate, 1)
    world.step(240)
    assert crate.position[1] > 1 if rises else crate.position[1] == approx(0.05, abs=1e-3)
    assert np.linalg.norm(balloon.positions[knot] - crate.position) == approx(1, rel=0.02)
    assert string.anchor is crate and string.points[-1] == approx(crate.position)
    world.remove(crate)
    assert string.anchor is None


def test_a_string_joins_two_balloons_and_both_list_it():
    world, first = weightless()
    second = world.add(first.skin, position=(1, 0, 0))
    near, far = first.skin.region_centers[[0, 3]]
    string, grab = first.tie(near, (second, far), 0.8), first.grab(far)
    second.force = (0.2, 0, 0)
    world.step(600)
    assert np.linalg.norm(first.positions[near] - second.positions[far]) == approx(0.8, rel=0.005)
    assert (string.tension, grab.tension) == approx((0.2, 0.2), rel=0.05)
    assert (first.strings, second.strings, first.grabs, second.grabs) == ((string,), (string,), (grab,), ())
    string.release()
    world.step(60)
    assert (first.strings, second.strings, string.tension) == ((), (), 0)
    assert second.center[0] > 2


def banded(length, stiffness):
    world = World(gravity=(0, 0, 0))
    left, right = (world.add(Skin.icosphere(2), position=(x, 1, 0)) for x in (-0.3, 0.3))
    ends = (left, int(left.positions[:, 0].argmax())), (right, int(right.positions[:, 0].argmin()))
    band = left.band(ends[0][1], *ends[1], length, stiffness, 0.1)
    return world, band, ends


@pytest.mark.parametrize(("length", "stiffness"), [(0.2, 1.0), (0.4, 1.0), (0.3, 1e6)])
def test_a_band_pulls_or_pushes_to_its_length(length, stiffness):
    world, band, ((left, near), (right, far)) = banded(length, stiffness)
    world.step(600)  # They swing about it at first.
    assert np.linalg.norm(left.positions[near] - right.positions[far]) == approx(length, abs=2e-3)
    assert (left.center + right.center) / 2 == approx((0, 1, 0), abs=2e-3)
    assert band.tension == approx(0, abs=2e-3)


def test_a_band_keeps_to_hookes_law():
    world, band, ((left, near), (right, far)) = banded(0.3, 2.0)
    left.force, right.force = (-0.05, 0, 0), (0.05, 0, 0)
    world.step(600)
    assert band.tension == approx(0.05, rel=0.03)
    assert np.linalg.norm(left.positions[near] - right.positions[far]) == approx(0.3 + 0.05 / 2, abs=1e-3)


def column(world):
    """Three clusters of four party balloons, tied to a pole, that press on one another and on the floor."""
    world.add_obstacle(Capsule((0, 1, 0), 0.01, 2))
    for level, quarter in np.ndindex(3, 4):
        angle, middle = (quarter + level % 2 / 2) * np.pi / 2, np.array((0, 0.14 + 0.224 * level, 0))
        out = np.array([np.cos(angle), 0, np.sin(angle)])
        turn = np.column_stack([(0, 1, 0), out, np.cross((0, 1, 0), out)])
        balloon = world.add_latex(0.28, "air", middle + 0.224 * out, rotation=turn, subdivisions=2)
        balloon.tie(balloon.knot, middle, 0.012)


def test_a_tied_column_of_real_latex_is_still():
    column(world := World())
    world.step(180)
    assert len(world.contacts) > 180 * 12
    while world.time < 15 and not world.state.asleep.all():  # Its balloons slip into place one by one.
        world.step(30)
    assert world.state.asleep.all()


def test_a_net_and_a_stack_go_on_alike_in_a_copy_and_on_more_threads():
    worlds = [World(threads=threads) for threads in (1, 3)]
    for world in worlds:
        for x in range(3):
            crates = [world.add_body(Box((3 * x, y, 0), (0.1, 0.1, 0.1)), 0.05) for y in (0.05, 0.16)]
            anchor = crates[1]
            for number in range(4):
                balloon, knot = helium(world, (3 * x + 0.2 * number, 0.5 + 0.35 * number, 0))
                balloon.tie(knot, anchor, 0.4)
                anchor = (balloon, knot)
        world.step(60)
    worlds.append(copy.deepcopy(worlds[0]))
    ends = [
        world.step(30) or (world.state.centers.tolist(), world.bodies[1].position.tolist())
        for world in worlds
    ]
    assert ends[0] == ends[1] == ends[2]
