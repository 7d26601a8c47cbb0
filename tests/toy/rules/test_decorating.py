import numpy as np
import pytest
from PIL import Image
from support.toy_play import do, names, only, press, ray_to, run

from balloon_app.mesh.shapes import plain_shape
from balloon_app.scene.decor.decoration import BARE, Lettering, Photo, Sticker
from balloon_app.scene.face import CONTENT
from balloon_app.toy.command_builder import CommandBuilder
from balloon_app.toy.features.decorating.rules import Kit, PrintedPhoto, PrintedWords, ToggleFace, Wipe
from balloon_app.toy.features.decorating.stamps import PhotoStamper, Restamp, StickerStamper
from balloon_app.toy.rules.command import Command, SetColour, SetOption, SetSkin, SimpleAction
from balloon_app.toy.rules.room_plan import HOME
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data


def front(x=0.0, y=0.0):
    return np.add(HOME, (x, y, np.sqrt(max(0.15**2 - x * x - y * y, 0))))


def drag(toy, tool, *points, ticks=12):
    for point in [*np.linspace(points[0], points[-1], ticks), *[points[-1]] * 4]:
        press(toy, tool, point)
    run(toy, 1)


@pytest.fixture
def toy():
    return Toy(subdivisions=3)


@pytest.fixture
def faced(toy):
    do(toy, ToggleFace())
    return toy


def test_the_marker_leaves_one_close_line_under_the_pointer_and_undo_takes_it_off(toy):
    drag(toy, "marker", front(-0.1), front(0.1), ticks=4)
    (line,) = only(toy).decoration.marks
    places = line.path[:, 0]
    assert places[[0, -1], 0] == pytest.approx([-0.667, 0.667], abs=0.03)
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 0.09
    assert np.linalg.norm(places, axis=1) == pytest.approx(1, abs=0.01)
    do(toy, SimpleAction.UNDO)
    assert only(toy).decoration == BARE


def test_a_line_breaks_where_the_pointer_leaves_the_skin():
    toy = Toy(skin=plain_shape("ring"))
    drag(toy, "marker", np.add(HOME, (-0.12, 0, 0)), np.add(HOME, (0.12, 0, 0)))
    left, right = only(toy).decoration.marks
    assert left.path[:, 0, 0].max() < -0.2 and right.path[:, 0, 0].min() > 0.2


def test_a_marker_follows_a_whole_drag_that_came_within_one_frame():
    commands = CommandBuilder()
    commands.press("marker", (100, 0))
    circle = [(100 * np.cos(angle), 100 * np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 60)]
    for point in circle:
        commands.move(point)
    commands.release()
    visited = [command.pointer for _ in range(60) if (command := commands.command(lambda at: at)).tool]
    assert visited[-1] == circle[-1] and min(x for x, _ in visited) < -95 and len(visited) < 40


def test_a_stamp_is_upright_to_the_viewer_on_a_balloon_that_is_turned(toy):
    balloon = toy.room.selected
    quarter = np.array([(0, -1, 0), (1, 0, 0), (0, 0, 1)])
    points = (balloon.positions - balloon.center) @ quarter.T + balloon.center
    balloon.place(points, 0 * points)
    press(toy, "sticker", front())
    footprint = balloon.decoration.marks[0].footprint
    assert quarter @ footprint.up / np.linalg.norm(footprint.up) == pytest.approx((0, 1, 0), abs=0.06)


