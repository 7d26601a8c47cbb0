import subprocess
import sys
import wave
from pathlib import Path

import av
import numpy as np
import pytest
import trimesh
from PIL import Image
from support.desktop import without_display
from support.model_files import without_its_materials

from balloon_app.cli import main

TINY = ("--size", "160x90", "--quality", "low", "--subdivisions", "3")


def balloon(*arguments, cwd, **env):
    command = [sys.executable, "-m", "balloon_app", *arguments]
    return subprocess.run(command, cwd=cwd, env=without_display() | env, capture_output=True, text=True)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, and gives its status and what it said on stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return status, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--size big", "big"),
        ("--size 0x0", "0x0"),
        ("--size 99999x10", "8192"),
        ("--quality ultra", "ultra"),
        ("--subdivisions 9", "3 to 6"),
        ("--scene moon", "party"),
        ("--look wood", "foil"),
        ("--output taken/below", "taken"),
        ("missing.json", "missing.json"),
        ("taken.json", "damaged"),
        ("missing.glb", "missing.glb"),
        ("notes.txt", ".obj"),
        ("rendr", "render"),
        ("--mute render -o a.png", "before"),
        ("--up x", "--up"),
        ("taken.json --scene lab", "--scene"),
        ("render", "-o"),
        ("render -o a.bmp", ".gif"),
        ("render -o a.gif --seconds nan", "nan"),
        ("render -o a.gif --seconds -1", "0 to 600"),
        ("render -o a.gif --size 8000x8000", "too large"),
        ("render -o taken/a.png", "taken"),
        ("render -o old.png", "--force"),
    ],
)
def test_bad_input_gets_one_line_that_names_it(run, tmp_path, arguments, named):
    for name in ("taken", "taken.json", "old.png", "notes.txt"):
        (tmp_path / name).write_text("mine")
    status, said = run(*arguments.split())
    (line,) = said.splitlines()
    assert status in (1, 2) and named in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"] * 4


def test_colour_that_is_left_out_is_named_on_a_line_of_its_own(run, tmp_path):
    model = str(without_its_materials(tmp_path))
    status, said = run("render", model, "-o", "a.png", "--size", "64x64", "--subdivisions", "3")
    assert status == 0
    assert (
        "balloon: a.obj: some colour was left out: the material file 'gone.mtl' is missing"
        in said.splitlines()
    )


def test_mp4_without_its_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    status, said = run("render", "-o", "a.mp4")
    assert status == 1 and "pip install av" in said


def test_a_picture_shows_the_balloon_at_rest_in_the_middle(run, tmp_path):
    (tmp_path / "a.PNG").write_text("old")
    assert run("render", "--size", "160x90", "-o", "a.PNG", "--force")[0] == 0
    with Image.open(tmp_path / "a.PNG") as image:
        pixels = np.asarray(image, int)
    rows, columns = np.nonzero((pixels[..., 0] > 2.5 * pixels[..., 1])[20:])
    assert pixels.shape == (90, 160, 3)
    assert (rows.mean() + 20, columns.mean()) == pytest.approx((45, 80), abs=3)
    assert rows.std() / columns.std() == pytest.approx(1.15, abs=0.07)  # Its neck makes it taller.


@pytest.mark.parametrize("name", ["new/é.gif", "a.webp"])
def test_a_clip_shows_the_demo_moving_with_a_progress_bar(run, tmp_path, name):
    status, said = run("render", "-o", name, "--seconds", "2", *TINY)
    assert status == 0 and "100%" in said
    with Image.open(tmp_path / name) as clip:
        length = 0
        for index in range(clip.n_frames):
            clip.seek(index)
            clip.load()
            length += clip.info["duration"]
        assert clip.n_frames > 10 and length == pytest.approx(2000, abs=20)


