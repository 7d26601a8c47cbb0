"""Every room is solved, forgives poor timing, and needs its sides. The benchmark has the full searches."""

import json
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from balloon_app.cave_game.draw.themes import THEMES
from balloon_app.cave_game.puzzles.rules.attempt import Attempt
from balloon_app.cave_game.puzzles.rules.carving import carve
from balloon_app.cave_game.puzzles.rules.command import NO_COMMAND
from balloon_app.cave_game.puzzles.rules.pilot import Pilot
from balloon_app.cave_game.puzzles.rules.room import Step, rooms
from balloon_app.cli import main

checks = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "scripts/benchmarks/puzzles.py")))
NAMES = list(rooms())
HARD = NAMES[1:]


@cache
def start_of(name):
    return Attempt(rooms()[name], carve(rooms()[name]))


def test_there_are_twelve_and_they_use_every_look():
    assert len(NAMES) == 12 and {room.look for room in rooms().values()} == THEMES.keys()


@pytest.mark.parametrize("number", range(1, 13))
def test_the_autopilot_solves_it(number, capsys):
    assert main(["cave", "--puzzle", str(number), "--autopilot", "--no-window"]) == 0
    outcome = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert outcome["solved"] is True and outcome["puzzle"] == number
    assert 2 < outcome["seconds"] < (10 if number == 1 else 30)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("name", NAMES)
def test_it_is_solved_with_every_press_and_release_a_tenth_off(name, sign):
    """Between the two runs, each is once early and once late."""
    assert checks.solves(start_of(name), (sign * error for error in checks.random_errors(0)))


def test_an_error_moves_just_its_own_press_by_six_ticks():
    def changes(errors):
        attempt = SimpleNamespace(**vars(start_of(NAMES[0])))
        pilot, commands = Pilot(attempt, [Step(bumps={1}), Step(), Step(spikes={2})], errors), [NO_COMMAND]
        for attempt.ticks in range(80):
            commands.append(pilot.command())
        return [tick for tick in range(80) if commands[tick] != commands[tick + 1]]

    assert (changes([]), changes([-0.1, 0.1])) == ([6, 30, 54], [0, 36, 54])


@pytest.mark.parametrize("name", HARD)
def test_a_short_search_of_sizes_and_a_short_mashing_fail(name):
    assert not checks.search_sizes(start_of(name), most_states=8)[0]
    assert not checks.masher_escapes(start_of(name), seed=0, seconds=4)


def test_the_search_and_the_masher_do_find_an_easy_way_out():
    overhead = replace(rooms()["first-steps"], exit=(50, 62))
    start = Attempt(overhead, carve(overhead))
    assert checks.search_sizes(start, most_states=8)[0] and checks.masher_escapes(start, seed=0, seconds=4)


@pytest.mark.parametrize("name", ["lie-low", "storm"])
def test_a_player_may_sit_and_think_through_a_gust(name):
    attempt = start_of(name).copy()
    before = [attempt.player.body.center, *(pebble.center for pebble in attempt.pebbles)]
    for _ in range(330):
        attempt.tick()
    after = [attempt.player.body.center, *(pebble.center for pebble in attempt.pebbles)]
    assert after == pytest.approx(before, abs=0.02) and attempt.seconds == 0


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--puzzle 0", "from 1 to 12, not 0"),
        ("--puzzle 13 --no-window", "from 1 to 12, not 13"),
        ("--puzzle 2 --seed 4", "cannot go with --seed"),
    ],
)
def test_a_bad_room_is_refused(arguments, complaint, capsys):
    assert main(["cave", *arguments.split()]) == 2
    assert complaint in capsys.readouterr().err


def test_a_solution_that_fails_gives_exit_status_1(monkeypatch, capsys):
    monkeypatch.setitem(
        rooms(), "leap", replace(rooms()["leap"], solution=(Step(size="large"), Step()), hint=1)
    )
    assert main(["cave", "--puzzle", "2", "--no-window"]) == 1
    outcome = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (outcome["solved"], outcome["pops"]) == (False, 1)
