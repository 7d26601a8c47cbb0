"""Files that are opened, dropped and written through the controls."""

import json
import sys

import av
import numpy as np
import pytest
import trimesh

from balloon_app.shell.sound import make_soundtrack
from balloon_app.ui.inputs import Drop, Intent


def test_a_saved_scene_opens_from_the_list(player):
    player.play(Intent("region_5", shift=True), Intent("save"))
    player.finish()
    player.play(Intent("plain"), Intent("open"), frames=10)
    player.click("file 0")
    player.finish()
    assert player.balloon.regions[4] == (0, 1)


def test_a_dropped_file_that_is_bad_is_named_and_changes_nothing(player, tmp_path):
    player.play(Intent("save"))
    player.finish()
    good = (tmp_path / "out" / "scene-001.json").read_text()
    toy = player.mode.toy
    newer = json.dumps(json.loads(good) | {"version": 999})
    for index, text in enumerate((good[:200], newer, "", "[]", "{}", "[" * 10**5)):
        path = tmp_path / f"100%s ## {index}.json"
        path.write_text(text)
        player.play(Drop(path))
        player.finish()
        assert str(path) in player.said and path.read_text() == text and player.mode.toy is toy
    (tmp_path / "Windows.JSON").write_text(good, "utf-16", newline="\r\n")
    player.play(Drop(tmp_path / "Windows.JSON"))
    player.finish()
    assert player.mode.toy is not toy


def test_a_folder_that_cannot_be_written_is_named_and_play_goes_on(player, tmp_path):
    (tmp_path / "out").write_text("a file")
    for action in ("screenshot", "export", "save", "record"):
        player.services.toasts.showing.clear()
        player.play(Intent(action))
        player.finish()
        assert player.said.startswith("Cannot write") and str(tmp_path / "out") in player.said


def test_a_recorded_mp4_keeps_real_time_and_carries_the_pop(player, tmp_path):
    player.services.settings["files.clip_format"] = "mp4"
    player.services.settings["sound.music"] = 0
    player.services.speakers.live = make_soundtrack(player.services.settings, live=False)
    player.play(Intent("record"), frames=10)
    player.size = (400, 400)
    player.play(Intent("pop"), frames=10)
    player.play(Intent("record"))
    player.finish()
    with av.open(tmp_path / "out" / "clip-001.mp4") as clip:
        frames = list(clip.decode(video=0))
    assert (frames[-1].width, frames[-1].time) == (560, pytest.approx(1, abs=0.05))
    with av.open(tmp_path / "out" / "clip-001.mp4") as clip:
        sound = np.concatenate([block.to_ndarray()[0] for block in clip.decode(audio=0)])
    assert np.abs(sound).max() > 0.1
    assert np.abs(sound).argmax() / 48_000 == pytest.approx(0.5, abs=0.1)


def proportions(player):
    extents = np.ptp(player.mode.frame.balloons[0].positions, axis=0)
    return extents / extents.max()


def test_a_dropped_model_becomes_the_balloon_says_what_it_lost_and_can_be_turned_upright(player, tmp_path):
    box = trimesh.creation.box((1, 1, 3)).export(file_type="obj")
    (tmp_path / "Brück.OBJ").write_text("mtllib gone.mtl\nusemtl paint\n" + box)
    player.play(Drop(tmp_path / "Brück.OBJ"))
    assert player.mode.desk.loader and not player.balloon.form.model
    player.finish()
    assert "'gone.mtl' is missing" in player.said
    player.play(frames=30)
    assert player.balloon.form.model and proportions(player) == pytest.approx((1, 1 / 3, 1 / 3), abs=0.15)
    player.click("shapes")
    player.play(frames=8)
    player.click(*["Turn upright"] * 4)  # The fourth turn brings its x axis to the top.
    player.play(frames=30)
    assert proportions(player) == pytest.approx((1 / 3, 1, 1 / 3), abs=0.15)


def test_a_refused_model_is_named_and_the_balloon_stays(player, tmp_path):
    key = player.balloon.key
    for name in ("empty.glb", "notes.txt"):
        (tmp_path / name).touch()
        player.play(Drop(tmp_path / name))
        player.finish()
        assert f"Cannot inflate {tmp_path / name}" in player.said and player.balloon.key == key


def test_a_shape_from_the_menu_puffs_up_exports_and_goes_to_the_next_scene(player, tmp_path):
    player.click("shapes")
    player.play(frames=8)
    player.click("shape ring")
    player.drag("Shape memory", dx=-900)
    assert player.balloon.tuning.memory == 0
    for name in ("OBJ", "STL", "GLB"):
        player.click("menu", f"export {name}")
        player.finish()
        mesh = trimesh.load_mesh(tmp_path / "out" / f"balloon-001.{name.lower()}")
        assert mesh.is_watertight and mesh.euler_number == 0
    player.click("menu", "scene lab")
    player.finish()
    assert player.balloon.form.model


def test_mp4_cannot_be_chosen_without_its_encoder(player, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    player.click("menu", "settings")
    player.play(frames=8)
    player.click("Clips MP4")
    assert "pip install av" in player.said and player.services.settings["files.clip_format"] == "gif"


def test_the_printer_s_stl_is_in_millimetres_and_stands_on_the_bed(player, tmp_path):
    player.play(Intent("region_2", shift=True), frames=20)
    player.click("menu", "print", "menu", "export STL")
    player.finish()
    printed, plain = (
        trimesh.load_mesh(tmp_path / "out" / f"{name}-001.stl") for name in ("print", "balloon")
    )
    assert printed.is_volume and printed.volume == pytest.approx(1e9 * plain.volume, rel=0.01)
    assert printed.extents == pytest.approx(1000 * plain.extents[[0, 2, 1]], rel=0.02)
    assert printed.bounds[0, 2] == pytest.approx(0, abs=1e-3)
    assert printed.center_mass[2] == pytest.approx(1000 * (plain.center_mass - plain.bounds[0])[1], abs=2)
