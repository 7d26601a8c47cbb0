import numpy as np
import pytest
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.cave.wfc.sample import load_sample

CELLS = load_sample("classic")[1]
PAINTS = {
    "pure": [(0, 0, 0), (0, 255, 0), (255, 0, 0)],
    "MS Paint": [(0, 0, 0), (34, 177, 76), (237, 28, 36)],
    "web colours": [(0, 0, 0), (0, 128, 0), (139, 0, 0)],
    "lime on white": [(255, 255, 255), (181, 230, 29), (255, 59, 48)],
}


def painted(paints="pure"):
    return Image.fromarray(np.array(PAINTS[paints], np.uint8)[CELLS])


def test_green_is_wall_red_is_hazard_and_black_is_empty():
    assert np.bincount(CELLS.ravel()).tolist() == [454, 559, 11]


@pytest.mark.parametrize("paints", PAINTS)
@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "RGB"), ("Höhle.PNG", "P"), ("a.png", "RGBA"), ("a.bmp", "RGB"), ("a.gif", "P")],
)
def test_every_way_of_saving_gives_the_same_cells(tmp_path, paints, name, mode):
    painted(paints).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert np.array_equal(load_sample(tmp_path / name)[1], CELLS)


def test_transparent_is_empty_whatever_colour_it_hides(tmp_path):
    pixels = np.array([(0, 255, 0, 0), (0, 255, 0, 255), (255, 0, 0, 255)], np.uint8)[CELLS]
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert np.array_equal(load_sample(tmp_path / "a.png")[1], CELLS)


@pytest.mark.parametrize("paints", ["pure", "MS Paint"])
@pytest.mark.parametrize("quality", [75, 95])
def test_jpeg_smear_is_undone(tmp_path, paints, quality):
    painted(paints).save(tmp_path / "a.jpg", quality=quality)
    cells = load_sample(tmp_path / "a.jpg")[1]
    assert (cells == CELLS).mean() > 0.985
    assert (cells[CELLS == 2] == 2).mean() > 0.5


def test_a_photo_is_turned_as_its_viewer_shows_it(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3
    painted().rotate(180).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(load_sample(tmp_path / "a.png")[1], CELLS)


@pytest.mark.parametrize(
    ("size", "colour", "message"),
    [
        ((20, 20), "black", "no walls: paint walls green"),
        ((20, 20), "white", "no walls"),
        ((20, 20), "red", "no walls"),
        ((20, 20), "green", "no open space"),
        ((20, 20), "blue", "100% of .* other colours, such as #0000ff"),
        ((257, 20), "green", "too large at 257×20 .* 256×256"),
        ((2, 2), "green", "too small"),
    ],
)
def test_a_useless_picture_says_what_to_change(tmp_path, size, colour, message):
    Image.new("RGB", size, colour).save(tmp_path / "a.png")
    with pytest.raises(UserError, match=message):
        load_sample(tmp_path / "a.png")


def test_a_file_that_is_no_image_says_what_to_change(tmp_path):
    path = tmp_path / "a.png"
    with pytest.raises(UserError, match="does not exist"):
        load_sample(path)
    with pytest.raises(UserError, match="is not a file"):
        load_sample(tmp_path)
    painted().save(path)
    for content in (path.read_bytes()[:90], b"", b"my cave"):
        path.write_bytes(content)
        with pytest.raises(UserError, match="save it as PNG, BMP, GIF or JPEG"):
            load_sample(path)
