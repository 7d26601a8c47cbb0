import json
import struct

import numpy as np
import pytest
import trimesh
from PIL import Image

from balloon_app import Skin
from balloon_app.making.motion import TOLERANCE, Track, write_motion

BALL = Skin.icosphere(2)
FLAT = Skin.from_outline([[(0, 0), (0.3, 0), (0, 0.3)]], 200)
TIMES = np.arange(40)[:, None, None] / 20
WOBBLE = BALL.vertices * (1 + 0.2 * np.sin(6 * np.minimum(TIMES, 1)) * [1, -1, 0]) + TIMES**2
TEXTURE = Image.fromarray(np.arange(48, dtype=np.uint8).reshape(4, 4, 3))
TRACKS = [
    Track(WOBBLE, BALL.faces, (1, 0.5, 0), metallic=1, name="ä"),
    Track(WOBBLE[:10], BALL.faces, (BALL.vertices > 0) * 0.5, start=5, name="brief"),
    Track(FLAT.vertices + TIMES, FLAT.faces, texture=TEXTURE, uv=FLAT.vertices[:, :2], name="printed"),
]


class Playback:
    """A GLB's animation, played as the specification says."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def floats(self, index):
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        values = np.frombuffer(self._binary, "<f4", view["byteLength"] // 4, view["byteOffset"])
        return values.reshape(accessor["count"], -1)

    def positions(self, node, time):
        (animation,), pose = self.document["animations"], {"weights": [], "scale": 1}
        for channel in animation["channels"]:
            if channel["target"]["node"] == node:
                sampler = animation["samplers"][channel["sampler"]]
                times = self.floats(sampler["input"]).ravel()
                values = self.floats(sampler["output"]).reshape(len(times), -1)
                at = times[times <= time + 1e-6][-1] if sampler["interpolation"] == "STEP" else time
                pose[channel["target"]["path"]] = np.array([np.interp(at, times, one) for one in values.T])
        (primitive,) = self.document["meshes"][self.document["nodes"][node]["mesh"]]["primitives"]
        points = self.floats(primitive["attributes"]["POSITION"])
        for weight, target in zip(pose["weights"], primitive.get("targets", []), strict=True):
            points = points + weight * self.floats(target["POSITION"])
        return points * pose["scale"] + pose["translation"]


@pytest.fixture
def clip(tmp_path):
    write_motion(tmp_path / "clip.glb", TRACKS, fps=20)
    return tmp_path / "clip.glb"


def test_every_frame_plays_back_and_a_track_is_hidden_outside_its_time(clip):
    played = Playback(clip)
    for node, track in enumerate(TRACKS):
        for frame in range(40):
            points = played.positions(node, frame / 20)
            if 0 <= frame - track.start < len(track.positions):
                assert abs(points - track.positions[frame - track.start]).max() < 0.4 * TOLERANCE
            else:
                assert not np.ptp(points, axis=0).any()


def test_stillness_takes_no_morph_targets(clip):
    counts = [len(mesh["primitives"][0].get("targets", [])) for mesh in Playback(clip).document["meshes"]]
    assert counts[0] <= 24 and counts[2] == 0


def test_another_reader_finds_the_meshes_and_their_paint(clip):
    meshes = trimesh.load(clip, process=False).geometry
    assert np.array_equal(meshes["ä"].faces, BALL.faces)
    assert meshes["ä"].visual.material.baseColorFactor.tolist() == [255, 55, 0, 255]
    assert meshes["brief"].visual.vertex_attributes["color"].max() == pytest.approx(0.214, abs=0.001)
    assert np.array_equal(meshes["printed"].visual.material.baseColorTexture, TEXTURE)
    assert meshes["printed"].visual.uv == pytest.approx(FLAT.vertices[:, :2] * (1, -1) + (0, 1))


@pytest.mark.parametrize(
    ("tracks", "cause"),
    [
        ([], "tracks"),
        ([Track(WOBBLE * np.nan, BALL.faces)], "positions"),
        ([Track(WOBBLE[:0], BALL.faces)], "frames"),
        ([Track(WOBBLE, BALL.faces + 1)], "faces"),
        ([Track(WOBBLE, BALL.faces, (255, 0, 0))], "colours"),
        ([Track(WOBBLE, BALL.faces, texture=TEXTURE)], "uv"),
    ],
)
def test_bad_tracks_are_refused_and_the_old_file_stays(clip, tracks, cause):
    before = clip.read_bytes()
    with pytest.raises(ValueError, match=cause):
        write_motion(clip, tracks)
    assert clip.read_bytes() == before
