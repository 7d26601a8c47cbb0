from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support.posed import RADIUS, Shot, balloon, frame, on_skin

from balloon_app.scene.colours import COLOURS
from balloon_app.scene.frame import NO_STRINGS, ParticleArrays, ScrapView, StringArrays
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Overlay
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import PointerView
from balloon_app.toy.tools.poke import FINGER_RADIUS

FRONT = on_skin((0, 0, 1))
CLOSE = {"focus_radius": 0.17}


def test_springs_are_coloured_by_strain(renderer):
    view = balloon()
    squeezed, stretched = (
        Shot(
            renderer,
            frame(replace(view, rest_lengths=view.rest_lengths * scale), **CLOSE),
            overlay=Overlay(springs=True),
        ).at(FRONT, reach=20)
        for scale in (1.1, 0.7)
    )
    assert squeezed.argmax() == 2 and stretched.argmax() == 0


def test_pressure_arrows_point_outward_and_grow_with_pressure(renderer):
    plain = Shot(renderer, frame(balloon()))

    def reach(pressure):
        shot = Shot(renderer, frame(balloon(pressure=pressure)), overlay=Overlay(pressure=True))
        return np.linalg.norm(np.argwhere(shot.changes(plain)) - plain.place(room_plan.HOME), axis=1).max(
            initial=0
        )

    outline = plain.place(on_skin((1, 0, 0)))[1] - plain.place(room_plan.HOME)[1]
    assert reach(0.0) == 0
    assert outline < reach(2.0) < reach(30.0) - 8


class OnScreen:
    """Gives a Shot what the window would show."""

    def __init__(self, ctx, renderer):
        self.ctx, self.renderer = ctx, renderer

    def capture(self, frame, camera, size):
        target = self.ctx.simple_framebuffer(size)
        self.renderer.draw(frame, camera, target, size)
        return Image.frombytes("RGB", size, target.read(), "raw", "RGB", 0, -1)


@pytest.mark.parametrize("sign", [{"selected": True}, {"warning": 0.8}])
def test_signs_show_beside_the_balloon(ctx, renderer, sign):
    window = OnScreen(ctx, renderer)
    changes = Shot(window, frame(balloon(**sign))).changes(Shot(window, frame(balloon())))
    rows, columns = np.nonzero(changes)
    assert 50 < np.hypot(rows - 120, columns - 160).max() < 75


def test_a_picture_leaves_out_the_selection_mark(renderer):
    assert not Shot(renderer, frame(balloon(selected=True))).changes(Shot(renderer, frame(balloon()))).any()


@pytest.mark.parametrize("tool", ["pin", "fan"])
def test_a_pressed_tool_shows_without_hiding_the_balloon(renderer, tool):
    pointer = PointerView(tool, tuple(FRONT), (0.8, 0, 0.6), 0.05)
    bare, pressed = (Shot(renderer, frame(balloon(), pointer=shown, **CLOSE)) for shown in (None, pointer))
    assert 10 < pressed.changes(bare).sum() < 0.03 * 320 * 240


@pytest.mark.parametrize("tool", ["poke", "pinch"])
@pytest.mark.parametrize("way", [(0.3, 0, 1), (-1, 1, 1), (0, -1, 1)])
def test_a_hand_reaches_in_from_outside_and_leaves_most_of_the_balloon_in_view(renderer, tool, way):
    push, radius = -np.array(way) / np.linalg.norm(way), FINGER_RADIUS * RADIUS
    pointer = PointerView(tool, tuple(on_skin(way) - push * radius * (tool == "poke")), tuple(push), radius)
    bare, pressed = (Shot(renderer, frame(balloon(), pointer=shown)) for shown in (None, pointer))
    hand, red = pressed.changes(bare), bare.pixels[..., 0] > 2.5 * bare.pixels[..., 1]
    assert 0 < (hand & red).sum() < 0.3 * red.sum() and (hand & ~red).sum() > 200


def test_a_string_follows_its_points_and_goes_behind_the_balloon(renderer):
    points = np.linspace((-0.2, 0.36, -0.2), (0.3, 0.36, -0.2), 6, dtype=np.float32)
    bare, strung = (
        Shot(renderer, frame(balloon(), strings=strings))
        for strings in (NO_STRINGS, StringArrays.of([points], tied=True))
    )
    changes = strung.changes(bare)
    assert changes[strung.place(points[-1])] and not changes[:, 130:190].any()
    assert np.ptp(np.nonzero(changes)[0]) < 8


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_scraps_show_from_both_sides(renderer, order):
    corners = np.array([(-0.1, 0.3, 0), (0.1, 0.3, 0), (0, 0.5, 0)], np.float32)
    scrap = ScrapView(corners, np.array([order], np.int32), LOOKS["latex"], COLOURS["red"])
    red, green, _ = Shot(renderer, frame(scraps=(scrap,))).at(corners.mean(axis=0))
    assert red > 130 and red > 2 * green


@pytest.mark.parametrize("kind", ["confetti", "sparks"])
def test_particles_show_where_they_are_unless_hidden(renderer, kind):
    bare = Shot(renderer, frame(balloon()))
    beside, behind = (0.25, 0.45, 0.0), (0.0, 0.34, -2 * RADIUS)
    rows = np.array([(*place, 1.0, 0.2, 0.9, 0.015, 1.0) for place in (beside, behind)], np.float32)
    shot = Shot(renderer, frame(balloon(), particles=ParticleArrays(**{kind: rows})))
    assert np.argwhere(shot.changes(bare)).mean(axis=0) == pytest.approx(shot.place(beside), abs=2)
