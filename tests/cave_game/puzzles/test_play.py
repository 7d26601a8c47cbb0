"""The controls, and starting again, the rewind and the hint."""

import cmath
import math

import numpy as np
import pytest

from balloon_app.cave_game.puzzles.controls import PuzzleControls
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND, PuzzleCommand
from balloon_app.cave_game.puzzles.rules.puzzle import Control, Puzzle
from balloon_app.cave_game.puzzles.rules.room import Size, rooms
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form
from balloon_app.ui.inputs import Button, Intent, PadState


def holding(bumps=(), spikes=(), resize=0):
    return PuzzleCommand(frozenset(bumps), frozenset(spikes), resize)


def stick(degrees):
    return math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))


def play(controls, puzzle, seconds):
    for _ in range(round(60 * seconds)):
        controls.play(puzzle)


@pytest.mark.parametrize("spike", [False, True])
@pytest.mark.parametrize("side", range(6))
def test_each_device_raises_any_side_in_one_move_and_lets_it_down(side, spike):
    keys, mouse, left, right = devices = [PuzzleControls() for _ in range(4)]
    button, bumper = Button.LEFT if spike else Button.RIGHT, frozenset({"lb"} if spike else ())
    keys.act(Intent(f"region_{side + 1}", shift=spike))
    mouse.pointer = cmath.rect(80, math.radians(60 * side + 12))
    mouse.click(button, True)
    left.take_pad(PadState(bumper, left=stick(60 * side - 12)), True)
    right.take_pad(PadState(bumper, right=stick(60 * side)), True)
    assert {one.command() for one in devices} == {holding(spikes=[side]) if spike else holding([side])}
    keys.act(Intent(f"region_{side + 1}", down=False))
    mouse.click(button, False)
    for pad in (left, right):
        pad.take_pad(PadState(), True)
    assert {one.command() for one in devices} == {NO_COMMAND}


def test_each_device_changes_size_one_step_at_a_time():
    controls = PuzzleControls()
    controls.act(Intent("inflate"))
    assert [controls.command().resize for _ in range(2)] == [1, 0]
    for notches, resize in ((-0.6, 0), (-0.6, -1)):
        controls.scroll(notches)
        assert controls.command().resize == resize
    for resize in (1, 0):
        controls.take_pad(PadState(frozenset({"rt"})), True)
        assert controls.command().resize == resize


def test_each_device_can_hold_a_cradle_and_a_brace_at_once():
    keys, mouse, pad = devices = [PuzzleControls() for _ in range(3)]
    for name, down in (
        ("region_2", True),
        ("region_3", True),
        ("plain", True),
        ("region_2", False),
        ("region_3", False),
    ):
        keys.act(Intent(name, down))
    for name in ("region_1", "region_4"):
        keys.act(Intent(name, shift=True))
    for mouse.pointer, button in ((1j, Button.RIGHT), (1, Button.LEFT), (-1, Button.LEFT)):
        mouse.click(button, True)
        for _ in range(40):
            mouse.command()
        mouse.click(button, False)
    pad.take_pad(PadState(left=stick(90)), True)
    pad.take_pad(PadState(frozenset({"a"}), left=stick(90)), True)
    pad.take_pad(PadState(frozenset({"rb"}), stick(180), stick(0)), True)
    assert {one.command() for one in devices} == {holding([1, 2], [0, 3])}
    mouse.click(Button.LEFT, True)
    assert mouse.command() == holding([1, 2], [0]), "a click lets a kept side down"
    mouse.click(Button.MIDDLE, True)
    assert mouse.command() == NO_COMMAND


def test_a_press_between_two_ticks_still_counts():
    controls = PuzzleControls()
    for down in (True, False):
        controls.act(Intent("region_5", down))
    assert [controls.command() for _ in range(2)] == [holding([4]), NO_COMMAND]


@pytest.mark.parametrize("taps_a_second", [1, 7.5])
def test_the_first_room_is_solved_by_tapping_one_key_at_any_pace(taps_a_second):
    puzzle = Puzzle(rooms()["first-steps"])
    for tick in range(15 * 60):
        puzzle.tick(holding([4] * (tick % (60 / taps_a_second) < 4)))
        if puzzle.attempt.over:
            break
    assert puzzle.phase == Phase.ESCAPED and puzzle.attempt.seconds < 5 + 8 / taps_a_second


