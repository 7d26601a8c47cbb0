"""Real skins in motion: how fast they ring, how they bounce, and what that costs their neighbours."""

import copy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx
from support.modes import slowest_mode
from support.reference import lengths
from support.solver_checks import RADIUS, blown, crossings, fastest, space

from balloon_app import Box, Foil, Plane, Rubber, Skin, World
from balloon_app.physics.spring import Spring

TURNS = np.linspace(0, 2 * np.pi, 100, endpoint=False)
PILLOW = [0.228 * np.column_stack([np.cos(TURNS), np.sin(TURNS)])]


def flattening(balloon):
    return (balloon.positions - balloon.center) * (-0.5, -0.5, 1)


def ringing(world, balloon, about, mode=None):
    """Hz of a mode. Ticks sample too slowly to tell it from its aliases, so `about` chooses."""
    mode = flattening(balloon) if mode is None else mode
    balloon.set_state(balloon.positions, mode)
    speeds = np.array([world.step() or np.sum(balloon.velocities * mode) for _ in range(10)])
    # A damped tone obeys v[n + 1] = 2·r·cos(ω / 60)·v[n] − r²·v[n − 1].
    a, b = np.linalg.lstsq(np.column_stack([speeds[1:-1], -speeds[:-2]]), speeds[2:])[0]
    seen = np.arccos(np.clip(a / (2 * np.sqrt(b)), -1, 1)) * 60 / (2 * np.pi)
    aliases = np.add.outer(60 * np.arange(9), (-seen, seen)).ravel()
    return aliases[np.abs(aliases - about).argmin()]


def quickness(world, balloon, mode=None):
    """Speed over displacement, in Hz. It rules out a slower alias, which would be carried further."""
    rest = balloon.positions - balloon.center
    mode = flattening(balloon) if mode is None else mode
    balloon.set_state(balloon.positions, mode)
    dents = [world.step() or np.sum((balloon.positions - balloon.center - rest) * mode) for _ in range(4)]
    return np.sum(mode**2) / np.abs(dents).max() / (2 * np.pi)


@pytest.mark.parametrize(("subdivisions", "moles"), [(2, 0.485), (3, 0.485), (4, 0.485), (3, 0.2)])
def test_latex_rings_at_lambs_frequency(subdivisions, moles):
    world = space()
    balloon = blown(world, moles, subdivisions=subdivisions, radius=0.03)
    world.step(20)
    radius, skin = np.cbrt(balloon.volume * 3 / (4 * np.pi)), 0.0026 / (4 * np.pi)
    lamb = np.sqrt(12 * balloon.overpressure / radius**2 / (5 * 1.204 + 6 * skin / radius**3)) / (2 * np.pi)
    other = copy.deepcopy(world)
    assert quickness(other, other.balloons[0]) > 0.8 * lamb
    assert ringing(world, balloon, lamb) == approx(lamb, rel=0.08)


def test_a_foil_pillow_rings_alike_on_a_coarse_mesh_and_a_fine_one():
    tones = []
    for vertices in (642, 2562):
        world = space()
        balloon = world.add(Skin.from_outline(PILLOW, vertices), Foil())
        world.step(170)
        other = copy.deepcopy(world)
        assert quickness(other, other.balloons[0]) > 28
        tones.append(ringing(world, balloon, 40))
    assert 30 < tones[1] < 40 and tones[0] == approx(tones[1], rel=0.1)


@pytest.mark.parametrize("character", "IO")
def test_a_letter_rings_as_its_stiffness_and_true_inertia_say(character):
    world = space()
    balloon = world.add(skin := Skin.letter(character, vertices=400), Foil())
    world.step(160)
    gathered = lengths(skin.filled, skin).clip(0.4 * balloon.rest_lengths, balloon.rest_lengths)
    true, mode = slowest_mode(balloon, gathered, 0.035)
    mode *= 0.05 / np.abs(mode).max()
    other = copy.deepcopy(world)
    assert 0.75 * true < quickness(other, other.balloons[0], mode) < 2 * true
    assert ringing(world, balloon, true, mode) == approx(true, rel=0.2)


