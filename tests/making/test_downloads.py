"""Models in the forms that download sites give out: zip, 3MF, FBX, DAE and Draco."""

import base64
import json
import sys
import zipfile

import DracoPy
import numpy as np
import pytest
import trimesh
from support.model_files import (
    BLUE,
    RED,
    paint_in,
    picture,
    read,
    read_with_notes,
    triangles_in,
    written,
    zipped,
)

from balloon_app import Skin
from balloon_app.base.errors import UserError
from balloon_app.making.formats import archive

CORNERS = np.array([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)])
FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
OBJ = "mtllib Kuh.mtl\nusemtl a\nvt 0.5 0.9\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS)
OBJ += "".join(f"f {a}/1 {b}/1 {c}/1\n" for a, b, c in FACES + 1)
COW = {"cow/Kuh.OBJ": OBJ, "cow/kuh.mtl": "newmtl a\nmap_Kd C:\\Maps\\Fell é.tga\n"}


def listed(numbers, comma=" "):
    return comma.join(map(str, np.ravel(numbers)))


def extents(path):
    return np.ptp(triangles_in(path), axis=(0, 1))


def test_a_zip_becomes_a_skin_with_its_texture_and_is_not_unpacked(tmp_path):
    members = COW | {"textures/fell é.png": picture(), "__MACOSX/cow/._a.glb": "junk", "../kuh.stl": "plain"}
    assert np.allclose(Skin.load(zipped(tmp_path, members, "cow.ZIP"), 100).colours, RED)
    assert [path.name for path in tmp_path.iterdir()] == ["cow.ZIP"]


def test_a_zip_in_a_zip_finds_its_textures_outside(tmp_path):
    inner = zipped(tmp_path, COW, "inner.zip").read_bytes()
    path = zipped(tmp_path, {"source/cow.zip": inner, "textures/Fell é.jpeg": picture()})
    assert np.allclose(paint_in(path)[1], RED)


def test_of_two_textures_with_one_name_the_model_gets_its_own(tmp_path):
    members = COW | {
        "calf/fell é.tga": picture(BLUE),
        "cow/fell é.tga": picture(),
        "dog/fell é.tga": picture(BLUE),
    }
    assert np.allclose(paint_in(zipped(tmp_path, members))[1], RED)


def test_a_zip_says_which_model_it_took_and_reads_nothing_beside_it(tmp_path):
    written(tmp_path, "Fell é.tga", picture())
    notes = read_with_notes(zipped(tmp_path, COW | {"base.obj": "v 0 0 0"}))[1]
    assert "2 models, and 'cow/Kuh.OBJ' was taken" in notes and "is missing" in notes


@pytest.mark.parametrize(
    ("members", "cause"), [({"a.txt": ""}, r"holds no file .*\.obj"), ({"a.blend": ""}, "a.blend.*Blender")]
)
def test_a_zip_without_a_model_says_what_to_do(tmp_path, members, cause):
    with pytest.raises(UserError, match=cause):
        read(zipped(tmp_path, members))


@pytest.mark.parametrize("name", ["a.zip", "a.3mf"])
@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES"])
def test_a_zip_past_a_limit_is_refused_unread(tmp_path, monkeypatch, name, limit):
    path = zipped(tmp_path, COW | {"zeros": bytes(3 * 2**20)}, name)
    monkeypatch.setattr(archive, limit, 2 if limit == "MAX_MEMBERS" else 2**21)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(UserError, match="the limit is 2"):
        read(path)


def test_a_zip_that_is_cut_damaged_or_locked_is_refused(tmp_path):
    data = zipped(tmp_path, COW).read_bytes()
    flags = data.index(b"PK\1\2") + 8
    for content, cause in (
        (data[:-30], "cut off"),
        (data[:50] + bytes(20) + data[70:], "damaged"),
        (data[:flags] + b"\1" + data[flags + 1 :], "password"),
    ):
        with pytest.raises(UserError, match=cause):
            read(written(tmp_path, "a.zip", content))


