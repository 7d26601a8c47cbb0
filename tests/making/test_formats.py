import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from support.model_files import BLUE, RED, gltf, paint_in, picture, read, saved, triangles_in, written

from balloon_app.base.errors import UserError
from balloon_app.making.formats.polygons import triangulate
from balloon_app.making.formats.text import scan

BALL = trimesh.creation.icosphere(1).apply_translation((3, -2, 0.5))
TEXT = {"a.obj": {}, "a.off": {}, "a.stl": {"file_type": "stl_ascii"}, "a.ply": {"encoding": "ascii"}}
EVERY = TEXT | {"b.stl": {}, "b.ply": {}, "b.glb": {}}
SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], np.float32)
SQUARE_OBJ = "".join(f"v {x} {y} {z}\nvt {x} {y}\n" for x, y, z in SQUARE)
POSITION = {"attributes": {"POSITION": 0}}
HABITS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace(" ", " \t").replace("\n", " \n\n  ").encode(),
    "capitals": lambda text: text.upper().encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "decimal commas": lambda text: text.replace(".", ",").encode(),
}


def area(triangles):
    return trimesh.triangles.area(triangles).sum()


@pytest.mark.parametrize("name", EVERY)
def test_reads_what_trimesh_writes(tmp_path, name):
    assert triangles_in(saved(tmp_path, BALL, name=name, **EVERY[name])) == pytest.approx(
        BALL.triangles, abs=1e-6
    )


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", TEXT)
def test_text_as_people_save_it(tmp_path, name, habit):
    text = saved(tmp_path, BALL, name=name, **TEXT[name]).read_text()
    assert triangles_in(written(tmp_path, name, HABITS[habit](text))) == pytest.approx(
        BALL.triangles, abs=1e-6
    )


@given(st.lists(st.floats(-1e200, 1e200), min_size=1), st.sampled_from(["{!r}", "{:+.17E}", "{:.17g}"]))
def test_numbers_match_python(numbers, style):
    text = " ".join(style.format(number) for number in numbers)
    assert scan(text.encode()).numbers == pytest.approx(numbers, rel=1e-14, abs=1e-280)


@pytest.mark.parametrize("word", ["nan", "-inf", "1e", "1.2.3", "-1.#IND", "1.#QNAN0", "1e999", "-", "0x1"])
def test_a_coordinate_that_is_no_number_is_named_by_line(tmp_path, word):
    with pytest.raises(UserError, match=r"line 3 .*finite"):
        read(written(tmp_path, "a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 {word}\nf 1 2 3\n"))


