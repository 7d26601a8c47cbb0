"""`balloon render --decor`. Each run makes its own GL context current, so no test here shares one."""

import csv
import re
from collections import Counter

import numpy as np
import pytest
import trimesh
from PIL import Image
from pypdf import PdfReader

from balloon_app.cli import main
from balloon_app.making.paint import to_linear
from balloon_app.toy.features.garlands.palettes import SHADES


def test_a_still_glb_has_a_node_for_each_balloon_in_its_place_and_finish(tmp_path):
    path, plan = tmp_path / "still.glb", tmp_path / "plan.pdf"
    flags = ["render", "--decor", "column", "--height", "1m", "--palette", "gold,clear,red,pearl white"]
    assert main([*flags, "--seconds", "0", "-o", str(path)]) == 0
    assert main([*flags, "--size", "64x64", "-o", str(plan)]) == 0
    scene = trimesh.load(path)
    nodes = [scene.graph[node] for node in scene.graph.nodes_geometry]
    text = "".join(page.extract_text() for page in PdfReader(plan).pages)
    assert f"{len(nodes)} balloons in 3 colours" in text and path.stat().st_size < 5000 * len(nodes)
    tall = float(re.search(r"([\d.]+) m tall", text)[1])
    assert scene.bounds[1, 1] == pytest.approx(tall, abs=0.01) and tall == pytest.approx(1.0, abs=0.1)
    finishes = Counter()
    for transform, name in nodes:
        mesh = scene.geometry[name]
        assert mesh.is_watertight and mesh.volume == pytest.approx(0.0125, rel=0.15)
        assert abs(mesh.vertices.mean(axis=0)).max() < 1e-4 < 0.1 < transform[1, 3]
        material = mesh.visual.material
        finishes[material.metallicFactor > 0.9, material.alphaMode == "BLEND"] += 1
        if material.metallicFactor > 0.9:
            assert material.baseColorFactor[:3] == pytest.approx(
                255 * to_linear(np.array(SHADES["gold"])), abs=1
            )
    assert finishes == {
        (True, False): len(nodes) / 4,
        (False, True): len(nodes) / 4,
        (False, False): len(nodes) / 2,
    }


def test_a_clip_shows_the_piece_being_blown_up(tmp_path):
    flags = "render --decor column --height 1m --palette blue --size 96x96 --quality low --seconds 1.2"
    assert main([*flags.split(), "-o", str(tmp_path / "clip.gif")]) == 0
    blue = []
    with Image.open(tmp_path / "clip.gif") as clip:
        for frame in (0, clip.n_frames - 1):
            clip.seek(frame)
            pixels = np.asarray(clip.convert("RGB"), int)
            blue.append((pixels[..., 2] - pixels[..., 0] > 70).sum())
    assert blue[1] > 100 and blue[0] < blue[1] / 5


def listed(tmp_path, flags):
    path = tmp_path / "list.csv"
    assert main(["render", "--decor", *flags.split(), "-o", str(path)]) == 0
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("flags", "grams"), [("--weight 40", range(40, 41)), ("--sizes 36", range(4000, 9000))]
)
def test_a_bouquet_has_the_weight_that_was_asked_for_or_else_enough(flags, grams, tmp_path, capsys):
    """Seven 36-inch balloons hold 3 m³, which lifts 3 kg."""
    (weight,) = (row["item"] for row in listed(tmp_path, f"bouquet {flags}") if "weight" in row["item"])
    assert int(weight.split()[1]) in grams
    assert ("may not hold it down" in capsys.readouterr().err) == ("weight" in flags)


@pytest.mark.parametrize("sizes", ["5,16", "5,18", "5,24", "5,36", "9,36", "11,36", "5,24,36"])
def test_every_size_that_is_asked_for_is_used(sizes, tmp_path):
    counts = Counter()
    for row in listed(tmp_path, f"garland --sizes {sizes} --width 4m"):
        counts[row["inches"]] += int(row["count"])
    assert counts.keys() == {"", *sizes.split(",")} and counts[sizes.split(",")[0]] > 8
