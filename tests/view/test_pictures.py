"""What `picture` shows."""

import pickle
import subprocess
import sys

import numpy as np
import psutil
import pytest
from support.seeing import BALL, GREEN, SIZE, green, latex, pixels

from balloon_app import Box, Capsule, DistanceField, Foil, Plane, Skin, Sphere, World
from balloon_app.render import context
from balloon_app.view import Camera, picture, stretch
from balloon_app.view.camera import HALF_VIEW
from balloon_app.view.snapshot import Reader

LEVEL = {"azimuth": 0, "elevation": 0}


def test_a_ball_has_the_size_and_the_place_that_perspective_gives():
    world = World(floor=None)
    ball = Sphere((0.5, 0.2, 0), 0.15)
    world.add_obstacle(ball)
    balloon = world.add(BALL, position=(-0.5, 0.2, 0))
    per_metre = SIZE[1] / (2 * HALF_VIEW * 3)
    for thing, x in ((ball, 0.5), (balloon, -0.5)):
        image = picture(world, SIZE, {thing: GREEN}, camera=Camera((0, 0, 0), 3, **LEVEL))
        rows, columns = np.nonzero(green(image))
        assert (image.mode, image.size) == ("RGB", SIZE) and image._repr_png_()
        assert np.sqrt(len(rows) / np.pi) == pytest.approx(0.15 * per_metre, abs=1)
        assert columns.mean() + 0.5 == pytest.approx(SIZE[0] / 2 + x * per_metre, abs=1)
        assert rows.mean() + 0.5 == pytest.approx(SIZE[1] / 2 - 0.2 * per_metre, abs=1)


def test_any_size_at_any_place_looks_the_same():
    def seen(radius, place):
        world = World(floor=place[1])
        balloon = world.add(Skin.icosphere(2, radius), position=np.add(place, (0, 3 * radius, 0)))
        crate = world.add_body(Box(np.add(place, (2 * radius, radius / 2, 0)), [radius] * 3), mass=1)
        balloon.tie(balloon.skin.vertices[:, 1].argmin(), crate, 3 * radius)
        return picture(world, SIZE, {balloon: GREEN})

    usual = seen(0.15, (0, 0, 0))
    assert 0.03 < green(usual).mean() < 0.3
    for other in (seen(0.005, (9e5, -9e5, 9e5)), seen(100, (-9e5, 0, 5e5))):
        assert (green(other) != green(usual)).sum() <= 3
        assert np.abs(pixels(other) - pixels(usual)).mean() < 1.5  # Only the floor's grid differs.


def _fields():
    x, y, z = np.mgrid[-1:1.01:0.1, -1:1.01:0.1, -1:1.01:0.1]
    yield DistanceField(np.sqrt(x * x + y * y + z * z) - 0.5, (-1, -1, -1), 0.1)
    yield DistanceField(np.hypot(x, y)[..., 0] - 0.5, (-1, -1, 0), 0.1)


