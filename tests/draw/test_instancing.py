"""What the painter asks of GL, and how finely it draws."""

import sys
from dataclasses import replace

import moderngl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from support.posed import RADIUS, SIZE, Shot, balloon, frame

from balloon_app.base.vectors import axes_round
from balloon_app.draw import calls, hiding, ink, painter, shadows
from balloon_app.draw.painter import BalloonPainter
from balloon_app.draw.records import COLUMNS, LINE, LINE_VERTICES
from balloon_app.draw.templates import skin_template
from balloon_app.draw.topology import topology_of
from balloon_app.mesh.skin import Skin
from balloon_app.render.camera import Camera
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View
from balloon_app.scene.decor.decoration import Decoration, PenLine
from balloon_app.scene.decor.home import front_of
from balloon_app.scene.frame import StringArrays, TubeEnd
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.rules.room_plan import HOME

UP = np.array([0.0, 1.0, 0.0])


def wall(count, skins, look=LOOKS["classic"]):
    """Balloons side by side, all in view of `view_of(2.5)`."""
    places = np.add(HOME, np.random.default_rng(0).uniform(-1.2, 1.2, (count, 3)))
    return [balloon(look, center=place, skin=skins[index % len(skins)]) for index, place in enumerate(places)]


def view_of(focus_radius, size=(640, 480)):
    camera = Camera()
    camera.follow(frame(focus_radius=focus_radius))
    return View.through(camera, size, 0.0, UP)


