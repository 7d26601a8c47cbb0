"""The dog: made by Show me or by a careless player, and then played with."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from pytest import approx
from support.twister import Twister

from balloon_app.base.errors import UserError
from balloon_app.scene.kinds import bubble
from balloon_app.toy import files
from balloon_app.toy.features.arranging.rules import NudgeBalloon, TurnBalloon
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.features.twisting.actions import StandUp
from balloon_app.toy.features.twisting.guide import guides
from balloon_app.toy.rules.command import SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.scene_file import from_data, to_data

NOSE, EARS, LEGS, BODY = 0, [1, 2], [4, 5, 7, 8], 6


def on_the_floor(twister):
    return [number for number, one in enumerate(twister.bubbles) if one.positions[:, 1].min() < 0.002]


def pose(bubbles):
    """The distances between them, however the whole is placed."""
    centers = np.array([one.center for one in bubbles])
    return np.linalg.norm(centers[:, None] - centers, axis=2)


@pytest.fixture(scope="module")
def made():
    twister = Twister(guide=guides()["dog"])
    twister.show()
    twister.wait(240)
    return twister


@pytest.fixture
def dog(made):
    twister = Twister(from_data(json.loads(json.dumps(to_data(made.toy)))))
    twister.wait(1)
    return twister


def test_show_me_makes_a_dog_that_stands_on_its_feet_and_comes_to_rest(made):
    assert made.toy.rules.finished and on_the_floor(made) == LEGS
    heights = np.array([one.center[1] for one in made.bubbles])
    assert heights[EARS].min() > heights[NOSE] > heights[BODY] > heights[LEGS].max()
    assert made.widest_joint() < 0.03 and made.deepest_overlap() < 0.001
    before = made.points
    made.wait(60)
    assert np.abs(made.points - before).max() < 0.002


def test_a_standing_dog_falls_asleep(made):
    for _ in range(20):
        if not made.toy.room.world.state.asleep.all():
            made.wait(30)
    assert made.toy.room.world.state.asleep.all()


def test_a_dog_of_dull_rubber_comes_to_rest_too(monkeypatch):
    monkeypatch.setattr(bubble, "RUBBER", replace(bubble.RUBBER, bounce=0.3))
    twister = Twister(guide=guides()["dog"])
    twister.show()
    twister.wait(180)
    assert twister.toy.rules.finished and {one.physics.material.bounce for one in twister.bubbles} == {0.3}
    assert max(np.abs(one.physics.velocities).max() for one in twister.bubbles) < 0.1


def test_a_saved_dog_stands_as_it_stood(made, dog):
    dog.wait(60)
    assert dog.bench.figure == made.bench.figure and on_the_floor(dog) == LEGS
    assert pose(dog.bubbles) == approx(pose(made.bubbles), abs=0.012)


def test_a_stored_figure_opens():
    twister = Twister(files.open_scene(Path(__file__).parents[3] / "fixtures" / "scene-twist-v2.json"))
    twister.wait(5)
    assert (len(twister.bench.figure.limbs), twister.toy.rules.guide.title) == (1, "Dog")
    assert twister.toy.status().caption == "Now the neck"


@pytest.mark.parametrize("joints", [[[[[1, 0]]]], [[[[1, 0], [1, 1]]]], [[]], 7, [[[["a", 0]]]]])
def test_a_damaged_figure_is_refused(made, joints):
    data = to_data(made.toy)
    data["parts"]["twists"]["joints"] = joints
    with pytest.raises(UserError, match="damaged"):
        from_data(data)


def test_it_keeps_its_pose_through_throws_and_pokes_and_is_stood_up_again(dog):
    before, moles, random = pose(dog.bubbles), dog.moles, np.random.default_rng(1)
    dog.click(start := dog.bubbles[BODY].center, "poke")
    dog.wait(25)
    assert np.linalg.norm(dog.bubbles[BODY].center - start) > 0.05
    for thrown in random.choice(dog.bubbles, 2):
        dog.throw(thrown, random.uniform((-0.9, 0.3, 0), (0.9, 0.9, 0)))
        for _ in range(4):
            dog.wait(10)
            assert dog.deepest_overlap() < 0.003 and dog.points[:, 1].min() > -0.001
    world = dog.toy.room.world
    gravity, world.gravity = world.gravity.copy(), (0, 0, 0)  # It may lie on its tail, and bend that.
    dog.wait(60)
    assert dog.moles == approx(moles) and pose(dog.bubbles) == approx(before, abs=0.025)
    world.gravity = gravity
    dog.do(StandUp())
    dog.wait(200)
    assert on_the_floor(dog) == LEGS


def test_one_bubble_pops_and_the_rest_lives_on(dog):
    others = dog.bubbles[1:]
    gases, before = [one.physics.moles for one in others], pose(others)
    dog.click(dog.bubbles[NOSE].center, "pin")
    dog.wait(30)
    assert list(dog.bubbles) == others and [one.physics.moles for one in others] == approx(gases)
    assert pose(others) == approx(before, abs=0.015)
    dog.do(SimpleAction.UNDO)
    assert len(dog.bench.figure.strands[0]) == 10


def test_it_is_arranged_and_put_on_a_card_in_one_piece(dog):
    before, start = pose(dog.bubbles), dog.points.mean(axis=0)
    dog.do(NudgeBalloon((0, 0.4, 0)))
    dog.do(TurnBalloon((0, 1, 0), 0.3))
    dog.wait(70)
    assert dog.points.mean(axis=0)[1] == approx(start[1] + 0.4, abs=0.03)
    play = CardPlay("twist", take_snapshot(dog.toy.rules), Card(motion="inflate"))
    for _ in range(90):
        play.tick()
    for bubbles in (dog.bubbles, play.toy.room.balloons):
        assert pose(bubbles) == approx(before, abs=0.02)


@pytest.mark.parametrize("suffix", [".obj", ".glb"])
def test_it_takes_ink_and_a_face_and_is_exported_whole(dog, tmp_path, suffix):
    middle = dog.bubbles[BODY].center
    dog.drag("marker", middle - (0.02, 0, 0), middle + (0.02, 0, 0), 6)
    dog.do(ToggleFace())
    assert dog.bubbles[BODY].decoration.marks and any(one.decoration.face for one in dog.bubbles)
    files.write_skin(path := tmp_path / f"dog{suffix}", *files.selected_balloons(dog.toy))
    mesh = trimesh.load_mesh(path)
    assert mesh.extents == approx(np.ptp(dog.points, axis=0), abs=0.02)
    assert mesh.volume == approx(sum(one.physics.volume for one in dog.bubbles), rel=0.03)
    colours = (mesh.visual.to_color() if suffix == ".glb" else mesh.visual).vertex_colors[:, :3] / 255
    assert np.median(colours, axis=0) == approx(dog.bubbles[0].colour, abs=0.01)


def test_sloppy_twists_give_a_lopsided_dog_that_holds_together():
    twister = Twister(guide=guides()["dog"])
    twister.follow_sloppily(np.random.default_rng(0), error=0.03)
    twister.wait(130)
    lengths = [np.linalg.norm(one.positions[0] - one.positions[-1]) for one in twister.bubbles]
    assert twister.toy.rules.finished and len(twister.bench.figure.limbs) == 3
    assert np.ptp(np.array(lengths)[LEGS]) > 0.015
    assert twister.widest_joint() < 0.04 and twister.deepest_overlap() < 0.003