def test_each_stamp_slides_until_it_is_let_go_and_all_are_saved(toy):
    for tool in ("lettering", "photo"):  # Nothing is chosen yet.
        drag(toy, tool, front(), ticks=1)
    assert only(toy).decoration == BARE
    do(toy, SetOption(PrintedWords("Hi")), SetOption(PrintedPhoto(Image.new("RGBA", (30, 20), "blue"))))
    for tool in ("sticker", "lettering", "photo", "face"):
        drag(toy, tool, front(), front(0.06), ticks=3)
    decoration = only(toy).decoration
    assert [type(mark.art) for mark in decoration.marks] == [Sticker, Lettering, Photo]
    for footprint in (decoration.face, *(mark.footprint for mark in decoration.marks)):
        assert footprint.center[0] == pytest.approx(0.4, abs=0.03)
    assert only(from_data(to_data(toy))).decoration == decoration

    do(toy, SetOption(Kit(photo_size=0.0)), Restamp(PhotoStamper), Restamp(StickerStamper))
    *under, small = only(toy).decoration.marks
    assert tuple(under) == decoration.marks[:2] and np.linalg.norm(small.footprint.up) < 0.13
    do(toy, Wipe("marks"))
    assert only(toy).decoration.marks == () and only(toy).decoration.face


def test_a_shape_takes_the_colour_and_keeps_the_face(faced):
    do(faced, SetColour((0.1, 0.7, 0.3)), SetSkin(plain_shape("dog")))
    dog = only(faced)
    assert (dog.colour, dog.painted) == ((0.1, 0.7, 0.3), False) and dog.decoration.face.center[0] < -0.4


@pytest.mark.parametrize(("x", "y"), [(0.4, 0), (-0.4, 0), (0, 0.3), (0, -0.3)])
def test_a_face_follows_the_pointer(faced, x, y):
    run(faced, 20, Command(ray_to(np.add(HOME, (x, y, 0)))))
    gaze = np.array(only(faced).expression[:2])
    assert gaze @ (x, y) / np.hypot(x, y) > 0.5


def test_a_poke_makes_it_flinch_then_giggle_aloud_and_then_calm_down(faced):
    press(faced, "poke", front(), 8)
    assert only(faced).expression.screwed > 0.9
    heard = run(faced, 30)
    assert only(faced).expression.beaming > 0.9
    heard += run(faced, 100)
    assert names(heard).count("giggle") == 1
    assert only(faced).expression[4:] == pytest.approx(CONTENT[4:], abs=0.02)


def test_it_fears_the_pin_more_as_that_comes_closer(faced):
    wide = []
    for tool, x in (("poke", 0.2), ("pin", 0.6), ("pin", 0.17)):
        run(faced, 20, Command(ray_to(np.add(HOME, (x, 0, 0))), in_hand=tool))
        wide.append(only(faced).expression.wide)
    assert wide[0] == 0 and 0.4 < wide[1] < 0.7 and wide[2] > 0.95


def test_it_strains_as_it_swells_and_winces_before_it_bursts(faced):
    puffs = []
    while only(faced).warning < 0.4:
        run(faced, 20, Command(inflate=1))
        puffs.append(only(faced).expression.puff)
    assert 0.4 < puffs[0] < 0.7 and max(puffs) > 0.95 and only(faced).expression.screwed > 0.8


def test_the_balloon_that_follows_a_pop_has_a_face_too(faced):
    press(faced, "pin", front())
    do(faced, SimpleAction.ADD_BALLOON)
    assert only(faced).decoration.face


def test_a_balloon_with_no_face_does_not_giggle(toy):
    assert "giggle" not in names(press(toy, "poke", front(), 8) + run(toy, 40))


@pytest.mark.parametrize("pushing", [False, True])
def test_sculpting_stays_is_saved_and_is_undone(toy, pushing):
    def extreme(toy):
        view = only(toy)
        radii = np.linalg.norm(view.positions - view.center, axis=1)
        return (radii.min() if pushing else radii.max()) / np.median(radii)

    run(toy, 90)
    plain = extreme(toy)
    do(toy, SetOption(Kit(pushing=pushing)))
    drag(toy, "sculpt", front(0.1, 0.05), front(0.1, 0.05) if pushing else front(0.26, 0.12), ticks=40)
    run(toy, 90)
    assert extreme(toy) < 0.8 if pushing else extreme(toy) > 1.5
    assert extreme(from_data(to_data(toy))) == pytest.approx(extreme(toy), abs=0.03)
    do(toy, SimpleAction.UNDO)
    run(toy, 120)
    assert extreme(toy) == pytest.approx(plain, abs=0.02)