@given(st.lists(st.floats(0.1, 1), min_size=4, max_size=30), st.booleans(), st.integers(0, 2))
def test_a_concave_polygon_keeps_its_area(radii, backwards, axis):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)[:: -1 if backwards else 1]
    x, y = radii * np.cos(angles), radii * np.sin(angles)
    vertices = np.roll(np.stack([x, y, 0 * x], axis=1), axis, axis=1)
    triangles, _ = triangulate(vertices, np.arange(len(x)), np.array([len(x)]))
    assert area(vertices[triangles]) == pytest.approx(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def test_a_polygon_with_a_keyhole_keeps_its_hole():
    vertices = np.vstack([3 * SQUARE, SQUARE + np.array((1, 1, 0))])
    corners = np.array([0, 1, 2, 3, 0, 4, 7, 6, 5, 4])
    triangles, _ = triangulate(vertices, corners, np.array([10]))
    assert area(vertices[corners[triangles]]) == pytest.approx(8)


def test_obj_dialects(tmp_path):
    text = (
        "# créé\nmtllib gone.mtl\no thé\nv 0 0 0 1\nv 1 0 0 # x\nv 1 1 0\nv 0 1 0\nv 9 9 9\nl 1 5\nusemtl a\n"
    )
    text += "f -5//1 -4//1 \\\n -3//1\nf 1/1/1 3/1/1 4/1/1\n"
    triangles = triangles_in(written(tmp_path, "a.obj", text.encode("cp1252")))
    assert triangles == pytest.approx(SQUARE[[[0, 1, 2], [0, 2, 3]]])


@pytest.mark.parametrize("header", ["OFF\n# note\n4 1 0", "OFF 4 1 0", "OFF4 1 0", "4 1 0"])
def test_off_headers_and_face_colours(tmp_path, header):
    path = written(tmp_path, "a.off", f"{header}\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 255 0 0\n")
    assert area(triangles_in(path)) == 1
    assert paint_in(path)[1] == pytest.approx(np.array([RED, RED]))


def test_big_endian_ply_with_mixed_faces_and_other_elements(tmp_path):
    header = (
        "ply\nformat binary_big_endian 1.0\nelement camera 1\nproperty short zoom\nelement vertex 4\n"
        "property double x\nproperty double y\nproperty double z\nelement face 2\n"
        "property list uchar ushort vertex_index\nproperty uchar red\nproperty uchar green\n"
        "property uchar blue\nend_header\n"
    )
    faces = struct.pack(">B3H3B", 3, 0, 1, 2, 255, 0, 0) + struct.pack(">B4H3B", 4, 0, 1, 2, 3, 0, 0, 255)
    path = written(tmp_path, "a.ply", header.encode() + b"\0\1" + SQUARE.astype(">f8").tobytes() + faces)
    assert area(triangles_in(path)) == 1.5
    assert paint_in(path)[1] == pytest.approx(np.array([RED, BLUE, BLUE]))


@pytest.mark.parametrize(
    ("header", "packed"),
    [(b"solid not text", 0xFC00), (b"COLOR=\0\0\xff\xff", 0x001F), (b"COLOR=\xff\0\0\xff", 0x8000)],
)
def test_binary_stl_colours(tmp_path, header, packed):
    data = header.ljust(80) + struct.pack("<I12x36sH", 1, SQUARE[:3].tobytes(), packed)
    assert paint_in(written(tmp_path, "a.stl", data))[1][0] == pytest.approx(RED)


@pytest.mark.parametrize("name", ["a.obj", "a.ply"])
def test_vertex_colours(tmp_path, name):
    ball = BALL.copy()
    ball.visual.vertex_colors = (51, 102, 255, 255)
    assert np.allclose(paint_in(saved(tmp_path, ball, name=name))[1], (0.2, 0.4, 1))


@pytest.mark.parametrize("reference", ["-s 1 1 1 Maps\\MY Skin é.PNG", "C:\\Users\\me\\textures\\other.png"])
def test_obj_materials_and_textures(tmp_path, reference):
    written(tmp_path, "maps/my skin e\u0301.png", picture())
    written(tmp_path, "textures/other.png", picture())
    written(
        tmp_path,
        "My Paints.mtl",
        f"newmtl a b\nKd 0 0 0\nmap_Kd {reference}\nnewmtl plain\nKd 0 1 0\nmap_Kd x.png",
    )
    faces = "usemtl a b\nf 1/1 2/2 3/3 4/4\nusemtl plain\nf 1/1 2/2 3/3\n"
    middles, colours = paint_in(written(tmp_path, "a.obj", f"mtllib my paints.MTL\n{SQUARE_OBJ}{faces}"))
    assert middles[0, 1] < 0.5 < middles[1, 1]
    assert colours == pytest.approx(np.array([BLUE, RED, (0, 1, 0)]))


def test_glb_nodes_are_placed_as_trimesh_places_them(tmp_path):
    scene = trimesh.Scene()
    turn = trimesh.transformations.compose_matrix((1, -2, 3), None, (0.3, 1, 2), (4, 5, 6))
    scene.add_geometry(BALL, node_name="parent", transform=turn)
    scene.add_geometry(trimesh.creation.box(), parent_node_name="parent", transform=turn)
    scene.export(tmp_path / "a.glb")
    ours, theirs = triangles_in(tmp_path / "a.glb"), scene.triangles
    assert np.sort(ours.reshape(-1, 3), axis=0) == pytest.approx(
        np.sort(theirs.reshape(-1, 3), axis=0), abs=1e-5
    )


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_gltf_strips_fans_and_quantised_positions(tmp_path, mode, order):
    node = {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "translation": [0, 0, 7]}
    positions = (32767 * SQUARE[order]).astype(np.int16)
    triangles = triangles_in(gltf(tmp_path, [positions], POSITION | {"mode": mode}, nodes=[node]))
    assert area(triangles) == pytest.approx(2)
    assert triangles.mean(axis=(0, 1)) == pytest.approx((-0.5, 1, 7))


def test_gltf_skins_follow_their_joints_and_not_their_node(tmp_path):
    joints, weights = np.zeros((3, 4), np.uint8), np.tile(np.float32([1, 0, 0, 0]), (3, 1))
    unbind = trimesh.transformations.translation_matrix((0, -1, 0)).T.astype(np.float32)
    path = gltf(
        tmp_path,
        [SQUARE[:3], joints, weights, unbind[None]],
        {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}},
        nodes=[{"mesh": 0, "skin": 0, "scale": [100, 1, 1]}, {"translation": [0, 5, 0]}],
        skins=[{"joints": [1], "inverseBindMatrices": 3}],
    )
    assert triangles_in(path)[0] == pytest.approx(SQUARE[:3] + np.array((0, 4, 0)))


def test_gltf_textures_start_at_the_top_and_factors_are_linear(tmp_path):
    written(tmp_path, "a b.png", picture())
    paint = {"baseColorFactor": [0.2140, 1, 1, 1], "baseColorTexture": {"index": 0}}
    path = gltf(
        tmp_path,
        [SQUARE, SQUARE[:, :2].copy()],
        {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0},
        materials=[{"pbrMetallicRoughness": paint}],
        textures=[{"source": 0}],
        images=[{"uri": "a%20b.png"}],
    )
    assert paint_in(path)[1] == pytest.approx(np.array([(0.5, 0, 0), BLUE]), abs=1e-3)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    return folder, {name: saved(folder, BALL, name=name, **EVERY[name]).read_bytes() for name in EVERY}


@pytest.mark.parametrize("name", EVERY)
def test_a_file_cut_anywhere_in_its_first_two_thirds_is_refused(samples, name):
    folder, data = samples[0], samples[1][name]
    for length in range(0, 2 * len(data) // 3, 7):
        if name == "a.obj" and data[:length].endswith(b"\n"):
            continue  # Cut between two lines, an OBJ file is just a model with a hole.
        with pytest.raises(UserError):
            read(written(folder, name, data[:length]))


@settings(max_examples=300)
@given(
    st.sampled_from(list(EVERY)),
    st.integers(0, 700),
    st.binary(max_size=3) | st.sampled_from([b"-", b"9", b" "]),
)
def test_damage_is_read_or_refused_but_never_crashes(samples, name, place, damage):
    folder, data = samples[0], samples[1][name]
    try:
        assert read(written(folder, name, data[:place] + damage + data[place + 1 :]))
    except UserError as error:
        assert str(error)
