import json

import numpy as np
import pytest
from support.toy_play import do, names, only, press, run

from balloon_app.mesh.shapes import load_shape
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import COLOURS
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Puff, SetColour, SetKind, SetSkin, SimpleAction, ToggleRegion
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

UNDO, REDO = SimpleAction.UNDO, SimpleAction.REDO
SQUARE = [np.array([(-0.1, -0.1), (0.1, -0.1), (0.1, 0.1), (-0.1, 0.1)])]


def test_every_step_is_undone_and_redone_in_order():
    toy = Toy(subdivisions=3)
    steps = [take_snapshot(toy.rules)]
    for action in (
        ToggleRegion(1),
        SetColour(COLOURS["blue"]),
        SimpleAction.ADD_BALLOON,
        Puff(2),
        SetSkin(load_shape("heart")),
        SimpleAction.TOGGLE_STRING,
        SimpleAction.POP,
        SimpleAction.RESET,
    ):
        do(toy, action)
        steps.append(take_snapshot(toy.rules))
    for action, expected in [(UNDO, step) for step in steps[-2::-1]] + [(REDO, step) for step in steps[1:]]:
        do(toy, action)
        assert take_snapshot(toy.rules) == expected


def test_a_poke_is_no_step_and_a_pinprick_is_one():
    toy = Toy(subdivisions=3)
    do(toy, ToggleRegion(0))
    for tool in ("poke", "pin"):
        press(toy, tool, room_plan.HOME, 30)
        run(toy, 2)
    assert not toy.room.balloons
    do(toy, UNDO)
    assert toy.status().balloon.regions[0] == (1, 0)
    do(toy, UNDO)
    assert toy.status().balloon.regions[0] == (0, 0)


def test_a_new_change_ends_what_could_be_redone():
    toy = Toy(subdivisions=3)
    for action in (ToggleRegion(0), UNDO, ToggleRegion(3), REDO):
        do(toy, action)
    assert [bump for bump, _ in toy.status().balloon.regions] == [0, 0, 0, 1, 0, 0]


def test_foil_is_let_down_filled_again_and_comes_back_full():
    toy = Toy(skin=Skin.from_outline(SQUARE, 400))
    run(toy, 90)
    full, shape = toy.status().balloon.volume, only(toy).positions
    assert full > 0.15 * 0.2**3  # A square cushion holds about 0.19 of its side cubed.
    copy = from_data(json.loads(json.dumps(to_data(toy))))
    assert np.abs(only(copy).positions - shape).max() < 1e-5
    run(copy, 30)
    assert abs(copy.status().balloon.volume / full - 1) < 0.03
    do(toy, Puff(-8))
    run(toy, 90)
    assert toy.status().balloon.volume < 0.3 * full
    do(toy, Puff(9))
    run(toy, 90)
    assert abs(toy.status().balloon.volume / full - 1) < 0.05


@pytest.mark.parametrize("kind", ["wobbly", "latex", "water"])
def test_undoing_a_burst_gives_back_a_balloon_that_stays_and_redo_still_works(kind):
    toy = Toy(subdivisions=3)
    do(toy, SetKind(kind))
    toy.room.selected.inflation = toy.room.selected.kind.inflation_range[1]
    while toy.room.balloons:
        run(toy, 1)
    do(toy, SimpleAction.UNDO)
    assert "pop" not in names(run(toy, 200))
    assert toy.room.selected.inflation > (0.8 if kind == "water" else 1)  # Water must outlast its fall, too.
    do(toy, SimpleAction.REDO)
    assert not toy.room.balloons


def test_undoing_a_pop_on_the_cactus_does_not_pop_it_again():
    toy = Toy("playroom", subdivisions=3)
    toy.room.selected.jump_to(toy.rules.pieces["cactus"].position + (0, 0.8, 0))
    assert "pop" in names(run(toy, 60))
    do(toy, SimpleAction.UNDO)
    assert "pop" not in names(run(toy, 120)) and len(toy.room.balloons) == 5
