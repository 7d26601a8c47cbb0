import tempfile

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from balloon_app.base.errors import UserError
from balloon_app.base.files import write_new
from balloon_app.shell.capture.clips import write_clip

TIMES = [0.0, 0.1, 0.2, 0.5, 0.6]  # with a stall


def picture(index, size=(96, 64)):
    """A smooth background, and a square that moves."""
    y, x = np.mgrid[: size[1], : size[0]]
    pixels = np.stack([60 + x, 90 + y, np.full_like(x, 170)], axis=2).astype(np.uint8)
    pixels[20:36, 16 * index : 16 * index + 16] = (230, 40, 50)
    return Image.fromarray(pixels)


def error(image, index):
    return np.abs(np.asarray(image.convert("RGB"), int)[:64, :96] - np.asarray(picture(index))).mean()


@pytest.mark.parametrize("suffix", [".gif", ".WEBP"])
def test_an_animation_keeps_its_pictures_and_timing(tmp_path, suffix):
    path = tmp_path / f"clip{suffix}"
    write_clip(path, ((time, picture(index)) for index, time in enumerate(TIMES)))
    with Image.open(path) as clip:
        found = [
            (error(frame, n), frame.info["duration"]) for n, frame in enumerate(ImageSequence.Iterator(clip))
        ]
        assert clip.info["loop"] == 0
    errors, durations = zip(*found, strict=True)
    assert durations[:-1] == (100, 100, 300, 100)
    assert max(errors) < 3


def test_a_gif_s_background_does_not_flicker(tmp_path):
    write_clip(tmp_path / "a.gif", ((time, picture(index)) for index, time in enumerate(TIMES)))
    with Image.open(tmp_path / "a.gif") as clip:
        floors = {np.asarray(frame.convert("RGB"))[40:].tobytes() for frame in ImageSequence.Iterator(clip)}
    assert len(floors) == 1


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_one_frame_is_enough(tmp_path, suffix):
    write_clip(tmp_path / f"a{suffix}", [(0.0, picture(2))])
    with Image.open(tmp_path / f"a{suffix}") as clip:
        assert error(clip, 2) < 3


def test_an_mp4_keeps_pictures_timing_and_which_side_the_sound_is_on(tmp_path):
    tone = np.zeros((28_800, 2), np.float32)
    tone[:, 0] = 0.5 * np.sin(np.arange(28_800) * 2 * np.pi * 440 / 48_000)
    write_clip(tmp_path / "a.mp4", [(t, picture(n)) for n, t in enumerate(TIMES)], lambda: (tone, 48_000))
    with av.open(tmp_path / "a.mp4") as clip:
        frames = list(clip.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(TIMES)
    assert max(error(frame.to_image(), index) for index, frame in enumerate(frames)) < 4
    with av.open(tmp_path / "a.mp4") as clip:
        left, right = np.concatenate([block.to_ndarray() for block in clip.decode(audio=0)], axis=1)
    assert left.std() == pytest.approx(0.5 / 2**0.5, rel=0.1) and right.std() < 0.01
    assert np.abs(np.fft.rfft(left)).argmax() * 48_000 / len(left) == pytest.approx(440, abs=3)


def test_an_mp4_may_have_odd_sides_and_no_sound(tmp_path):
    write_clip(tmp_path / "a.mp4", [(0.0, picture(0, (97, 65)))])
    with av.open(tmp_path / "a.mp4") as clip:
        assert [(frame.width, frame.height) for frame in clip.decode(video=0)] == [(98, 66)]
        assert not clip.streams.audio


def test_a_slow_file_does_not_replace_one_that_finished_meanwhile(tmp_path):
    def slowly(path):
        write_new(tmp_path, "clip", ".gif", lambda other: other.write_text("quick"))
        path.write_text("slow")

    write_new(tmp_path, "clip", ".gif", slowly)
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {"clip-001.gif": "quick", "clip-002.gif": "slow"}


def test_a_temporary_folder_that_fails_is_the_one_that_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(UserError, match=r"frames in .*gone"):
        write_new(tmp_path, "clip", ".gif", lambda path: write_clip(path, [(0.0, picture(0))]))