def test_a_hard_bounce_leaves_a_foil_at_the_pressure_that_it_had():
    world = World(gravity=(0, 0, 0))
    balloon = world.add(Skin.from_outline(PILLOW, 400), Foil(), (0, 0.3, 0))
    world.step(160)
    before = balloon.overpressure
    balloon.apply_impulse((0, -5 * balloon.inertia, 0))
    world.step(90)
    assert balloon.overpressure == approx(before, rel=0.1)


def test_a_skin_takes_its_many_substeps_only_while_it_rings():
    world = space()
    balloon = blown(world, 0.25)
    world.step(60)
    riding = balloon.substeps
    balloon.set_state(balloon.positions, balloon.positions * (-1, 2, -1))
    world.step()
    assert balloon.substeps > 6 * riding
    world.step(40)
    assert balloon.substeps == riding


@cache
def taut_ball(material, subdivisions):
    world = World(gravity=(0, 0, 0))
    if material == "latex":
        blown(world, 0.485, subdivisions=subdivisions, radius=0.03, position=(0, 0.5, 0))
    else:
        world.add(Skin.icosphere(subdivisions, 0.2), Foil(1.3e-4, 1500), (0, 0.5, 0))
    world.step(160)
    return world


@pytest.mark.parametrize("material", ["latex", "foil"])
@pytest.mark.parametrize("subdivisions", [2, 3, 4])
def test_a_taut_skin_bounces_as_it_is_told_to(material, subdivisions):
    for bounce, speed in ((0.7, 1), (0.3, 4), (0.9, 0.2)):
        world = copy.deepcopy(taut_ball(material, subdivisions))
        balloon = world.balloons[0]
        balloon.material = replace(balloon.material, bounce=bounce)
        height = balloon.center[1] - balloon.positions[:, 1].min()
        balloon.set_pose((0, height + speed / 100, 0), velocity=(0, -speed, 0))
        out = max(world.step() or balloon.velocity[1] for _ in range(5))
        assert out / speed == approx(bounce, abs=0.05)


def test_two_taut_skins_of_different_meshes_bounce_and_keep_their_momentum():
    world = World(gravity=(0, 0, 0), floor=None, air=False)
    pair = [blown(world, 0.004, subdivisions=n, position=(x, 0, 0)) for n, x in ((2, -0.2), (4, 0.2))]
    world.step(20)
    pair[0].apply_impulse((2 * pair[0].inertia, 0, 0))
    world.step(12)
    assert pair[1].velocity[0] - pair[0].velocity[0] == approx(0.7 * 2, abs=0.12)
    assert sum(one.inertia * one.velocity[0] for one in pair) == approx(2 * pair[0].inertia, rel=1e-3)


@pytest.mark.parametrize(
    ("kilograms", "height", "subdivisions"), [(0.35, 0.15, 3), (0.35, 1, 3), (0.1, 0.3, 2)]
)
def test_a_water_balloon_bounces_and_its_centre_is_its_waters(kilograms, height, subdivisions):
    world = World()
    balloon = blown(
        world, kilograms / 0.018, Rubber(contents="water"), subdivisions, 0.02, (0, height + 0.04, 0)
    )
    lows = []
    for _ in range(50):
        world.step()
        corners = balloon.positions[balloon.skin.faces]
        volumes = np.linalg.det(corners)
        assert balloon.center == approx(volumes @ corners.sum(axis=1) / (4 * volumes.sum()), abs=1e-3)
        lows.append(corners[:, :, 1].min())
    assert 0.09 * height < max(lows[np.argmax(np.array(lows) < 0.005) :]) < 0.55 * height
    while fastest(balloon):  # A coarse one creeps onto a facet first.
        world.step(60)
        assert world.time < 20


@pytest.mark.parametrize(("kilograms", "subdivisions", "speed"), [(0.1, 2, 12), (0.1, 3, 12), (1, 3, 12)])
def test_a_water_balloon_lands_hard_without_crossing_itself(kilograms, subdivisions, speed):
    world = World()
    balloon = blown(world, kilograms / 0.018, Rubber(contents="water"), subdivisions, 0.02, (0, 0.3, 0))
    balloon.apply_impulse((0, -speed * balloon.inertia, 0))
    for _ in range(20):
        world.step()
        assert crossings(balloon.positions, balloon.skin) == 0
    assert balloon.velocity[1] > -4 and balloon.undone_ticks == 0


