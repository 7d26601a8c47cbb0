"""Decorations and textures as they are stored, loaded and exported."""

import json

import msgspec
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.model_files import written
from support.posed import Shot, balloon, frame

from balloon_app.base import codec
from balloon_app.mesh.geometry import enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.art import photo_of
from balloon_app.scene.decor.decoration import Decoration, Lettering, PenLine, Pull, Stamp, Sticker
from balloon_app.scene.decor.home import front_of
from balloon_app.scene.decor.sculpting import sculpted_offsets
from balloon_app.scene.stored import Reader, StoredDecoration, Writer
from balloon_app.toy.files import write_skin
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

BALL = Skin.icosphere(2)
DOT = PenLine(np.float32([[(0, 0, 1), (0, 0, 1)]]), 0.4, (0.0, 0.0, 1.0))
ARTS = (Sticker("cake"), Lettering("Zoë", (1.0, 1.0, 0.0)), photo_of(Image.new("RGB", (9, 6), "green")))
EVERYTHING = Decoration(
    (DOT, *(Stamp(art, front_of(BALL, 0.5)) for art in ARTS)),
    front_of(BALL),
    (Pull((0, 1, 0), (0, 1, 0), (0, 0.4, 0), 0.5),),
)


def stored():
    writer = Writer()
    return json.loads(msgspec.json.encode(writer.decoration(EVERYTHING))), writer.attachments


def decoration_from(data, attachments):
    return Reader([], attachments, room_plan.BOUNDS).decoration(codec.convert(data, StoredDecoration))


def test_all_of_a_decoration_comes_back():
    data, attachments = stored()
    back = decoration_from(data, attachments)
    assert (back.marks[1:], back.face, back.pulls) == (
        EVERYTHING.marks[1:],
        EVERYTHING.face,
        EVERYTHING.pulls,
    )
    assert np.array_equal(back.marks[0].path, DOT.path) and back.marks[0].colour == DOT.colour


@pytest.mark.parametrize(
    ("mark", "key", "value", "cause"),
    [
        (0, "path", [], "path"),
        (0, "radius", -1, "radius"),
        (0, "colour", [2, 0, 0], "colour"),
        (1, "sticker", "unicorn", "not a sticker"),
        (1, "up", [0, 0, 0], "square"),
        (2, "text", "猫", "732B"),
        (3, "picture", 7, "attachment"),
    ],
)
def test_damage_is_named_when_it_is_read(mark, key, value, cause):
    data, attachments = stored()
    data["marks"][mark][key] = value
    with pytest.raises(ValueError, match=cause):
        decoration_from(data, attachments)


def test_a_photo_that_is_cut_short_is_refused():
    with pytest.raises(ValueError, match="photo"):
        decoration_from(stored()[0], [ARTS[2].data[:-20]])


@given(
    st.lists(st.tuples(st.integers(0, 161), st.floats(-2, 3), st.floats(0.2, 0.9)), min_size=1, max_size=30)
)
def test_no_sculpting_turns_a_ball_inside_out_or_sends_it_far(presses):
    ways = BALL.vertices / 0.15
    pulls = tuple(
        Pull(*map(tuple, (ways[n], ways[n], height * ways[n])), radius) for n, height, radius in presses
    )
    shape = BALL.vertices + sculpted_offsets(BALL, pulls)
    assert np.sum(shape * ways, axis=1).min() > 0.04 and np.linalg.norm(shape, axis=1).max() < 0.38
    assert enclosed_volume(shape, BALL.faces) > 0


def colours_in(path):
    mesh = trimesh.load_mesh(path, process=False)
    return mesh.vertices, (mesh.visual.to_color() if path.suffix == ".glb" else mesh.visual).vertex_colors[
        :, :3
    ]


@pytest.mark.parametrize("suffix", [".obj", ".glb"])
def test_an_export_has_the_ink_where_it_was(tmp_path, suffix):
    write_skin(
        path := tmp_path / f"a{suffix}", balloon(skin=BALL, colour=(1, 0, 0), decoration=Decoration((DOT,)))
    )
    points, colours = colours_in(path)
    gaps = np.linalg.norm((points - room_plan.HOME) / 0.15 - (0, 0, 1), axis=1)
    assert np.abs(colours[gaps < 0.2] - np.array([0, 0, 255])).max() < 6
    assert np.abs(colours[gaps > 0.55] - np.array([255, 0, 0])).max() < 6


def test_a_texture_finer_than_the_mesh_is_loaded_cached_saved_and_drawn(tmp_path, renderer):
    stripes = np.uint8([(255, 0, 0), (0, 0, 255)] * 10)[None].repeat(50, 1).repeat(2, 0)
    Image.fromarray(stripes).save(tmp_path / "a.png")
    written(tmp_path, "a.mtl", "newmtl a\nmap_Kd a.png\n")
    ball = Skin.icosphere(3, 1)
    lines = [f"v {x} {y} {z}\nvt {x / 2 + 0.5} 0.5" for x, y, z in ball.vertices]
    lines += ["f " + " ".join(f"{n}/{n}" for n in face) for face in ball.faces + 1]
    path = written(tmp_path, "a.obj", "mtllib a.mtl\nusemtl a\n" + "\n".join(lines))
    first, cached = Skin.load(path, 100), Skin.load(path, 100)
    skin = from_data(to_data(Toy(subdivisions=3, skin=cached))).room.selected.physics.skin
    assert np.array_equal(skin.texture.pixels, first.texture.pixels)

    shot = Shot(renderer, frame(balloon(skin=skin, painted=True), focus_radius=0.16))
    xs = 0.015 * (np.arange(-6, 6) + 0.5)
    seen = [shot.at(np.add(room_plan.HOME, (x, -0.02, np.sqrt(0.148**2 - x * x)))) for x in xs]
    assert [colour.argmax() for colour in seen] == [0, 2] * 6
    assert min(np.ptp(colour) for colour in seen) > 130
