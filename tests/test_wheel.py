"""The wheel, installed and run from another folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.desktop import App, Desktop, without_display
from support.wine import UNDER_WINE

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(
    UNDER_WINE,
    reason="pip cannot build a wheel under Wine, which lacks CopyFile2",
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    site = folder / "site"
    subprocess.run([*pip, "install", "--no-deps", "--no-compile", "--target", site, wheel], check=True)
    for compiled in (ROOT / "balloon_app").rglob("*.kernel"):  # Lend it the checkout's, to save time.
        twin = site / compiled.relative_to(ROOT)
        if twin.parent.parent.exists():
            twin.parent.mkdir(exist_ok=True)
            shutil.copy(compiled, twin)
    return site


def installed(site, tmp_path):
    return {"PYTHONPATH": str(site), "BALLOON_CONFIG_DIR": str(tmp_path / "config")}


def test_it_holds_every_shader_and_asset_and_finds_them_there(site, tmp_path):
    for folder in ("shaders", "assets"):
        wanted = {path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file()}
        assert wanted and all((site / "balloon_app" / path).is_file() for path in wanted)
    probe = "from balloon_app.base.resources import ASSETS; print(ASSETS)"
    found = subprocess.check_output(
        [sys.executable, "-c", probe], cwd=tmp_path, env=os.environ | installed(site, tmp_path), text=True
    )
    assert Path(found.strip()) == (site / "balloon_app" / "assets").resolve()


def test_python_m_renders_a_balloon(site, tmp_path):
    command = [sys.executable, "-m", "balloon_app", "render", "-o", "a.png", "--size", "64x64"]
    subprocess.run(command, cwd=tmp_path, env=without_display() | installed(site, tmp_path), check=True)
    with Image.open(tmp_path / "a.png") as image:
        red, green, _ = np.asarray(image)[28:36, 28:36].mean(axis=(0, 1))
    assert red > 2 * green


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and xdotool")
def test_the_balloon_command_opens_the_window(site, tmp_path):
    desktop = Desktop(tmp_path)
    try:
        options = {"env": installed(site, tmp_path), "command": [site / "bin" / "balloon"]}
        with App(desktop, tmp_path / "out", "--size", "320x240", "--mute", **options) as app:
            assert len(app.loaded().skin()) == 2562
            app.do("key ctrl+q")
            assert app.exit_status() == 0
    finally:
        desktop.close()