@pytest.mark.parametrize(
    "shape",
    [
        Sphere((0, 0, 0), 0.5),
        Box((0, 0, 0), (1, 0.5, 0.1), rotation=[(0.8, -0.6, 0), (0.6, 0.8, 0), (0, 0, 1)]),
        Capsule((0, 0, 0), 0.25, 1.1, rotation=[(0.8, -0.6, 0), (0.6, 0.8, 0), (0, 0, 1)]),
        Plane((0, 0, 0), (0.2, 0, 1)),
        *_fields(),
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_an_obstacle_is_drawn_where_rays_hit_it(shape):
    world, distance = World(floor=None), 6.0
    world.add_obstacle(shape)
    shown = green(picture(world, SIZE, {shape: GREEN}, camera=Camera((0, 0, 0), distance, **LEVEL)))
    endless = isinstance(shape, DistanceField) and shape.distances.ndim == 2
    wrong = hits = 0
    for row, column in np.ndindex(15, 15):
        row, column = 17 + 4 * row, 52 + 4 * column
        x, y = np.array([column + 0.5 - SIZE[0] / 2, SIZE[1] / 2 - row - 0.5]) * 2 * HALF_VIEW / SIZE[1]
        hit = world.raycast((0, 0, distance), (x, y, -1)) is not None
        hit = np.hypot(x, y) * (distance - 0.25) < 0.5 if endless else hit  # Its slice is 0.5 m thick.
        wrong, hits = wrong + (hit != shown[row, column]), hits + hit
    assert hits > 20 and wrong <= 4


def test_a_balloon_throws_a_shadow_and_shows_its_string():
    world, camera = World(), Camera((0, 0.5, 0), 3, azimuth=0)
    bare = pixels(picture(world, SIZE, camera=camera)).sum(axis=2)
    balloon = world.add(BALL, position=(0, 1, 0))
    loose = pixels(picture(world, SIZE, camera=camera)).sum(axis=2)
    assert ((bare - loose)[65:] > 60).sum() > 20
    balloon.tie(BALL.vertices[:, 1].argmin(), (0, 0, 0), 0.85)
    tied = pixels(picture(world, SIZE, camera=camera)).sum(axis=2)
    assert (loose - tied)[32:65, 78:82].max(axis=1).min() > 40


def test_a_band_is_drawn_once_between_its_ends():
    world = World()
    first, second = (world.add(BALL, position=(x, 1, 0)) for x in (0, 1))
    first.band(3, second, 7, length=0.5, stiffness=1, damping=0)
    (points,) = Reader(world, None, None).read().strings
    assert np.allclose(points[[0, -1]], [first.positions[3], second.positions[7]])


def test_a_wall_that_hides_the_balloon_is_seen_through():
    world = World()
    balloon = world.add(BALL, position=(0, 0.5, 0))
    world.add_obstacle(Box((0, 0.5, 0.5), (2, 2, 0.05)))
    assert green(picture(world, SIZE, {balloon: GREEN})).sum() > 50


def test_each_material_has_its_look_and_follows_a_change():
    world = World()
    soft, _, water = world.add(BALL), latex(world), latex(world, "water")
    reader = Reader(world, None, None)
    looks = [(one.look.name, one.liquid) for one in reader.read().balloons.appearances]
    assert looks == [("classic", False), ("latex", False), ("latex", True)]
    soft.material = Foil()
    world.remove(water)
    assert [one.look.name for one in reader.read().balloons.appearances] == ["foil", "latex"]


def test_a_skin_shows_its_own_colours_unless_one_is_given():
    world = World()
    balloon = world.add(Skin(BALL.vertices, BALL.faces, np.tile(GREEN, (len(BALL.vertices), 1))))
    assert green(picture(world, SIZE)).any()
    assert not green(picture(world, SIZE, {balloon: "rose gold"})).any()


def test_stretch_is_read_off_its_scale():
    world = World(floor=None)
    balloons = [latex(world, position=(x, 0, 0), moles=moles) for x, moles in ((-0.3, 0.02), (0.3, 0.2))]
    stretches = Reader(world, "stretch", None).read().stretches.reshape(2, -1).mean(axis=1)
    assert stretches == pytest.approx([one.stretches.mean() for one in balloons], rel=0.01)
    image = pixels(picture(world, SIZE, "stretch", camera=Camera((0, 0, 0), 2, **LEVEL)))
    scale = np.linspace(1, stretch.top_of_scale(stretches.max()), 200)
    stops = np.linspace(scale[0], scale[-1], len(stretch.COLOURS))
    colours = np.column_stack([np.interp(scale, stops, channel) for channel in 255 * stretch.COLOURS.T])
    for column, expected in zip((55, 105), stretches, strict=True):
        read = scale[np.linalg.norm(colours - image[45, column], axis=1).argmin()]
        assert read == pytest.approx(expected, abs=0.25)


def test_a_picture_keeps_no_memory():
    def resident_after_one():
        picture(World(), (8, 8))
        return psutil.Process().memory_info().rss

    # A context that is kept holds about 10 MB each time. The allocator takes 20 MB now and then.
    assert np.median(np.diff([resident_after_one() for _ in range(8)])) < 2e6


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it draws on the caller's thread")
def test_looking_changes_nothing_and_leaves_the_callers_context_current(ctx):
    world = World()
    world.add(BALL)
    twin, target = pickle.loads(pickle.dumps(world)), ctx.simple_framebuffer((1, 1))
    assert np.array_equal(pixels(picture(world, (33, 1))), pixels(picture(twin, (33, 1))))
    target.clear(1, 0, 0)
    assert target.read() == b"\xff\0\0"
    world.step(5), twin.step(5)
    assert np.array_equal(world.state.offsets, twin.state.offsets)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(({"size": size}, "size must be") for size in ((0, 9), (9,), (9.5, 9), "9x9", 9, (9, 10**5), None)),
        ({"colours": "gold"}, "colours must be"),
        ({"colours": {0: "gold"}}, "keys of colours"),
        ({"colours": {Sphere((0, 0, 0), 1): "gould"}}, "'gould'"),
        ({"colours": {Sphere((0, 0, 0), 1): (255, 0, 0)}}, "from 0 to 1"),
        ({"colours": {Sphere((0, 0, 0), 1): (np.nan, 0, 0)}}, "a colour must"),
        ({"camera": (0, 0, 1)}, "camera must be"),
        ({"world": BALL}, "world must be"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        picture(**{"world": World(), **arguments})


def test_without_gl_there_is_one_clear_error(monkeypatch):
    for name in ("_egl_context", "_hidden_window_context"):
        monkeypatch.setattr(context, name, lambda: 1 / 0)
    with pytest.raises(ValueError, match=r"OpenGL 3\.3 is not available: "):
        picture(World())


def test_importing_it_needs_no_window_system():
    code = "import sys, balloon_app.view; print(*sys.modules)"
    assert "glfw" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
