import base64
import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageDraw
from support.sewn import cut_area, holes
from support.wine import UNDER_WINE

from balloon_app import Foil, Skin, World
from balloon_app.making.pictures.fitting import Fit
from balloon_app.making.pictures.printing import print_picture, printed_skin

RED, BLUE = (220, 30, 40), (30, 60, 200)
FLAG = [(40, 20), (160, 20), (160, 80), (80, 80), (80, 220), (40, 220)]  # 120 by 200, and no way symmetric
FLAG_SHARE = (120 * 60 + 40 * 140) / 200**2
SHAPES = (
    '<path d="M40 20H160V80H40Z" fill="rgb(220,30,40)"/><path d="M40 79H80V220H40Z" fill="rgb(30,60,200)"/>'
)


def flag(background=(0, 0, 0, 0)):
    image = Image.new("RGBA", (200, 240), background)
    pen = ImageDraw.Draw(image)
    pen.rectangle((40, 20, 159, 79), RED)
    pen.rectangle((40, 80, 79, 219), BLUE)
    return image


def on_white():
    return flag("white").convert("RGB")


def encoded(image, kind="PNG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def svg(body, head='xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 240"'):
    return f'<svg {head} xmlns:xlink="http://www.w3.org/1999/xlink">{body}</svg>'


@pytest.fixture
def load(tmp_path):
    def load(data, name="picture.png", **options):
        if UNDER_WINE and name.endswith(".svg"):
            pytest.importorskip("resvg_py", exc_type=ImportError)  # Wine 8 lacks a DLL that it needs.
        (tmp_path / name).write_bytes(data)
        return Skin.load(tmp_path / name, **{"vertices": 600, "size": 1.0, **options})

    return load


def colour_at(skin, x, y):
    return 255 * skin.colours[np.linalg.norm(skin.vertices[:, :2] - (x, y), axis=1).argmin()]


def assert_flag(skin, coloured=True):
    assert np.ptp(skin.vertices, axis=0) == pytest.approx((0.6, 1, 0), abs=0.015)
    assert cut_area(skin) == pytest.approx(FLAG_SHARE, rel=0.05)
    assert skin.vertices[skin.vertices[:, 1] < 0, 0].max() < -0.08
    if coloured:
        assert colour_at(skin, 0.3, 0.5) == pytest.approx(RED, abs=20)
        assert colour_at(skin, -0.2, -0.3) == pytest.approx(BLUE, abs=20)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(on_white().rotate(90, expand=True), "JPEG", exif=exif)


def small_in_a_large_photo():
    photo = Image.new("RGB", (8000, 6000), "white")
    photo.paste(on_white().resize((1000, 1200), Image.Resampling.NEAREST), (5000, 1000))
    return encoded(photo, "JPEG")


PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SAVED = {
    "clear.png": lambda: encoded(flag()),
    "palette.png": lambda: encoded(flag().quantize(8)),
    "profile.png": lambda: encoded(flag(), icc_profile=PROFILE),
    "bad profile.png": lambda: encoded(flag(), icc_profile=b"nonsense"),
    "green screen.png": lambda: encoded(flag((20, 200, 60))),
    "really a jpeg.png": lambda: encoded(on_white(), "JPEG"),
    "TURNED.JPG": turned,
    "cmyk.jpeg": lambda: encoded(on_white().convert("CMYK"), "JPEG"),
    "48 megapixels.jpg": small_in_a_large_photo,
    "clear.webp": lambda: encoded(flag(), "WEBP"),
    "moving.gif": lambda: encoded(flag(), "GIF", save_all=True, append_images=[flag("black")]),
    "fades in.gif": lambda: encoded(
        Image.new("RGBA", (200, 240)), "GIF", save_all=True, append_images=[flag()]
    ),
    "fades in.webp": lambda: encoded(
        Image.new("RGB", (200, 240), "white"),
        "WEBP",
        save_all=True,
        append_images=[Image.blend(Image.new("RGB", (200, 240), "white"), on_white(), 0.3), on_white()],
    ),
    "clear.avif": lambda: encoded(flag(), "AVIF"),
    "paint.bmp": lambda: encoded(on_white(), "BMP"),
    "turned.heic": (Path(__file__).parents[1] / "fixtures/turned-flag.heic").read_bytes,
    "plain.svg": lambda: svg(SHAPES).encode(),
    "utf-16.svg": lambda: svg(SHAPES).encode("utf-16"),
    "pasted.svg": lambda: ("\n" + svg(SHAPES, 'width="10mm" height="12mm" viewBox="0 0 200 240"')).encode(),
    "embedded.svg": lambda: svg(
        f'<image xlink:href="data:image/png;base64,{base64.encodebytes(encoded(flag())).decode()}"/>'
    ).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_picture_gives_its_outline_and_colours_however_it_was_saved(load, name):
    assert_flag(load(SAVED[name](), name, up="z"))


def test_sixteen_bit_grey_keeps_its_greys(load):
    grey = np.where(np.asarray(flag())[..., 3], 0x6000, 0xF000).astype(np.uint16)
    skin = load(encoded(Image.fromarray(grey)))
    assert_flag(skin, coloured=False)
    assert skin.colours == pytest.approx(0x60 / 255, abs=0.02)


def test_a_pen_line_on_unevenly_lit_paper_stands_for_what_it_nearly_encloses(load):
    page = Image.new("L", (800, 960), 255)
    ImageDraw.Draw(page).line([(4 * x, 4 * y) for x, y in [(43, 20), *FLAG[1:], (40, 20)]], 50, 5)
    y, x = np.mgrid[-1:1:960j, -1:1:800j]
    light = 0.85 + 0.1 * x - 0.07 * (x * x + y * y) + np.random.default_rng(0).normal(0, 0.02, x.shape)
    photo = (np.asarray(page) * light)[..., None] * (1, 0.97, 0.9)
    skin = load(encoded(Image.fromarray(photo.clip(0, 255).astype(np.uint8)), "JPEG"))
    assert_flag(skin, coloured=False)
    assert holes(skin) == 0


@pytest.mark.parametrize(("background", "width", "count"), [(0, 50, 1), (0, 3, 0), ("white", 50, 0)])
def test_only_a_clear_gap_in_a_solid_shape_is_a_hole(load, background, width, count):
    image = Image.new("RGBA", (240, 240), background)
    ImageDraw.Draw(image).ellipse((20, 20, 219, 219), outline=RED, width=width)
    skin = load(encoded(image))
    assert holes(skin) == count
    assert cut_area(skin) == pytest.approx(np.pi / 4 * (1 - count / 4), rel=0.03)


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.integers(0, 99)] * 4, st.integers(1, 30)), min_size=1, max_size=25))
def test_any_scribble_becomes_one_balloon(lines):
    image = Image.new("RGBA", (100, 100))
    for *ends, width in lines:
        ImageDraw.Draw(image).line(ends, RED, width)
    skin = Skin(*printed_skin(encoded(image), ".png", 400, 0.3).mesh)
    assert np.ptp(skin.vertices, axis=0).max() == pytest.approx(0.3)
    assert holes(skin) >= 0