class Watched:
    """A painter, and what each of its frames asks of GL."""

    def __init__(self, ctx, monkeypatch):
        self.painter, self.draws, self.writes = BalloonPainter(ctx), [], []
        self.target = ctx.simple_framebuffer((8, 8))
        write = moderngl.Texture.write

        def render(array, mode, instances):
            self.draws.append((array.vertices // 3, instances))

        def noting(texture, data, viewport):
            self.writes.append(data)
            write(texture, data, viewport)

        monkeypatch.setattr(moderngl.VertexArray, "render", render)
        monkeypatch.setattr(moderngl.Texture, "write", noting)

    def draw(self, balloons, view=None, quality=Quality.LOW, live=True):
        """Returns the triangles and instances of each call."""
        self.draws, self.writes, view = [], [], view or view_of(2.5)
        self.rows = self.painter.upload(balloons, (), "cave/light.glsl", view, BUDGETS[quality], live)
        self.painter.draw(view.uniforms)
        return self.draws

    @property
    def vertices_sent(self):
        lines = [data for data in self.writes if data.dtype == np.float32 and data.shape[1] == LINE]
        return sum(data.size for data in lines) // COLUMNS


@pytest.fixture
def gl(ctx, monkeypatch):
    watched = Watched(ctx, monkeypatch)
    yield watched
    watched.painter.release()
    ctx.enable_only(moderngl.NOTHING)


@pytest.mark.parametrize("look", LOOKS.values(), ids=str)
def test_balloons_of_one_shape_and_look_are_one_call_whatever_their_size(gl, look):
    skins = [Skin.icosphere(3, radius) for radius in (0.06, 0.14, 0.2)]
    draws = gl.draw(frame(*wall(40, skins, look)).balloons)
    assert [instances for faces, instances in draws if faces >= len(skins[0].faces)] == [40]
    assert len(draws) == (3 if look.knot_size else 2)  # Their knots and their outlines are one call each.


def test_a_thousand_balloons_take_a_few_calls_and_those_out_of_sight_none(gl):
    crowd = frame(*wall(1000, [Skin.icosphere(1)], LOOKS["latex"])).balloons
    draws = gl.draw(crowd)
    assert len(draws) <= 5 and sum(instances for faces, instances in draws if faces >= 80) == 1000
    assert gl.draw(replace(crowd, centers=crowd.centers + np.array([30.0, 0, 0]))) == []


def test_see_through_balloons_of_mixed_skins_go_from_far_to_near(gl):
    balloons = frame(*wall(20, [Skin.icosphere(2), Skin.icosphere(3)], LOOKS["latex"])).balloons
    gl.draw(balloons)
    plan = gl.painter._calls
    spans = [call[calls.FIRST :] for call in plan.calls if call[calls.KIND] == calls.SKIN]
    order = np.concatenate([plan.instances[first : first + count, 0] // 4 for first, count in spans])
    assert order.tolist() == np.argsort(-np.linalg.norm(balloons.centers - view_of(2.5).eye, axis=1)).tolist()


def test_a_sleeper_uploads_nothing(gl):
    skin = Skin.icosphere(4)
    asleep = frame(*wall(12, [skin])).balloons
    gl.draw(asleep)
    assert gl.vertices_sent > 12 * len(skin.vertices)
    gl.draw(replace(asleep, blend=0.3))
    assert gl.writes == []

    gl.draw(asleep, view_of(2.0))
    assert gl.writes and gl.vertices_sent == 0  # A new point of view finds new outlines.

    gl.draw(asleep.scaled([1.0] * 5 + [1.1] + [1.0] * 6))
    assert len(skin.vertices) <= gl.vertices_sent < len(skin.vertices) + 2 * LINE_VERTICES


def test_only_the_lines_of_the_table_that_change_are_uploaded(gl):
    crowd = frame(*wall(300, [Skin.icosphere(1)])).balloons
    gl.draw(crowd)
    gl.draw(replace(crowd, warnings=(np.arange(300) == 7) * 0.5))
    assert [len(data) for data in gl.writes] == [1]


def test_a_large_balloon_in_a_crowd_takes_the_faces_that_small_ones_do_not_need(gl):
    small = [replace(one, radius=0.02) for one in wall(199, [Skin.icosphere(2, 0.02)])]
    large = replace(balloon(skin=Skin.icosphere(2, 1.0)), radius=1.0)
    draws = gl.draw(frame(large, *small).balloons, view_of(2.5, (3840, 2160)), Quality.HIGH)
    assert 320 * gl.rows.records["cuts"][0] ** 2 > 4 * calls.ANY_SKIN_FACES
    assert sum(faces * instances for faces, instances in draws) < 200 * calls.ANY_SKIN_FACES


def test_a_balloon_is_blended_between_ticks_until_it_sleeps(gl):
    still = frame(balloon(skin=Skin.icosphere(2))).balloons
    growing = replace(still, earlier_vertices=still.vertices * np.float32(0.5))

    def size(balloons, blend):
        gl.draw(replace(balloons, blend=blend))
        return gl.rows.records["extent"][0] / RADIUS

    # The last has the same revision as the others, as a solver's does in its first tick asleep.
    sizes = [size(growing, 0.0), size(growing, 1.0), size(growing, 0.5), size(still, 0.5)]
    assert sizes == pytest.approx([0.5, 1.0, 0.75, 1.0], rel=1e-5)


def test_python_calls_do_not_grow_with_the_number_of_balloons(ctx, renderer):
    target, camera = ctx.simple_framebuffer((64, 48)), Camera()

    def python_calls(count):
        balloons = wall(count, [Skin.icosphere(1)], LOOKS["latex"])
        strings = StringArrays.of([one.positions[:4] for one in balloons], tied=True)
        shown, made = frame(*balloons, strings=strings, focus_radius=2.5), []
        camera.follow(shown)
        for moved in (1.0, 1.1, 1.2):
            later = replace(shown, balloons=shown.balloons.scaled([moved] * count))
            made.clear()
            sys.setprofile(lambda _frame, event, _argument: made.append(event))
            renderer.draw(later, camera, target, (64, 48))
            sys.setprofile(None)
        return made.count("call") + made.count("c_call")

    assert python_calls(60) < 1.1 * python_calls(2) and python_calls(600) < 1.1 * python_calls(100)


@pytest.mark.parametrize("quality", Quality)
@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_a_close_skin_is_cut_as_finely_as_its_budget_allows(gl, quality, level):
    skin, budget = Skin.icosphere(level), BUDGETS[quality]
    gl.draw(frame(balloon(skin=skin)).balloons, view_of(0.16, (100_000, 100_000)), quality)
    (cuts,) = gl.rows.records["cuts"]
    affordable = [one for one in calls.LEVELS if len(skin.faces) * one**2 <= budget.smoothed_faces]
    assert cuts == max(affordable) and (len(skin.faces) * cuts**2, 1) in gl.draws


def test_detail_follows_size_on_screen(gl):
    ball = frame(balloon(skin=Skin.icosphere(1))).balloons
    cuts = []
    for focus_radius in (0.16, 0.6, 8.0):
        gl.draw(ball, view_of(focus_radius))
        cuts.append(gl.rows.records["cuts"][0])
    assert cuts[0] > cuts[1] > cuts[2] == 1


def test_a_crowd_shares_the_faces_of_a_frame_in_play_but_not_of_a_capture(gl):
    skin, view = Skin.icosphere(2), view_of(0.36, (3840, 2160))
    crowd = [balloon(LOOKS["orb"], skin=skin) for _ in range(24)]

    def faces(balloons, live):
        return gl.draw(frame(*balloons).balloons, view, Quality.HIGH, live)[0][0]

    alone = faces(crowd[:1], live=True)
    assert faces(crowd, live=False) == alone
    assert faces(crowd, live=True) * len(crowd) <= BUDGETS[Quality.HIGH].frame_faces < alone * len(crowd)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(level=st.integers(0, 2), cuts=st.sampled_from(calls.LEVELS[:6]), side=st.integers(0, 6))
def test_a_template_is_a_closed_mesh_with_the_skin_s_area(level, cuts, side):
    skin = Skin.icosphere(level)
    vertices, triangles = skin_template(topology_of(skin), cuts, side)
    points = np.einsum("vc,vck->vk", vertices[:, 3:6], skin.vertices[vertices[:, :3].astype(int)])
    fine = Skin(points, triangles)  # It refuses a mesh with a hole, a stray vertex or a face turned over.
    assert np.array_equal(fine.faces, triangles) and len(triangles) == cuts**2 * len(skin.faces)
    assert topology_of(fine).rest_areas.sum() == pytest.approx(topology_of(skin).rest_areas.sum(), rel=1e-4)


def outline_radii(shot):
    """Pixels from the middle of a blue ball to its edge, at every degree of its upper three quarters."""
    blueness, (row, column) = shot.pixels[..., 2] - shot.pixels[..., 1], np.array(shot.size[::-1]) / 2 - 0.5
    angles, steps = np.radians(np.arange(-45, 225))[:, None], np.arange(0, row, 0.1)
    rays = ndimage.map_coordinates(
        blueness, (row - steps * np.sin(angles), column + steps * np.cos(angles)), order=1
    )
    return np.where(rays > 60, steps, 0).max(axis=1)


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("crowd", [0, 80], ids=["alone", "in a crowd"])
def test_a_coarse_ball_s_outline_is_round(renderer, level, crowd):
    skin = Skin.icosphere(level)
    behind_the_eye = [balloon(skin=skin, center=(0, 1, 9))] * crowd
    shown = frame(balloon(colour=(0, 0, 1), skin=skin), *behind_the_eye, focus_radius=0.17)
    shot = Shot(renderer, shown, size=(400, 400))
    sine = RADIUS / np.linalg.norm(shot.camera.eye - HOME)
    true_radius = 200 * np.tan(np.arcsin(sine)) / shot.camera.half_view(1.0)[1]
    # Flat faces would fall short by up to 12, 3 and 0.8 px. A crowd's faces may by 0.8 px, and its edge
    # is not soft, so it has steps of a pixel.
    assert np.abs(outline_radii(shot) - true_radius).max() < (1.8 if crowd else 0.9)


def test_a_graphics_card_s_shared_programs_draw_the_same_and_are_all_linked_ahead(ctx, renderer, monkeypatch):
    skin = Skin.icosphere(2)
    dot = (PenLine(np.array([[(0, 0, 1), (0, 0, 1)]], np.float32), 0.3, (0.0, 0.0, 1.0)),)
    extras = [
        {},
        {"decoration": Decoration(dot)},
        {"decoration": Decoration(face=front_of(skin))},
        {"liquid": True},
        {"ends": (TubeEnd(0), TubeEnd(3, knotted=True))},
    ]
    places = [np.add(HOME, (0.32 * x, 0, 0)) for x in range(-2, 3)]
    shown = frame(
        *(balloon(skin=skin, center=at, **more) for at, more in zip(places, extras, strict=True)),
        focus_radius=0.65,
    )
    monkeypatch.setattr(painter, "is_software", lambda _: False)
    on_a_card = Renderer(ctx, Quality.LOW)
    on_a_card.link_ahead()
    on_a_card.prepare(SIZE)
    expected = Shot(renderer, shown)
    monkeypatch.setattr(ctx, "program", None)
    assert not Shot(on_a_card, shown).changes(expected, least=2).any()
    on_a_card.release()


def test_a_crowd_looks_the_same_with_fewer_faces_on_the_balloons_that_it_buries(renderer, monkeypatch):
    grid = np.stack(np.meshgrid(range(-3, 4), range(5), range(-3, 3)), axis=-1).reshape(-1, 3)
    places = 0.2 * grid + (0, 0.15, 0) + np.random.default_rng(1).uniform(-0.03, 0.03, grid.shape)
    skin = Skin.icosphere(1, 0.095)
    heap = [balloon(colour=tuple(place % 1), center=place, skin=skin) for place in places]
    shown = frame(*(replace(one, radius=0.095) for one in heap), focus=(0, 0.5, 0), focus_radius=0.9)
    thrifty, rows = Shot(renderer, shown, (0.4, 0.2), size=(640, 480)), renderer.painter._rows.records
    assert rows["buried"].mean() > 0.3 and rows["cuts"][rows["buried"]].max() < rows["cuts"].max()
    monkeypatch.setattr(hiding, "mark_buried", lambda rows, *_: rows["buried"].fill(False))
    assert Shot(renderer, shown, (0.4, 0.2), size=(640, 480)).changes(thrifty).mean() < 0.003


def test_a_large_mark_is_inked_over_a_few_frames_in_play_and_at_once_in_a_picture(ctx, renderer):
    blot = PenLine(np.array([[(0, 0, 1), (0, 0, 1)]], np.float32), 0.8, (0.0, 0.0, 1.0))
    shown, camera = frame(balloon(decoration=Decoration((blot,)))), Camera()
    target, blue = ctx.simple_framebuffer(SIZE), []
    for _ in range(ink.MOST_FRAMES):
        renderer.draw(shown, camera, target, SIZE)
        pixels = np.frombuffer(target.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3)[::-1]
        blue.append(np.sum(pixels[..., 2] > pixels[..., 1].astype(int) + 80))
    fresh = Renderer(ctx, Quality.LOW)
    assert blue[0] < blue[-1] / 2 and np.array_equal(pixels, fresh.capture(shown, camera, SIZE))
    fresh.release()


def test_shadows_that_take_turns_in_play_catch_up(gl):
    balloons, axes = frame(*wall(20, [Skin.icosphere(2)])).balloons, axes_round((0.6, 0.64, 0.48))
    hurried, exact = (shadows.ShadowTiles(axes, (-np.inf, -2, -np.inf)) for _ in range(2))
    gl.draw(balloons)
    hurried.update(gl.rows, live=True)
    gl.draw(balloons.scaled([1.5] * 20))
    wanted = exact.update(gl.rows)
    matching = [
        (hurried.update(gl.rows, live=True) == wanted).all(axis=1).sum() for _ in range(shadows.TURNS)
    ]
    assert 0 < matching[0] < matching[-1] == 20 and np.array_equal(hurried.texels, exact.texels)