def test_nothing_but_contact_moves_it_sideways():
    puzzle = Puzzle(rooms()["upside-down"])
    start = puzzle.attempt.player.body.center
    for _ in range(60):
        puzzle.tick(holding(spikes=[0]))
    assert abs(puzzle.attempt.player.body.center.real - start.real) < 0.02, "a spike in the air does nothing"
    for _ in range(60):
        puzzle.tick(holding(spikes=[4]))
    assert puzzle.attempt.player.body.center.real - start.real > 0.25, "one on the floor kicks"


def test_a_rewind_goes_back_three_seconds_and_the_same_commands_then_do_the_same():
    puzzle, skins = Puzzle(rooms()["cradle"]), []
    commands = [holding([1, 2, *[4] * (tick % 42 < 18)]) for tick in range(255)]
    for command in commands:
        puzzle.tick(command)
        skins.append((puzzle.attempt.player.body.points(), puzzle.attempt.pebbles[0].center))
    puzzle.rewind()
    controls = PuzzleControls()
    play(controls, puzzle, 1)
    assert (puzzle.control, puzzle.attempt.ticks) == (Control.WAITING, 75)
    assert controls.command() == holding([1, 2]), "the cradle stays up"
    puzzle.go_on()
    for command in commands[75:120]:
        puzzle.tick(command)
    assert np.array_equal(puzzle.attempt.player.body.points(), skins[119][0])
    assert puzzle.attempt.pebbles[0].center == skins[119][1]


def test_a_dropped_pebble_is_noticed_and_one_rewind_brings_it_back():
    puzzle, spilled = Puzzle(rooms()["cradle"]), []
    for command, ticks in ((holding([1, 2]), 60), (holding([1]), 330)):
        for _ in range(ticks):
            puzzle.tick(command)
        spilled.append(puzzle.view().spilled)
    assert spilled == [False, True]
    puzzle.rewind()
    play(PuzzleControls(), puzzle, 1)
    assert puzzle.attempt.carrying


def test_a_pop_rewinds_by_itself_and_starting_again_can_be_taken_back():
    puzzle, controls = Puzzle(rooms()["leap"]), PuzzleControls()
    controls.act(Intent("inflate"))
    play(controls, puzzle, 1.5)
    assert puzzle.phase == Phase.POPPED
    play(controls, puzzle, 1.5)
    assert (puzzle.phase, puzzle.control, puzzle.view().size) == (Phase.READY, Control.PLAYER, Size.USUAL)

    controls.act(Intent("deflate"))
    play(controls, puzzle, 3.5)
    skin = puzzle.frame().balloon.skin
    puzzle.restart()
    assert puzzle.frame().balloon.skin is skin, "or the painter would prepare it again"
    assert (puzzle.attempt.ticks, puzzle.view().size) == (0, Size.USUAL)
    puzzle.rewind()
    play(controls, puzzle, 1)
    assert puzzle.view().size == Size.LIMP


def test_a_hint_plays_the_start_and_the_player_finishes():
    puzzle, controls = Puzzle(rooms()["two-buttons"]), PuzzleControls()
    puzzle.restart(hint=True)
    play(controls, puzzle, 2)
    attempt, ticks = puzzle.attempt, puzzle.attempt.ticks
    assert puzzle.control == Control.WAITING and [one.on for one in attempt.switches] == [True, False]
    controls.act(Intent("region_4", shift=True))
    play(controls, puzzle, 0.2)
    assert attempt.ticks == ticks, "taking hold of what is up changes nothing"
    controls.act(Intent("region_1", shift=True))
    play(controls, puzzle, 2)
    assert puzzle.control == Control.PLAYER and attempt.doors[0].open


@pytest.mark.parametrize(("spikes", "wound"), [([], 0), ([0], 1 / 3)])
def test_the_cog_is_turned_only_by_what_touches_it(spikes, wound):
    puzzle = Puzzle(rooms()["winch"])
    for tick in range(100):
        puzzle.tick(holding(spikes=spikes, resize=tick == 0))
    assert puzzle.attempt.switches[0].travel == wound


def test_a_model_from_the_toy_lends_only_its_colour():
    ball = Skin.icosphere(2)
    outfit = BalloonDef(
        form=Form(model=Skin(ball.vertices * (1, 0.4, 1), ball.faces)), colour=COLOURS["teal"]
    )
    plain, dressed = (Puzzle(rooms()["leap"], *one).frame().balloon for one in ((), (outfit,)))
    assert dressed.colour == COLOURS["teal"] and np.array_equal(dressed.positions, plain.positions)
