from pathlib import Path

import pytest

from balloon_app.base.errors import UserError
from balloon_app.cave_game.puzzles.rules.attempt import Attempt
from balloon_app.cave_game.puzzles.rules.carving import carve
from balloon_app.cave_game.puzzles.rules.pilot import solve
from balloon_app.cave_game.puzzles.rules.room import Cue, Size, read_room
from balloon_app.cave_game.rules.frame import FixtureKind, Phase
from balloon_app.cave_game.rules.rock import Rock

FIXTURE = Path(__file__).parents[2] / "fixtures" / "room-v1.toml"
TEXT = FIXTURE.read_text()


def test_version_1_is_read_however_an_editor_saved_it(tmp_path):
    room = read_room(FIXTURE)
    assert (room.size, room.cogs[0].clicks, room.solution[0].until) == (Size.LIMP, -2, Cue.STILL)
    (tmp_path / "room.toml").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_room(tmp_path / "room.toml") == room
    assert [path.name for path in tmp_path.iterdir()] == ["room.toml"]


def test_the_rock_is_where_the_file_says_and_everything_is_in_the_frame():
    room = read_room(FIXTURE)
    rock = Rock(level := carve(room))
    gaps = [
        rock.clearance(room.place(point)) for point in ((60, 10), (60, 30), (60, 2), (100, 72), (250, 60))
    ]
    assert gaps == pytest.approx([0, 0.2, -0.08, 0.08, 0], abs=0.003)
    assert rock.clearance(room.place((100, 85))) < 0
    assert {fixture.kind for fixture in Attempt(room, level).frame().fixtures} == set(FixtureKind)


def test_the_manual_s_room_is_solved(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "puzzles.md").read_text("utf-8")
    (tmp_path / "room.toml").write_text(manual.partition("```toml")[2].partition("```")[0])
    room = read_room(tmp_path / "room.toml")
    solve(attempt := Attempt(room, carve(room)))
    assert attempt.phase == Phase.ESCAPED


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 2", "newer Balloon"),
        (
            "spikes = [1]",
            "spikes = [7]",
            r"solution\[1\].spikes\[0\] must be a whole number from 1 to 6, not 7",
        ),
        ("grams = 2", "gram = 2", "'gram' is not one of at, radius, grams"),
        ("door = 2", "door = 1", "door 2 must both exist and have"),
        ("door = 2", "door = 3", "door 2 must both exist and have"),
        ("clicks = -2", "clicks = 0", r"in cogs\[0\], clicks must not be 0"),
        ("end = [20, 110]", "end = [70, 110]", "start and end must differ"),
        ("[250, 110]", "[290, 110]", "air must end within 20 cm of the view"),
        ("hint = 1", "hint = 2", "hint must be fewer than the solution's 2 steps"),
        ('"amber"', '"umber"', "look must be one of"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, complaint):
    (tmp_path / "room.toml").write_text(TEXT.replace(old, new))
    with pytest.raises(UserError, match=complaint):
        read_room(tmp_path / "room.toml")