def three_mf(folder, resources, build, more=None):
    schemas, packages = (
        "http://schemas.microsoft.com/3dmanufacturing",
        "http://schemas.openxmlformats.org/package/2006",
    )

    def model(resources, build):
        spaces = f'xmlns="{schemas}/core/2015/02" xmlns:m="{schemas}/material/2015/02" '
        spaces += f'xmlns:p="{schemas}/production/2015/06"'
        return f"<model {spaces}><resources>{resources}</resources><build>{build}</build></model>"

    def relations(*paths):
        kinds = {"model": "3dmodel", "png": "3dtexture"}
        rows = (
            f'<Relationship Id="r{n}" Target="/{path}" Type="{schemas}/2013/01/{kinds[path.split(".")[1]]}"/>'
            for n, path in enumerate(paths)
        )
        return f'<Relationships xmlns="{packages}/relationships">{"".join(rows)}</Relationships>'

    types = {
        "rels": "application/vnd.openxmlformats-package.relationships+xml",
        "model": "application/vnd.ms-package.3dmanufacturing-3dmodel+xml",
        "png": "image/png",
    }
    defaults = "".join(f'<Default Extension="{end}" ContentType="{kind}"/>' for end, kind in types.items())
    more = {path: model(each, "") if path.endswith("model") else each for path, each in (more or {}).items()}
    members = {
        "[Content_Types].xml": f'<Types xmlns="{packages}/content-types">{defaults}</Types>',
        "_rels/.rels": relations("3D/main.model"),
        "3D/_rels/main.model.rels": relations(*more),
        "3D/main.model": model(resources, build),
    }
    return zipped(folder, members | more, "a.3MF")


def solid(attributes='id="1"', first=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CORNERS)
    faces = "".join(
        f'<triangle v1="{a}" v2="{b}" v3="{c}" {"" if n else first}/>' for n, (a, b, c) in enumerate(FACES)
    )
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles></mesh>"
    return f"<object {attributes}>{mesh}</object>"


def test_a_slicer_project_places_its_parts_and_drops_its_modifiers(tmp_path):
    parts = "".join(
        f'<component p:path="/3D/part.model" objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x} 0 0"/>'
        for number, x in ((1, 0), (1, 4), (2, 50))
    )
    path = three_mf(
        tmp_path,
        f'<object id="3"><components>{parts}</components></object>',
        '<item objectid="3" transform="0 2 0 -1 0 0 0 0 1 7 0 0"/>',
        {"3D/part.model": solid(first='paint_color="8"') + solid('id="2" type="other"')},
    )
    assert triangles_in(path).min(axis=(0, 1)) == pytest.approx((5, 0, 0))
    assert extents(path) == pytest.approx((2, 10, 3))
    assert "painted on in a slicer" in read_with_notes(path)[1]


@pytest.mark.parametrize(
    "group",
    [
        '<m:colorgroup id="3"><m:color color="#FF0000"/></m:colorgroup>',
        '<m:texture2d id="4" path="/3D/a.png" contenttype="image/png"/>'
        '<m:texture2dgroup id="3" texid="4"><m:tex2coord u="0.5" v="0.9"/></m:texture2dgroup>',
    ],
    ids=["colour", "texture"],
)
def test_3mf_colours(tmp_path, group):
    base = '<basematerials id="2"><base name="a" displaycolor="#0000FF00"/></basematerials>'
    resources = base + group + solid('id="1" pid="2" pindex="0"', 'pid="3" p1="0"')
    path = three_mf(tmp_path, resources, '<item objectid="1"/>', {"3D/a.png": picture()})
    assert sorted(map(tuple, paint_in(path)[1].round(6))) == [BLUE] * 3 + [RED]


