"""What a balloon is made of, and how each stuff ends."""

import json

import numpy as np
import pytest
from pytest import approx
from support.toy_play import do, names, only, press, radii, ray_to, run

from balloon_app.mesh.geometry import enclosed_volume, vertex_areas
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.shapes import load_shape
from balloon_app.physics.obstacle import Plane
from balloon_app.render.camera import Camera
from balloon_app.scene.debris.water import PUDDLE, WATER
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.definition import Pose
from balloon_app.scene.kinds.wobbly import rubber_pressure
from balloon_app.scene.knotting import knot_vertex
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.features.slow_motion.replay import Replay
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command, SetKind, SetLook, SimpleAction
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

HOME = np.array(room_plan.HOME)
TAPS = {"wobbly": "tap", "latex": "ping", "foil": "crinkle", "water": "slosh"}


def made_of(kind, inflation=None):
    toy = Toy(subdivisions=3)
    do(toy, SetKind(kind))
    balloon = toy.room.selected
    if balloon.kind.liquid:  # It would fall.
        balloon.held_at = Pose(room_plan.HOME)
    if inflation:
        balloon.inflation = inflation
    run(toy, 90 if inflation else 40)
    return toy, balloon


@pytest.mark.parametrize("kind", TAPS)
def test_a_held_press_dents_it_and_a_quick_tap_sends_it_off(kind):
    toy, balloon = made_of(kind)
    front = balloon.positions[:, 2].argmax()
    before = radii(only(toy))[front]
    assert names(press(toy, "poke", HOME, 30))[0] == TAPS[kind]
    assert radii(only(toy))[front] < before - 0.04
    run(toy, 20)
    assert balloon.center == approx(HOME, abs=0.06)
    if balloon.held_at:  # Only its weight is borne now, so that the hold does not draw it back.
        balloon.held_at = None
        balloon.physics.hold(None, spring=None, turn_spring=None)
    press(toy, "poke", HOME, 3)
    run(toy, 20)
    assert balloon.center[2] < (-0.07 if kind == "water" else -0.2)


@pytest.mark.parametrize("kind", TAPS)
def test_it_is_saved_and_copied_as_what_it_is_made_of(kind):
    toy, balloon = made_of(kind)
    copy = from_data(json.loads(json.dumps(to_data(toy))))
    if not balloon.kind.keeps_points:  # It opens in its rest shape, and the gas then rounds its neck.
        run(toy, 60), run(copy, 60)
    assert only(copy).positions == approx(balloon.positions, abs=1e-3)
    run(copy, 20)
    assert copy.status().balloon.volume == approx(balloon.physics.volume, rel=0.05)
    do(copy, SimpleAction.ADD_BALLOON)
    assert [one.kind.name for one in copy.room.balloons] == [kind] * 2


@pytest.mark.parametrize("kind", ["latex", "foil", "water"])
def test_a_face_stays_on_the_skin_when_the_stuff_changes(kind):
    toy = Toy(subdivisions=3)
    do(toy, ToggleFace(), SetKind(kind))
    view = only(toy)
    assert np.linalg.norm(home_skin(view.skin).points - view.decoration.face.center, axis=1).min() < 0.15


def test_the_wobbly_skins_jet_has_the_pressure_of_the_latex_one():
    _, latex = made_of("latex", 1.4)
    assert latex.physics.overpressure == approx(rubber_pressure(1.4, latex.form.radius), rel=0.05)


@pytest.mark.parametrize(("kind", "large"), [("wobbly", 2.6), ("latex", 1.9)])
def test_squashing_bursts_a_full_balloon_and_not_a_slack_one(kind, large):
    left = []
    for inflation in (1.0, large):
        toy, balloon = made_of(kind, inflation)
        top = balloon.positions[:, 1].max() + 0.01
        lid = Plane((0, top, 0), (0, -1, 0))
        toy.room.world.add_obstacle(lid)
        for height in np.linspace(top, 0.85 * balloon.radius, 70):
            lid.position = (0, height, 0)
            run(toy, 1)
        left.append(toy.status().balloon_count)
    assert left == [1, 0]


def test_latex_is_blown_until_it_shreds():
    toy, _ = made_of("latex", 1.9)
    heard = names(run(toy, 240, Command(inflate=1)))
    assert heard.count("pop") == 1 and heard.count("creak") > 40
    assert toy.room.debris.last_pop.skin.cut.crack_count > 12


def test_latex_that_is_let_go_flies_and_is_heard_until_it_is_limp():
    toy, balloon = made_of("latex")
    do(toy, SimpleAction.LET_GO)
    heard, fastest = 0, 0
    for _ in range(280):
        heard += "flutter" in names(run(toy, 1))
        fastest = max(fastest, np.linalg.norm(balloon.velocity))
    sizes = np.linspace(0.34, 1, 200)
    flows = balloon.definition.hole_area * np.sqrt(
        [2 * rubber_pressure(size, 0.15) / 1.2 for size in sizes]
    )  # by Bernoulli
    assert heard / 60 == approx(np.sum(4 * np.pi * 0.15**3 * sizes**2 / flows) * 0.66 / 200, rel=0.08)
    assert fastest > 2 and balloon.limp and balloon.center[1] < 0.05