def test_an_mp4_carries_the_same_soundtrack_as_the_wav(run, tmp_path):
    for name in ("a.wav", "a.mp4"):
        assert run("render", "-o", name, "--seconds", "2", *TINY)[0] == 0
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert (file.getnchannels(), file.getnframes()) == (2, 2 * file.getframerate())
        left = np.frombuffer(file.readframes(-1), "<i2")[::2] / 32768
    with av.open(tmp_path / "a.mp4") as clip:
        carried = np.concatenate([block.to_ndarray()[0] for block in clip.decode(audio=0)])
    assert left.std() > 0.003
    assert np.corrcoef(left, carried[: len(left)])[0, 1] > 0.9


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_render_command(tmp_path):
    done = balloon(cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 3 and "balloon render -o" in line
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
def test_rendering_without_opengl_3_3_says_so_in_one_line(tmp_path):
    done = balloon("render", "-o", "a.png", cwd=tmp_path, MESA_GL_VERSION_OVERRIDE="2.1")
    # A slow start shows a bar.
    (line,) = (line for line in done.stderr.splitlines() if line and "%|" not in line)
    assert done.returncode == 1 and "OpenGL 3.3" in line
    assert list(tmp_path.iterdir()) == []


def test_the_window_comes_up_before_the_slow_libraries_load():
    probe = "import sys, balloon_app.cli, balloon_app.cli.modes; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "scipy", "trimesh", "av"} & set(loaded.split())


def test_a_model_is_rendered_with_its_z_axis_up(run, tmp_path):
    (tmp_path / "post.OFF").write_text(trimesh.creation.box((1, 1, 3)).export(file_type="off"))
    assert run("render", "post.OFF", "--up", "Z", "-o", "a.png", *TINY)[0] == 0
    with Image.open(tmp_path / "a.png") as image:
        pixels = np.asarray(image, int)
    rows, columns = np.nonzero((pixels[..., 0] > 2.5 * pixels[..., 1])[:, 60:100])
    assert rows.std() > 2 * columns.std()


@pytest.mark.parametrize(
    "arguments", ["level -o a.png --size 9", "level -o a.png --difficulty 5", "cave --seed -1"]
)
def test_a_bad_flag_exits_with_2(run, arguments):
    assert run(*arguments.split())[0] == 2


def test_level_understands_the_home_folder(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert run("level", "--output=~/map.json", "--size", "32x32") == (0, "")
    assert [path.relative_to(tmp_path).parts for path in tmp_path.rglob("map.json")] == [("home", "map.json")]


def test_a_name_that_begins_with_a_tilde_is_a_name(run, tmp_path):
    status, said = run("~duck.obj")
    assert status == 1 and "~duck.obj: there is no such file" in said
    assert run("Render", "-o", "~Pictures/a.png", *TINY)[0] == 0
    assert (tmp_path / "~Pictures" / "a.png").exists()


def test_an_error_does_not_share_the_progress_bar_s_line(run, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Image.Image, "save", fail)
    status, said = run("render", "-o", "a.gif", "--seconds", "1", *TINY)
    assert status == 1 and said.split("\n")[-2].startswith("balloon: cannot write the clip's frames in")


@pytest.mark.parametrize(
    ("module", "how"), [("argparse", "raised"), ("numpy", "disguised"), ("PIL", "swallowed")]
)
def test_ctrl_c_during_any_import_gives_one_line(tmp_path, module, how):
    code = f"""
import signal, sys
class Trap:
    def find_spec(self, name, *_):
        if name == "{module}":
            {how}()
def raised(*_):
    signal.raise_signal(signal.SIGINT)
def disguised():
    try:
        raised()
    except KeyboardInterrupt:
        raise ImportError("a C extension failed") from None
swallowed = type("Finalised", (), {{"__del__": raised}})
sys.meta_path.insert(0, Trap())
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from balloon_app.cli import main
sys.exit(main(["render", "-o", "a.wav"]))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "balloon: interrupted\n")


@pytest.mark.parametrize("where", ["GL", "Python"])
def test_running_out_of_memory_gets_one_line_and_leaves_no_file(run, tmp_path, monkeypatch, where):
    import moderngl

    def refuse(*_, **__):
        if where == "GL":  # as Mesa does when it cannot find an attachment's storage
            raise moderngl.Error("the framebuffer is not complete (INCOMPLETE_ATTACHMENT)")
        raise MemoryError

    monkeypatch.setattr(moderngl.Context, "depth_renderbuffer", refuse)
    status, said = run("render", "-o", "big.png", *TINY)
    assert status == 1 and said.splitlines()[-1].startswith("balloon: there is not enough memory")
    assert list(tmp_path.glob("*.png")) == []
