"""Colour arrives as a viewer would show it, or the user is told why not."""

import numpy as np
import pytest
import trimesh
from PIL import Image
from support.model_files import (
    BLUE,
    RED,
    gltf,
    paint_in,
    picture,
    png,
    read_with_notes,
    triangles_in,
    written,
)
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from balloon_app import Skin

GREEN = (0, 1, 0)
STRIPES = png([[(255, 0, 0), (0, 255, 0), (0, 0, 255)]])
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
SQUARE = np.float32([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
CARD = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}
TEXTURED = {"textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "a.png"}]}
HALF_CLEAR = png([[(255, 0, 0, 255), (0, 0, 255, 0)]])


def obj(folder, material, uv="0.1 0.1", name="a.obj"):
    written(folder, name.replace(".obj", ".mtl"), f"newmtl a\n{material}\n")
    return written(folder, name, f"mtllib a.mtl\nusemtl a\n{TRIANGLE}vt {uv}\nf 1/1 2/1 3/1\n")


def ply(folder, properties, rows, rest=""):
    header = "".join(f"property {each}\n" for each in ("float x", "float y", "float z", *properties))
    return written(
        folder, "a.ply", f"ply\nformat ascii 1.0\nelement vertex 3\n{header}{rest}end_header\n{rows}"
    )


def area(path):
    return trimesh.triangles.area(triangles_in(path)).sum()


@pytest.mark.parametrize(
    ("options", "u", "colour"),
    [
        ("-o 0.4", 0.1, GREEN),
        ("-s 8 1 1 -bm 0.5", 0.1, BLUE),
        ("-S 2 2 -O 0,6 0 0", 0.1, BLUE),
        ("-clamp off", 1.1, RED),
        ("-clamp on", 1.1, BLUE),
        ("-clamp on -o -0.3 0 0", 0.1, RED),
    ],
)
def test_mtl_texture_options(tmp_path, options, u, colour):
    written(tmp_path, "a b.png", STRIPES)
    assert paint_in(obj(tmp_path, f"map_Kd {options} a b.png", f"{u} 0.5"))[1][0] == pytest.approx(colour)


def test_an_mtl_offset_counts_upward(tmp_path):
    written(tmp_path, "a.png", picture(top=RED, bottom=BLUE))
    assert paint_in(obj(tmp_path, "map_Kd -o 0 0.25 0 a.png", "0.5 0.4"))[1][0] == pytest.approx(RED)


@pytest.mark.parametrize(
    ("wrap", "colours"),
    [(10497, [GREEN, RED, BLUE]), (33071, [RED, BLUE, BLUE]), (33648, [GREEN, BLUE, RED])],
)
def test_gltf_wrap_modes(tmp_path, wrap, colours):
    written(tmp_path, "a.png", STRIPES)
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    seen = []
    for u in (-0.5, 1.1, 1.9):
        uv = np.full((4, 2), u, np.float32)
        path = gltf(
            tmp_path, [SQUARE, uv], CARD, materials=[material], samplers=[{"wrapS": wrap}], **TEXTURED
        )
        seen.append(tuple(paint_in(path)[1][0]))
    assert seen == colours


def test_a_gltf_texture_is_scaled_then_turned_then_moved(tmp_path):
    written(tmp_path, "a.png", STRIPES)
    change = {"KHR_texture_transform": {"scale": [1, 4], "rotation": np.pi / 2, "offset": [0.4, 0]}}
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": change}}}
    uv = np.tile(np.float32([0, 0.1]), (4, 1))
    assert paint_in(gltf(tmp_path, [SQUARE, uv], CARD, materials=[material], **TEXTURED))[1][
        0
    ] == pytest.approx(BLUE)


def test_a_black_material_has_the_colour_of_its_glow(tmp_path):
    written(tmp_path, "a.png", STRIPES)
    material = {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 0},
    }
    path = gltf(tmp_path, [SQUARE, np.full((4, 2), 0.5, np.float32)], CARD, materials=[material], **TEXTURED)
    assert paint_in(path)[1][0] == pytest.approx(GREEN)
    assert paint_in(obj(tmp_path, "Kd 0 0 0\nKe 0 0 1"))[1][0] == pytest.approx(BLUE)
    assert paint_in(obj(tmp_path, "Kd 0 0 0\nmap_Ke a.png"))[1][0] == pytest.approx(RED)


def test_zbrush_polypaint(tmp_path):
    path = written(tmp_path, "a.obj", f"{TRIANGLE}#MRGB ffff00000000FF00\r\n#MRGB ff0000ff\nf 1 2 3\n")
    assert read_with_notes(path)[0][0].colours[0] == pytest.approx(np.eye(3))


@pytest.mark.parametrize(
    ("properties", "values"),
    [
        (["float f_dc_0", "float f_dc_1", "float f_dc_2"], "1.77245 0 -1.77245"),
        (["uint rgba"], str(0xFFFF8000)),
        (["float rgb"], repr(float(np.uint32(0x00FF8000).view(np.float32)))),
        (["ushort red", "ushort green", "ushort blue"], "255 128 0"),
        (["ushort red", "ushort green", "ushort blue"], "65535 32768 0"),
    ],
)
def test_the_ways_of_a_ply_with_colour(tmp_path, properties, values):
    path = ply(tmp_path, properties, "".join(f"{place} {values}\n" for place in ("0 0 0", "1 0 0", "0 1 0")))
    assert paint_in(path)[1] == pytest.approx(np.tile((1, 0.5, 0), (3, 1)), abs=0.01)


def test_a_ply_with_several_textures(tmp_path):
    written(tmp_path, "a.png", picture(RED, RED))
    written(tmp_path, "b.png", picture(BLUE, BLUE))
    faces = "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
    faces += "property int texnumber\ncomment TextureFile a.png\ncomment TextureFile b.png\n"
    rows = "0 0 0\n1 0 0\n0 1 0\n" + "".join(f"3 0 1 2 6 0 0 1 0 0 1 {number}\n" for number in (0, 1))
    assert paint_in(ply(tmp_path, [], rows, faces))[1] == pytest.approx(np.array([RED, BLUE]))


@pytest.mark.parametrize(
    ("named", "stored"),
    [
        ("../textures/a.png", "textures/a.png"),
        ("C:\\a.tga", "textures/A.PNG"),
        ("D:\\x\\a.fbm\\a.png", "source/a.fbm/a.png"),
    ],
)
def test_a_texture_is_found_where_download_sites_put_it(tmp_path, named, stored):
    written(tmp_path, stored, STRIPES)
    path = obj(tmp_path, f"map_Kd {named}", name="source/a.obj")
    assert paint_in(path)[1][0] == pytest.approx(RED)
    assert read_with_notes(path)[1] == ""


def test_only_pictures_are_read_from_beside_the_folder(tmp_path):
    written(tmp_path, "textures/a.mtl", "newmtl a\nKd 1 0 0\n")
    path = written(tmp_path, "source/a.obj", f"mtllib ../textures/a.mtl\nusemtl a\n{TRIANGLE}f 1 2 3\n")
    assert "a.mtl' is missing" in read_with_notes(path)[1]


@pytest.mark.parametrize(
    ("material", "said"),
    [
        ("map_Kd gone.png", "the texture 'gone.png' is missing"),
        ("map_Kd bad.png", "the texture 'bad.png' is damaged"),
        ("Kd 1 0 0\nnewmtl unused\nmap_Kd gone.png", ""),
        ("Kd 1 0 0\nmap_bump gone.png", ""),
    ],
)
def test_lost_colour_is_named_and_nothing_else(tmp_path, material, said):
    written(tmp_path, "bad.png", picture()[:40])
    notes = read_with_notes(obj(tmp_path, material))[1]
    assert said in notes and bool(notes) == bool(said)


def test_a_missing_gltf_texture_and_an_unknown_material_are_named(tmp_path):
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    path = gltf(tmp_path, [SQUARE, SQUARE[:, :2].copy()], CARD, materials=[material], **TEXTURED)
    assert "'a.png' is missing" in read_with_notes(path)[1]
    obj(tmp_path, "Kd 1 0 0")
    path = written(tmp_path, "a.obj", f"mtllib a.mtl\nusemtl b\n{TRIANGLE}f 1 2 3\n")
    assert "'b' is not defined" in read_with_notes(path)[1]


def soft_shadow():
    distance = np.hypot(*np.indices((32, 32)) - 15.5) / 16
    return Image.fromarray(np.uint8(np.clip(1 - distance, 0, 1)[..., None] * (0, 0, 0, 200)))


def egg_on(folder, **ground):
    egg = trimesh.creation.icosphere(2).apply_scale((1, 0.6, 0.4))
    egg.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=(255, 0, 0, 255)))
    quad = trimesh.Trimesh(6 * SQUARE[:, [0, 2, 1]] - (3, 0.6, 3), [(0, 1, 2), (0, 2, 3)])
    quad.visual = TextureVisuals(SQUARE[:, :2], PBRMaterial(**ground))
    trimesh.Scene([egg, quad]).export(folder / "a.glb")
    return folder / "a.glb"


