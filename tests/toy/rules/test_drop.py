"""The balloon drop. Most tests use a part of the crowd, which behaves alike for a fraction of the time."""

import numpy as np
import pytest
import trimesh
from pytest import approx
from support.toy_play import do, names, ray_to, run

from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.card_view import CardView
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.drop import net
from balloon_app.toy.features.drop.saved import NetState
from balloon_app.toy.features.drop.scene import RADIUS
from balloon_app.toy.motion_file import write_frames
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command, SetKind, SetRegion, SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

EYE = np.array([0.0, 1.2, 3.8])
ROW = np.array([(x, RADIUS, 0.5) for x in np.linspace(-0.6, 0.6, 7)])


def drop_of(centers, opened):
    toy = Toy("drop")
    toy.room.clear()
    for definition, center in zip(toy.scene.balloons, centers, strict=False):
        toy.room.balloons.add(definition.at(center))
    toy.rules.set_up(NetState(opened))
    return toy


def centers(toy):
    return toy.frame().balloons.centers


def sweep(toy, tool, start, end, ticks=40):
    path = np.linspace(start, end, ticks)
    return [event for point in path for event in toy.tick(Command(ray_to(point, EYE), tool))]


def test_300_lie_apart_in_the_net_and_a_saved_scene_keeps_them():
    toy = Toy("drop")
    places = centers(toy)
    gaps = np.linalg.norm(places - places[:, None], axis=2) + np.eye(len(places))
    assert len(places) == 300 and gaps.min() > 2 * RADIUS
    assert places[:, 1].min() > net.HEIGHT + RADIUS and places[:, 1].max() < room_plan.HEIGHT - RADIUS
    run(toy, 5)
    assert centers(from_data(to_data(toy))) == approx(centers(toy), abs=1e-4)


def test_the_net_holds_them_and_then_lets_every_one_go():
    toy = drop_of(centers(Toy("drop"))[:16], 0)
    run(toy, 85)
    assert centers(toy)[:, 1].min() > net.HEIGHT
    events = run(toy, 330)
    assert centers(toy)[:, 1].max() < 0.5
    assert 0 < names(events).count("tap") <= 330 / 3


@pytest.mark.parametrize(("tool", "axis", "least"), [("poke", 0, 0.3), ("fan", 1, 0.3)])
def test_wading_shoves_them_and_the_fan_lifts_them(tool, axis, least):
    toy = drop_of(ROW, 1)
    run(toy, 180)  # They fall asleep.
    sweep(toy, tool, ROW[0], ROW[4])
    assert (centers(toy) - ROW)[:, axis].max() > least


def test_a_pinch_carries_one():
    toy = drop_of(ROW, 1)
    sweep(toy, "pinch", ROW[3], ROW[3] + (0, 0.8, 0))
    assert np.flatnonzero(centers(toy)[:, 1] > 0.5).tolist() == [3]


def test_the_pin_pops_all_that_it_crosses_and_undo_brings_them_back():
    toy = drop_of(ROW, 1)
    assert names(sweep(toy, "pin", ROW[0], ROW[4], 20)).count("pop") == 5
    assert centers(toy)[:, 0] == approx(ROW[5:, 0], abs=0.05) and toy.frame().scraps
    do(toy, SimpleAction.UNDO)
    assert len(centers(toy)) == len(ROW)


def test_they_are_ordinary_balloons_and_are_made_finer_to_be_shaped():
    toy = drop_of(ROW, 1)
    sweep(toy, "string", ROW[0], ROW[0], 2)
    do(toy)
    assert (len(centers(toy)), toy.status().balloon.tied, toy.room.selected.form.coarse) == (7, True, True)
    colour = toy.room.selected.colour
    do(toy, SetRegion(1, spike=1))
    run(toy, 30)
    spiked = toy.room.selected
    assert (len(centers(toy)), spiked.tied, spiked.colour) == (7, True, colour)
    assert np.linalg.norm(spiked.positions - spiked.center, axis=1).max() > 1.6 * RADIUS
    do(toy, SetKind("foil"))
    assert toy.room.selected.kind.name == "foil"


def test_on_a_card_they_fall_and_are_seen_from_outside():
    play = CardPlay("drop", take_snapshot(Toy("drop").rules), Card(motion="inflate"))
    while play.seconds < play.best_moment:
        play.tick()
    view = CardView(play, Card(), (320, 180))
    frame, camera = view.frame(), view.camera
    assert len(frame.balloons) == 300 and frame.balloons.centers[:, 1].min() < 1
    assert camera.eye[2] > room_plan.STAGE_FRONT + 0.5 and camera.eye[1] < room_plan.HEIGHT


def test_their_motion_can_be_written(tmp_path):
    write_frames(tmp_path / "drop.glb", [Toy("drop").frame()] * 2, 30)
    assert len(trimesh.load(tmp_path / "drop.glb").geometry) == 300