@pytest.mark.parametrize("kind", ["wobbly", "latex"])
def test_deflating_goes_on_to_a_floppy_skin_and_back(kind):
    toy, balloon = made_of(kind)
    run(toy, 220, Command(inflate=-1))
    area = vertex_areas(balloon.positions, balloon.physics.skin.faces).sum()
    assert balloon.limp and balloon.center[1] < 0.03
    assert balloon.physics.volume < 0.4 * area**1.5 / (6 * np.sqrt(np.pi))  # of a ball of its area
    while balloon.inflation < 1:
        run(toy, 1, Command(inflate=1))
    run(toy, 100)
    assert balloon.physics.volume == approx(4 / 3 * np.pi * 0.15**3, rel=0.12)
    assert balloon.center == approx(HOME, abs=0.03)


def test_foil_is_not_overfilled_when_it_is_let_down_or_blown_up_again():
    toy, balloon = made_of("foil")
    for inflate in [-1] * 10 + [1] * 50:
        run(toy, 1, Command(inflate=inflate))
        assert balloon.physics.overpressure < 2000


def test_pricked_foil_hisses_and_sags():
    toy, balloon = made_of("foil")
    full = balloon.physics.volume
    heard = names(press(toy, "pin", HOME, 15) + run(toy, 260))
    assert "pop" not in heard and heard.count("hiss") > 100
    assert balloon.physics.volume < 0.15 * full and balloon.positions[:, 1].max() < 0.15


@pytest.mark.parametrize("scene", ["balloon", "keepy-uppy"])
def test_water_falls_and_stays_down_but_the_same_balloon_of_air_floats_back(scene):
    toy = Toy(scene, subdivisions=3)
    height = toy.room.selected.center[1]
    toy.room.selected.jump_to((0, 0.3, 0))
    do(toy, SetKind("water"))
    run(toy, 120)
    assert toy.room.selected.center[1] < 0.15
    do(toy, SetKind("wobbly"))
    run(toy, 180)
    assert toy.room.selected.center[1] == approx(height, abs=0.06)


def test_water_keeps_its_shape_for_an_instant_and_then_splashes():
    toy, balloon = made_of("water")

    def water():
        return next(scrap for scrap in toy.frame().scraps if scrap.look is WATER)

    press(toy, "pin", HOME)
    run(toy, 5)
    assert enclosed_volume(water().positions, water().faces) == approx(balloon.physics.volume, rel=0.15)
    assert water().positions.mean(axis=0) == approx(HOME, abs=0.02)
    assert names(run(toy, 80)) == ["splash"]
    assert water().positions[:, 1].max() < 0.01 and np.ptp(water().positions[:, 0]) > 0.4
    run(toy, 400)
    assert toy.frame().scraps == ()


def test_water_that_is_let_go_makes_a_puddle_of_what_it_has_lost():
    toy, balloon = made_of("water")
    full = balloon.physics.volume
    do(toy, SimpleAction.LET_GO)
    run(toy, 60)
    assert len(toy.frame().particles.drops)
    balloon.inflate(1e-9)  # which knots it
    run(toy, 50)
    corners = np.vstack([scrap.positions[scrap.faces] for scrap in toy.frame().scraps])
    area = np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1).sum() / 2
    assert area * PUDDLE == approx(full - balloon.physics.volume, rel=0.15) and area > 0.05


@pytest.mark.parametrize(("height", "left"), [(0.4, 1), (1.6, 0)])
def test_a_water_balloon_survives_only_a_short_fall(height, left):
    toy = Toy()
    do(toy, SetKind("water"))
    (balloon := toy.room.selected).change(hovers=False)
    balloon.place(balloon.positions - HOME + (0, height, 0), balloon.physics.velocities)
    run(toy, 45)
    assert toy.status().balloon_count == left


def test_a_replay_is_slow_can_be_wound_back_and_leaves_play_alone():
    toy, _ = made_of("wobbly")
    press(toy, "pin", HOME)
    playing = toy.frame().scraps[0].positions
    replay = Replay(toy.room.debris.last_pop, Camera())

    def at(share):
        replay.share = share
        replay.update(0, (64, 48))
        return replay.still.scraps[0].positions

    whole, early, late = at(0), at(0.3), at(0.9)
    assert whole == approx(toy.room.debris.last_pop.skin.cut.points, abs=1e-6)
    assert 0 < np.abs(at(0.302) - early).max() < 0.005 < np.abs(late - early).mean()
    assert np.array_equal(at(0.3), early)
    assert np.array_equal(toy.frame().scraps[0].positions, playing)


def test_a_look_adds_no_string():
    toy = Toy(subdivisions=3)
    do(toy, SetLook(LOOKS["latex"]))
    assert not toy.frame().strings


def test_the_dogs_knot_is_on_its_nose_and_the_hearts_underneath():
    dog, heart = load_shape("dog"), load_shape("heart")
    assert dog.vertices[knot_vertex(dog), 0] < dog.vertices[:, 0].min() + 0.005
    assert knot_vertex(heart) == neck_vertex(heart)


@pytest.mark.parametrize("ticks_between_moves", [1, 9])
def test_a_water_balloon_can_be_snatched_up_by_a_jerky_mouse_and_falls_when_it_is_let_go(ticks_between_moves):
    toy = Toy(subdivisions=3)
    toy.tick(Command(actions=(SetKind("water"),)))
    run(toy, 100)
    (balloon,) = toy.room.balloons
    start = balloon.center
    for tick in range(70):
        lift = 0.5 * min((tick - tick % ticks_between_moves) / 18, 1)
        toy.tick(Command(ray_to(start + (0, 0.03 + lift, 0)), "pinch"))
    assert balloon in toy.room.balloons and balloon.center[1] == approx(start[1] + 0.5, abs=0.08)
    run(toy, 100)
    assert balloon in toy.room.balloons and balloon.center[1] < 0.15