def test_an_egg_on_a_clear_quad_is_an_egg(tmp_path):
    skin = Skin.load(egg_on(tmp_path, baseColorFactor=(0, 0, 0, 0), alphaMode="BLEND"), 300)
    assert np.ptp(skin.vertices, axis=0) == pytest.approx((0.3, 0.18, 0.12), abs=0.012)
    assert np.allclose(skin.colours, RED)


@pytest.mark.parametrize(
    ("ground", "width"),
    [
        ({"baseColorFactor": (0, 0, 0, 0)}, 6),
        ({"baseColorFactor": (0, 0, 255, 100), "alphaMode": "BLEND"}, 6),
        ({"baseColorFactor": (0, 0, 255, 100), "alphaMode": "MASK"}, 2),
        ({"baseColorFactor": (0, 0, 0, 100), "alphaMode": "BLEND"}, 2),
        ({"baseColorTexture": soft_shadow(), "alphaMode": "BLEND"}, 2),
    ],
    ids=["opaque", "glass", "masked", "flat shadow", "soft shadow"],
)
def test_glass_stays_and_shadows_go(tmp_path, ground, width):
    assert np.ptp(triangles_in(egg_on(tmp_path, **ground))[..., 0]) == pytest.approx(width)


@pytest.mark.parametrize(("mode", "shown"), [("OPAQUE", 1), ("MASK", 0.5), ("BLEND", 0.5)])
def test_a_cut_out_keeps_what_its_texture_shows(tmp_path, mode, shown):
    written(tmp_path, "a.png", HALF_CLEAR)
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": mode}
    path = gltf(tmp_path, [SQUARE, SQUARE[:, :2].copy()], CARD, materials=[material], **TEXTURED)
    assert area(path) == pytest.approx(shown, abs=0.01)
    middles, colours = paint_in(path)
    assert np.array_equal(colours, np.where(middles[:, :1] < 0.5, RED, BLUE))