@pytest.mark.parametrize("speed", [15, 30])
def test_a_soft_ball_lands_at_any_speed_without_crossing_itself(speed):
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, 0.2, 0), velocity=(0, -speed, 0))
    usual = balloon.substeps
    for _ in range(20):
        world.step()
        assert crossings(balloon.positions, balloon.skin) == 0
    world.step(200)
    assert balloon.substeps == usual


def test_a_limp_skin_cannot_be_hauled_through_the_floor():
    world = World()
    balloon = world.add(Skin.icosphere(2), position=(0, RADIUS, 0))
    balloon.fill = 0
    world.step(90)
    balloon.grab(0).target = (0, -0.3, 0)
    assert min(world.step() or balloon.positions[:, 1].min() for _ in range(40)) > -0.002


def test_a_foil_bag_under_a_plate_holds_its_weight_steadily():
    square = Skin.from_outline([0.15 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])], 600)
    world = World()
    bag = world.add(square, Foil(overpressure=0), (0, 0.002, 0), rotation=[(1, 0, 0), (0, 0, 1), (0, -1, 0)])
    plate = world.add_body(Box((0, 0.02, 0), (0.3, 0.02, 0.3)), mass=1.0)
    world.step(30)
    bag.moles = 0.002 / 0.02405
    world.step(150)
    start, pressures = plate.position, [world.step() or bag.overpressure for _ in range(30)]
    corners = bag.positions[square.faces]
    down = corners[(corners[:, :, 1] < 0.001).all(axis=1)]
    area = np.abs(np.cross(down[:, 1] - down[:, 0], down[:, 2] - down[:, 0])[:, 1]).sum() / 2
    assert pressures == approx([9.81 / area] * 30, rel=0.05) and plate.position == approx(start, abs=5e-4)


def test_a_fine_skin_does_not_change_how_its_neighbour_wobbles():
    skin, paths = Skin.icosphere(2), []
    for crowded in (False, True):
        world = space()
        first = world.add(skin, position=(0, 0, 0))
        if crowded:
            world.add(Skin.icosphere(4), position=(0, 0, 0.312))
        first.set_state(skin.vertices * (1.1, 0.95, 0.95), 0 * skin.vertices)
        world.step(2)
        paths.append(first.positions)
    assert paths[1] == approx(paths[0], abs=1e-5)


def pressed_row(count):
    world = World(floor=None)
    for number in range(count):
        place = (0.272 * number, 0, 0)
        blown(world, 0.485, subdivisions=2, radius=0.03, position=place).hold(place, spring=Spring.of(100))
    while not world.state.asleep.all():
        world.step(30)
        assert world.time < 20
    return world


def test_a_poke_wakes_a_row_only_as_far_as_it_is_felt():
    ends = []
    for kept_awake in (False, True):
        world = pressed_row(16)
        first, pairs = world.balloons[0], len(world.state.contacts.rows)
        first.apply_impulse((first.inertia, 0, 0))
        for _ in range(15):
            for balloon in world.balloons * kept_awake:
                balloon._collider.wake()
            world.step()
            assert world.state.asleep[-1] != kept_awake
        assert len(world.state.contacts.rows) == pairs == 15
        ends.append(world.state.centers)
    assert ends[0] == approx(ends[1], abs=3e-4)


def test_a_heap_of_real_latex_falls_asleep():
    world, random = World(), np.random.default_rng(0)
    for normal in np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]):
        world.add_obstacle(Plane(-0.45 * normal, normal))
    for cell in np.ndindex(3, 4, 3):
        place = 0.3 * (np.array(cell) - (1, -0.5, 1)) + random.uniform(-0.008, 0.008, 3)
        blown(world, 0.485, subdivisions=2, radius=0.03, position=place)
    world.step(600)
    assert world.state.asleep.all()


def test_a_gentle_push_passes_along_a_sleeping_row():
    world = World(air=False)
    row = [world.add(Skin.icosphere(2), position=(0.297 * x, RADIUS, 0)) for x in range(8)]
    for balloon in row:
        balloon.material = replace(balloon.material, friction=0)
        balloon.hold(balloon.center, spring=Spring.of(4), carries_weight=False)
    world.step(400)
    assert world.state.asleep.all()
    start = row[-1].center[0]
    row[0].force = (0.02, 0, 0)
    world.step(120)
    assert row[-1].center[0] > start + 0.02