def test_photographed_paper_is_whitened_and_any_picture_can_go_on_a_disc():
    dim = np.asarray(on_white()) * (0.8, 0.76, 0.7) + np.random.default_rng(0).normal(0, 3, (240, 200, 1))
    data = encoded(Image.fromarray(dim.clip(0).astype(np.uint8)))
    assert_flag(Skin(*printed_skin(data, ".png", 600, 1.0).mesh))
    assert cut_area(Skin(*printed_skin(data, ".png", 300, 1.0, "round").mesh)) == pytest.approx(
        0.78, abs=0.02
    )


def test_a_photo_goes_on_a_disc_or_a_heart_and_stays_sharp():
    pixels = (
        np.random.default_rng(0).integers(0, 256, (6, 9, 3), dtype=np.uint8).repeat(150, 0).repeat(150, 1)
    )
    for blank in ("round", "heart"):
        mesh, _ = printed_skin(encoded(Image.fromarray(pixels)), ".png", 900, 0.4, blank)
        x, y, _ = mesh.vertices.T
        if blank == "round":
            assert cut_area(Skin(*mesh)) == pytest.approx(np.pi * 0.2**2, rel=0.01)
        else:
            assert y[abs(x) < 0.01].max() < y.max() - 0.03 and abs(x[y.argmin()]) < 0.02
        printed = mesh.texture.pixels
        column, row = (mesh.texture.uv.reshape(-1, 2) * (len(printed) - 0.1)).astype(int).T
        at_corners, on_seam = printed[row, column], mesh.vertices[mesh.faces.ravel(), 2] == 0
        assert not at_corners[on_seam, 3].any() and 0.45 < np.mean(at_corners[:, 3] == 255) < 0.7
        assert np.median(abs(at_corners[:, :3] / 255 - mesh.colours[mesh.faces.ravel()])) < 0.02
        across = printed[len(printed) // 2 + 20]
        unmixed = (across[across[:, 3] == 255, None, :3] == pixels[::150, ::150].reshape(-1, 3)).all(axis=2)
        assert unmixed.any(axis=1).mean() > 0.93 and unmixed.any(axis=0).sum() >= 5


@pytest.mark.parametrize("blank", ["heart", "round", "outline"])
def test_a_print_is_undistorted_from_the_front_once_it_is_full(blank):
    skin = Skin(*print_picture(flag(), 1200, 0.7, Fit(blank)).mesh)
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(skin, Foil(webbed=True))  # as the toy has it
    world.step(70)
    printed = (skin.texture.uv * skin.texture.pixels.shape[1::-1]).reshape(-1, 2) @ (1, -1j)
    seen = balloon.positions[skin.faces.ravel(), :2] @ (1, 1j)
    misses = abs(np.polyval(np.polyfit(printed, seen, 1), printed) - seen)  # from a true copy, of any size
    assert np.quantile(misses, 0.95) < 0.015 * np.ptp(seen.imag)


def test_a_photo_is_panned_and_zoomed_within_its_balloon():
    def middle_and_side(fit):
        pixels = print_picture(flag("white"), 200, 1.0, fit).mesh.texture.pixels
        return [tuple(pixels[len(pixels) // 2, int(share * len(pixels)), :3]) for share in (0.5, 0.85)]

    assert middle_and_side(Fit("round", (0.3, 0.6), 1.0)) == [BLUE, (255, 255, 255)]
    assert middle_and_side(Fit("round", (0.5, 0.2), 4.0)) == [RED, RED]


@pytest.mark.parametrize(
    "element",
    [
        '<image width="200" height="240" href="{}"/>',
        '<image width="200" height="240" xlink:href="file://{}"/>',
        '<filter id="f"><feImage xlink:href="{}"/></filter><rect width="200" height="240" filter="url(#f)"/>',
    ],
)
def test_an_svg_shows_no_other_file(load, tmp_path, element):
    Image.new("RGB", (200, 240), "green").save(other := tmp_path / "other.png")
    with pytest.warns(UserWarning, match="left out"):
        assert_flag(load(svg(SHAPES + element.format(other.as_posix())).encode(), "linked.svg"))


def test_an_svg_includes_no_other_file(load, tmp_path):
    (other := tmp_path / "other.xml").write_text(SHAPES)
    with pytest.raises(ValueError, match="not an SVG"):
        load(f'<!DOCTYPE svg [<!ENTITY o SYSTEM "{other.as_uri()}">]>{svg("&o;")}'.encode(), "entity.svg")


def test_an_svg_has_its_text_in_any_font(load):
    skin = load(svg('<text y="200" font-size="200" font-family="Arial">L</text>').encode(), "text.svg")
    assert np.ptp(skin.vertices[:, 0]) == pytest.approx(0.56, abs=0.05)


def claiming(side):
    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0)
    png = encoded(flag())
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.png", b"", "damaged"),
        ("cut.jpg", turned()[:1200], "damaged"),
        ("cut.heic", SAVED["turned.heic"]()[:600], "damaged"),
        ("clear.png", encoded(Image.new("RGBA", (9, 9))), "wholly transparent"),
        ("large.png", claiming(11_000), "120 megapixels"),
        ("vast.png", claiming(60_000), "120 megapixels"),
        ("page.svg", b"<html/>", "not an SVG"),
        ("empty.svg", svg("").encode(), "wholly transparent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_picture_is_refused_by_name_and_cause(load, name, data, cause):
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        load(data, name)


def test_only_a_heic_loads_its_decoder(tmp_path):
    flag().save(tmp_path / "flag.png")
    code = "import sys; from balloon_app import Skin; Skin.load(sys.argv[1], 200); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "flag.png"], text=True).split()
    assert "contourpy" in loaded and "pillow_heif" not in loaded