@pytest.mark.parametrize(
    ("second", "total"),
    [
        ("d 0", 1),
        ("Tr 1", 1),
        ("d 1\nTr 1", 2),
        ("d 0.5", 2),
        ("map_d alpha.png", 1.5),
        ("map_d grey.png", 1.5),
    ],
)
def test_obj_opacity(tmp_path, second, total):
    written(tmp_path, "alpha.png", HALF_CLEAR)
    written(tmp_path, "grey.png", png([[255, 0]]))
    written(tmp_path, "a.mtl", f"newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n{second}\n")
    places = "".join(f"v {x} {y} 0\nvt {x} {y}\n" for x, y, _ in SQUARE)
    faces = "".join(f"usemtl {name}\nf 1/1 2/2 3/3 4/4\n" for name in "ab")
    assert area(written(tmp_path, "a.obj", f"mtllib a.mtl\n{places}{faces}")) == pytest.approx(
        total, abs=0.01
    )


def test_a_model_that_is_all_clear_is_kept(tmp_path):
    assert area(obj(tmp_path, "Kd 1 0 0\nTr 1")) == 0.5


def test_hidden_nodes_and_faint_splats_are_left_out(tmp_path):
    nodes = [
        {"mesh": 0},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": False}}},
        {"mesh": 0},
    ]
    assert area(gltf(tmp_path, [SQUARE, SQUARE[:, :2].copy()], CARD, nodes=nodes)) == 1
    properties = ["float f_dc_0", "float f_dc_1", "float f_dc_2", "float opacity"]
    path = ply(tmp_path, properties, "0 0 0 1 1 1 0\n1 0 0 1 1 1 4\n9 9 9 1 1 1 -6\n")
    assert triangles_in(path)[:, 0].tolist() == [[0, 0, 0], [1, 0, 0]]
