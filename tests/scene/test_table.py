"""The table of live balloons: ties, groups, snapshots, and arrays that agree with the solver."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.toy_play import do, ray_to, run

from balloon_app.physics.world import World
from balloon_app.scene.definition import BalloonDef, Pose, TieDef, TieEnd
from balloon_app.scene.form import Form
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.snapshot import Definitions, restore_balloons
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.features.arranging.rules import CopyBalloon, NudgeBalloon, ResizeBalloon, TurnBalloon
from balloon_app.toy.rules.command import Command, SetKind, SimpleAction
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

SMALL = BalloonDef(form=Form(2, scale=0.5), look=LOOKS["latex"])


def chain(count=3, **more):
    """It hangs from the ceiling, and each has a tie to the next, which is not there yet when it is added."""
    links = [(TieDef(TieEnd(number + 2), 0.2),) for number in range(count - 1)] + [(TieDef((0, 2, 0), 0.3),)]
    return [
        replace(SMALL, identity=number, ties=ties, group=1, **more).at((0, 1.8 - 0.2 * (count - number), 0))
        for number, ties in enumerate(links, 1)
    ]


def toy_with(definitions):
    toy = Toy(subdivisions=3)
    toy.room.clear()
    for definition in definitions:
        toy.room.balloons.add(definition)
    return toy


def hangs_together(toy):
    run(toy, 150)
    return toy.room.balloons.state.centers[:, 1].min() > 0.8


def test_a_tied_chain_is_drawn_saved_and_undone_with_no_code_of_its_own():
    toy = toy_with(chain())
    assert hangs_together(toy) and len(toy.frame().strings) == 3
    made = Definitions(toy.room.balloons)
    copy = from_data(json.loads(json.dumps(to_data(toy))))
    assert Definitions(copy.room.balloons) == made and hangs_together(copy)

    toy.room.selected = toy.room.balloons.find(2)
    do(toy, SimpleAction.POP)
    assert toy.room.balloons.find(1).ties == () and not hangs_together(toy)
    do(toy, SimpleAction.UNDO)
    assert Definitions(toy.room.balloons) == made and hangs_together(toy)


@pytest.mark.parametrize("change", [SetKind("latex"), ResizeBalloon(1.2)])
def test_ties_to_a_balloon_outlast_its_being_made_again(change):
    toy = toy_with(chain())
    toy.room.selected = old = toy.room.balloons.find(2)
    do(toy, change)
    assert toy.room.balloons.find(2) is not old and len(toy.frame().strings) == 3 and hangs_together(toy)


def test_a_group_is_moved_turned_and_copied_as_one():
    toy = toy_with(chain())
    before = toy.room.balloons.state.centers
    do(toy, NudgeBalloon((0.1, -0.3, 0)), TurnBalloon((0, 0, 1), np.pi / 2))
    held = np.array([one.held_at.position for one in toy.room.balloons])
    assert held == approx(before[2] + (0.1, -0.3, 0) + np.outer((0.4, 0.2, 0), (1, 0, 0)), abs=0.001)
    do(toy, CopyBalloon())
    originals, copies = toy.room.balloons[:3], toy.room.balloons.group_of(toy.room.selected)
    assert len(copies) == 3 and not set(copies) & set(originals)
    assert [one.ties[0].far for one in copies] == [
        TieEnd(copies[1].identity),
        TieEnd(copies[2].identity),
        None,
    ]


def test_a_held_balloon_goes_to_its_pose_and_sleeps():
    table = BalloonTable(World())
    pose = Pose((0.2, 1.2, 0.0), ((0.0, -1.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)))
    balloon = table.add(replace(SMALL, held_at=pose))
    for _ in range(400):
        table.step()
    assert balloon.center == approx(pose.position, abs=0.002) and table.state.asleep.all()
    assert balloon.rotation == approx(pose.rotation, abs=0.01)


STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "remove", "remake", "tie", "step", "restore"]), st.integers(0, 99)),
    max_size=25,
)


@given(STEPS)
def test_whatever_is_done_the_rows_the_definitions_and_the_solver_agree(steps):
    table = BalloonTable(World())
    for definition in chain():
        table.add(definition)
    start = Definitions(table)
    for step, number in steps:
        one, other = (table[at % len(table)] if table else None for at in (number, number // 7))
        if step == "add" or one is None:
            table.add(replace(SMALL, colour=(number / 99, 0, 0)).at((number / 5, 1, 1 + len(table))))
        elif step == "remove":
            table.remove(one)
        elif step == "remake":
            table.remake(one, form=Form(1 + number % 2, scale=0.4))
        elif step == "tie" and one is not other:
            one.ties += (TieDef(TieEnd(other.identity, number % 12), None),)
        elif step == "step":
            table.step()
        elif step == "restore":
            restore_balloons(table, start)
            assert Definitions(table) == start
        arrays = table.arrays()
        assert tuple(one.physics for one in table) == table.world.balloons
        assert len(table.strings()) == sum(len(one.ties) for one in table)
        for row, one in enumerate(table):
            assert (one.row, table.column("identity")[row], arrays[row].colour) == (
                row,
                one.identity,
                one.colour,
            )
            assert arrays.positions(row) == approx(one.physics.positions, abs=1e-5)


def test_a_frame_after_a_removal_is_drawn_between_the_right_vertices():
    table = BalloonTable(World())
    first, second = (table.add(replace(SMALL, form=Form(n)).at((n, 1, 0))) for n in (1, 2))
    before = second.positions
    second.physics.apply_impulse((0.01, 0, 0))
    table.step()
    table.remove(first)
    assert table.arrays(0.25).positions(0) == approx(0.75 * before + 0.25 * second.positions, abs=1e-5)


@pytest.mark.parametrize("tool", [None, "fan", "string"])
def test_a_tick_and_a_frame_run_no_python_for_each_balloon(tool):
    def calls(count):
        helium = replace(SMALL, form=Form(1, scale=0.3), helium=True, ties=(TieDef(),))
        toy = toy_with([helium.at((0.2 * (at % 12) - 1.1, 0.5, 0.2 * (at // 12) - 1)) for at in range(count)])
        for balloon in toy.room.balloons:
            balloon.toggle_face()
        command, seen = Command(ray_to((0, 1.5, 0)), tool), []
        run(toy, 3, command), toy.frame()
        sys.setprofile(lambda frame, *_: seen.append(frame.f_globals.get("__name__", "")))
        try:
            run(toy, 2, command), toy.frame(0.5), toy.status()
        finally:
            sys.setprofile(None)
        # How long a crowd waits for its other threads varies from run to run.
        return sum(not name.startswith(("threading", "concurrent.")) for name in seen)

    assert calls(60) - calls(6) < 2 * 54  # One call for each would add its call and its return.
