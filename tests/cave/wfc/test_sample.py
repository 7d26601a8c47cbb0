import colorsys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from balloon_app.base.errors import UserError
from balloon_app.cave.wfc.sample import load_sample

CELLS = load_sample("classic")[1]
PAINTS = {
    "pure": [(0, 0, 0), (0, 255, 0), (255, 0, 0)],
    "MS Paint": [(0, 0, 0), (34, 177, 76), (237, 28, 36)],
    "web colours": [(0, 0, 0), (0, 128, 0), (139, 0, 0)],
    "lime on white": [(255, 255, 255), (181, 230, 29), (255, 59, 48)],
    "sage and pink": [(0, 0, 0), (156, 175, 136), (255, 192, 203)],
    "nearly black": [(0, 0, 0), (0, 30, 0), (40, 0, 0)],
    "olive on cream": [(255, 253, 230), (128, 128, 0), (128, 0, 0)],
    "on dark green": [(8, 26, 10), (0, 200, 0), (255, 0, 0)],
    "on brown": [(40, 24, 16), (60, 160, 60), (255, 0, 0)],
}
GROTTO = load_sample("grotto")[1]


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


def shades(low, high):
    """Colours with a hue between these, in degrees, from dark to pale."""
    return st.builds(
        lambda hue, saturation, value: np.rint(
            255 * np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))
        ),
        st.floats(low, high),
        st.floats(0.3, 1),
        st.floats(0.2, 1),
    )


@given(
    st.lists(shades(75, 160), min_size=1, max_size=6),
    st.lists(shades(-20, 20), min_size=1, max_size=3),
    st.sampled_from([0, 255]),
)
def test_any_greens_and_any_reds_give_the_same_cells(tmp_path_factory, greens, reds, canvas):
    rows, columns = np.indices(GROTTO.shape)
    layers = [
        np.full(3, canvas),
        np.array(greens)[columns * len(greens) // 64],
        np.array(reds)[rows * len(reds) // 64],
    ]
    path = tmp_path_factory.getbasetemp() / "shades.png"
    Image.fromarray(np.uint8(np.choose(GROTTO[..., None], layers))).save(path)
    assert np.array_equal(load_sample(path)[1], GROTTO)


def test_a_speckled_or_shaded_green_is_all_wall(tmp_path):
    speckles = np.random.default_rng(0).integers(50, 256, GROTTO.shape)
    for green in (speckles, np.linspace(40, 255, 64)):
        pixels = np.dstack([255 * (GROTTO == 2), green * (GROTTO == 1), 0 * GROTTO])
        Image.fromarray(np.uint8(pixels)).save(tmp_path / "a.png")
        assert np.array_equal(load_sample(tmp_path / "a.png")[1], GROTTO)


@pytest.mark.parametrize("canvas", [0, 255])
def test_a_soft_brush_ends_at_half_strength(tmp_path, canvas):
    sharp = Image.fromarray(np.uint8([(canvas,) * 3, (0, 200, 0)])[np.minimum(GROTTO, 1)])
    sharp.filter(ImageFilter.GaussianBlur(0.8)).save(tmp_path / "a.png")
    assert (load_sample(tmp_path / "a.png")[1] == np.minimum(GROTTO, 1)).mean() > 0.98


@pytest.mark.parametrize(
    ("paints", "options"),
    [
        ([(0, 0, 0), (0, 100, 0), (255, 0, 0)], {"quality": 95}),
        ([(0, 0, 0), (0, 255, 0), (139, 0, 0)], {"quality": 85}),
        ([(255, 255, 255), (156, 175, 136), (255, 150, 150)], {"quality": 92}),
        ([(0, 0, 0), (0, 70, 0), (110, 0, 0)], {"quality": 92, "subsampling": 0, "progressive": True}),
        ([(0, 0, 0), (34, 177, 76), (34, 177, 76)], {"quality": 75, "subsampling": 1}),
    ],
    ids=["dark green", "dark red", "pale", "both dark", "no red"],
)
def test_a_jpeg_gives_the_clean_cells(tmp_path, paints, options):
    cells = (GROTTO if paints[1] != paints[2] else np.minimum(GROTTO, 1))[:61, :55]
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(np.uint8(paints)[cells])).save(tmp_path / "a.jpg", exif=exif, **options)
    assert np.array_equal(load_sample(tmp_path / "a.jpg")[1], cells)


def test_a_jpeg_with_two_greens_keeps_both_and_its_hazards(tmp_path):
    shaded = np.where((GROTTO == 1) & (np.arange(64) > 30), 3, GROTTO)
    Image.fromarray(np.uint8([*PAINTS["pure"], (0, 100, 0)])[shaded]).save(tmp_path / "a.jpg", quality=95)
    assert np.array_equal(load_sample(tmp_path / "a.jpg")[1], GROTTO)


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