def test_a_dae_with_lines_a_texture_and_z_up(tmp_path):
    def source(name, numbers, axes):
        parameters = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
        return f"""<source id="{name}">
        <float_array id="{name}s" count="{np.size(numbers)}">{listed(numbers)}</float_array>
        <technique_common><accessor source="#{name}s" count="{len(numbers)}" stride="{len(axes)}">{parameters}
        </accessor></technique_common></source>"""

    corner = '<input semantic="VERTEX" source="#v" offset="0"/>'
    text = f"""<?xml version="1.0" encoding="UTF-16"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><up_axis>Z_UP</up_axis></asset>
    <library_images><image id="i"><init_from>maps/my%20fell-é.png</init_from></image></library_images>
    <library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
    <diffuse><texture texture="i" texcoord="UV"/></diffuse></lambert></technique></profile_COMMON></effect>
    </library_effects>
    <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
    <library_geometries><geometry id="g">
    <mesh>{source("p", CORNERS, "XYZ")}{source("uv", [(0.5, 0.9)] * 4, "ST")}
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <lines count="1">{corner}<p>0 1</p></lines>
    <triangles count="4" material="m">{corner}<input semantic="TEXCOORD" source="#uv" offset="0"/>
    <p>{listed(FACES)}</p></triangles></mesh></geometry>
    <geometry id="edges"><mesh>{source("q", CORNERS, "XYZ")}
    <vertices id="w"><input semantic="POSITION" source="#q"/></vertices>
    <lines count="1">{corner.replace("#v", "#w")}<p>0 1</p></lines></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node><scale>5 1 1</scale><instance_geometry url="#edges"/>
    <instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="m" target="#m"/>
    </technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""
    written(tmp_path, "maps/my fell-é.png", picture())
    (part,) = read(written(tmp_path, "a.dae", text.encode("utf-16")))
    assert np.ptp(part.corners, axis=(0, 1)) == pytest.approx((5, 3, 2))
    assert np.allclose(part.paint_at(np.arange(4), np.full((4, 3), 1 / 3)), RED)


def test_an_fbx_with_an_embedded_texture_and_a_clear_part(tmp_path, monkeypatch):
    def geometry(number):
        return f"""Geometry: {number}, "Geometry::", "Mesh" {{
        Vertices: *12 {{ a: {listed(CORNERS * number, ",")} }}
        PolygonVertexIndex: *12 {{ a: {listed(FACES * (1, 1, -1) - (0, 0, 1), ",")} }}
        LayerElementUV: 0 {{ Name: "uv"
        MappingInformationType: "ByVertice"\n ReferenceInformationType: "Direct"
        UV: *8 {{ a: {listed([(0.5, 0.9)] * 4, ",")} }} }}
        LayerElementMaterial: 0 {{ MappingInformationType: "AllSame"
        ReferenceInformationType: "IndexToDirect"
        Materials: *1 {{ a: 0 }} }}
        Layer: 0 {{ LayerElement: {{ Type: "LayerElementUV"\n TypedIndex: 0 }}
        LayerElement: {{ Type: "LayerElementMaterial"\n TypedIndex: 0 }} }} }}
        Model: 1{number}, "Model::m{number}", "Mesh" {{ Version: 232 }}"""

    links = "\n".join(
        f'C: "OO",{child},{parent}'
        for child, parent in ((11, 0), (12, 0), (1, 11), (2, 12), (21, 11), (22, 12), (40, 30))
    )
    text = f"""; FBX 7.4.0 project file
    FBXHeaderExtension: {{ FBXVersion: 7400 }}
    Objects: {{ {geometry(1)}\n{geometry(2)}
    Material: 21, "Material::fur", "" {{ ShadingModel: "phong"
    Properties70: {{ P: "DiffuseColor", "Color", "", "A",0,1,0 }} }}
    Material: 22, "Material::air", "" {{ ShadingModel: "phong"
    Properties70: {{ P: "Opacity", "double", "Number", "",0 }} }}
    Texture: 30, "Texture::t", "" {{ FileName: "C:/x/fell.png"\n RelativeFilename: "x/fell.png" }}
    Video: 40, "Video::v", "Clip" {{ Filename: "C:/x/fell.png"\n RelativeFilename: "x/fell.png"
    Content: , "{base64.b64encode(picture()).decode()}" }} }}
    Connections: {{\n{links}\nC: "OP",30,21, "DiffuseColor"\n}}\n"""
    (part,), notes = read_with_notes(written(tmp_path, "a.fbx", text.replace(" }", "\n}")))
    assert np.ptp(part.corners, axis=(0, 1)) == pytest.approx((1, 2, 3))
    assert np.allclose(part.paint_at(np.arange(4), np.full((4, 3), 1 / 3)), RED) and not notes

    monkeypatch.setitem(sys.modules, "ufbx", None)
    (bare,), notes = read_with_notes(tmp_path / "a.fbx")
    assert np.array_equal(bare.corners, part.corners) and "pip install ufbx" in notes


def test_draco_gives_the_mesh_and_colours_that_went_in(tmp_path):
    ball = trimesh.creation.icosphere(2)
    colours = np.uint8(np.where(ball.vertices[:, :1] > 0, (255, 0, 0), (0, 0, 255)))
    data = DracoPy.encode(ball.vertices, ball.faces, quantization_bits=14, colors=colours)
    numbers = {each["attribute_type"]: each["unique_id"] for each in DracoPy.decode(data).attributes}
    packed = {"bufferView": 0, "attributes": {"POSITION": numbers[0], "COLOR_0": numbers[2]}}
    primitive = {
        "attributes": {"POSITION": 0, "COLOR_0": 1},
        "extensions": {"KHR_draco_mesh_compression": packed},
    }
    document = {
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "buffers": [{"uri": "a.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"componentType": kind, "count": len(colours), "type": "VEC3", "normalized": kind == 5121}
            for kind in (5126, 5121)
        ],
        "meshes": [{"primitives": [primitive]}],
    }
    written(tmp_path, "a.bin", data)
    path = written(tmp_path, "a.gltf", json.dumps(document))
    assert trimesh.triangles.area(triangles_in(path)).sum() == pytest.approx(ball.area, rel=1e-3)
    middles, paint = paint_in(path)
    assert np.allclose(paint[middles[:, 0] > 0.3], RED) and np.allclose(paint[middles[:, 0] < -0.3], BLUE)
    written(tmp_path, "a.bin", bytes(len(data)))
    with pytest.raises(UserError, match="Draco data cannot be unpacked"):
        read(path)
