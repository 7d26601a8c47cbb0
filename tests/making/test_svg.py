"""An SVG comes out as a browser shows it, or is refused with its cause. None can crash or hang the caller."""

import base64
import io
import os
import time
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image
from support.sewn import cut_area
from support.wine import UNDER_WINE

from balloon_app import Skin
from balloon_app.base.worker import Limits, Worker
from balloon_app.making.pictures import opening
from balloon_app.making.pictures.printing import printed_skin

pytestmark = pytest.mark.skipif(UNDER_WINE, reason="resvg needs a DLL that Wine 8 lacks")
GREEN = (34, 170, 68)
DISC = '<circle cx="50" cy="50" r="40" {}/>'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def drawn(body):
    return np.asarray(opening.open_picture(svg(body).encode(), ".svg", 200)[0])


def styled(sheet, attributes=""):
    return f"<style>{sheet}</style>" + DISC.format(attributes)


def embedded(kind, data):
    return (
        f'<image width="100" height="100" href="data:image/{kind};base64,{base64.b64encode(data).decode()}"/>'
    )


def green(kind):
    Image.new("RGB", (8, 8), GREEN).save(file := io.BytesIO(), kind)
    return file.getvalue()


GREEN_DISC = DISC.format('fill="#2a4"')
GREEN_IN_THE_MIDDLE = {
    "variable": styled(":root{--a:#2a4}", 'fill="var(--a)"'),
    "fallback": DISC.format('style="fill:var(--no, var(--nor, #2a4))"'),
    "channels": styled("svg{--a:34 170 68} circle{fill:rgb(var(--a) / 100%)}"),
    "unset": '<g fill="#2a4">' + DISC.format('style="fill:var(--no)"') + "</g>",
    "each use": "<defs>"
    + DISC.format('id="d" fill="var(--a, red)"')
    + '</defs><use href="#d" style="--a:#2a4"/>',
    "light-dark": DISC.format('style="fill:light-dark(rgb(34, 170, 68), red)"'),
    "dark scheme": styled("circle{fill:#2a4} @media (prefers-color-scheme: dark){circle{fill:red}}"),
    "light scheme": styled("@media (prefers-color-scheme: light){circle{fill:#2a4}}"),
    "display-p3": DISC.format('fill="#f00" style="fill:#f00;fill:color(display-p3 0.3245 0.6572 0.3179)"'),
    "oklch": DISC.format('fill="oklch(0.648 0.1813 146.9)"'),
    "mix": DISC.format('fill="color-mix(in srgb, #0f0 50%, #445588)"'),
    "important": styled("circle:not(.x){fill:#2a4 !important}", 'style="fill:red"'),
    "gradient": '<linearGradient id="g" style="--a:#2a4"><stop stop-color="var(--a)"/></linearGradient>'
    + DISC.format('fill="url(#g)"'),
    "moved": '<circle r="9" fill="#2a4" style="transform:translateX(50px) translateY(50px) rotate(5deg)"/>',
    "svg within": embedded("svg+xml", svg(styled(":root{--a:#2a4}", 'fill="var(--a)"')).encode()),
    "svg as text": f'<image width="100" height="100" href="data:image/svg+xml,{quote(svg(GREEN_DISC))}"/>',
    "bmp within": embedded("bmp", green("BMP")),
    "avif within": embedded("avif", green("AVIF")),
    "switch": f"<switch><foreignObject>words</foreignObject>{GREEN_DISC}</switch>",
    "deep": "<g>" * 450 + GREEN_DISC + "</g>" * 450,
    "borrowed font": '<text x="25" y="70" font-size="50" fill="#2a4">誕</text>',
}


@pytest.mark.parametrize("name", GREEN_IN_THE_MIDDLE)
def test_it_is_drawn_in_the_right_colour(name):
    pixels = drawn(GREEN_IN_THE_MIDDLE[name])
    assert pixels[len(pixels) // 2, len(pixels) // 2].tolist() == pytest.approx((*GREEN, 255), abs=4)


def test_a_font_within_it_is_used():
    font = base64.b64encode(Path(os.environ["BALLOON_FONT_DIRS"], "script.TTF").read_bytes()).decode()
    sheet = f'<style>@font-face{{font-family:"Own";src:url(data:font/ttf;base64,{font})}}</style>'
    ink = drawn(f'{sheet}<text y="80" font-size="100" font-family="Own">m</text>')[..., 3] > 127
    assert ink.sum() == pytest.approx(80 * 10 + 12 * 80, rel=0.05)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<foreignObject><div>Ana</div></foreignObject>", "'Ana' is HTML"),
        ('<text y="50">猫</text>', "no font .*U.732B"),
        (DISC.format('fill="sunshine"'), "colour that is not known: 'sunshine'"),
        (DISC.format('style="r:calc(1px + 2em)"'), "calc"),
        (styled("svg{--a:var(--b);--b:var(--a)}", 'fill="var(--a)"'), "circle"),
        (embedded("png", b"nonsense"), "picture within it"),
        ("<g>" * 5000 + "</g>" * 5000, "too deep"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(body, cause):
    with pytest.raises(ValueError, match=cause):
        drawn(body)


@pytest.mark.parametrize("frame", ['stroke-width="0.01"', 'stroke-width="1" transform="scale(.01)"'])
def test_a_hairline_beside_solid_ink_is_an_outline(frame):
    side = 9000 if "scale" in frame else 90
    body = (
        f'<circle cx="50" cy="50" r="9"/><path d="M1 1H{side}V{side}H1Z" fill="none" stroke="red" {frame}/>'
    )
    assert cut_area(Skin(*printed_skin(svg(body).encode(), ".svg", 300, 1.0).mesh)) > 0.95


@pytest.mark.parametrize(("fill", "area"), [("#26e", 1.0), ("white", np.pi / 4)])
def test_what_fills_the_page_is_part_of_the_drawing_unless_it_is_white(fill, area):
    data = svg(f'<rect width="100" height="100" fill="{fill}"/>{GREEN_DISC}').encode()
    assert cut_area(Skin(*printed_skin(data, ".svg", 300, 1.0).mesh)) == pytest.approx(area, abs=0.03)


def test_a_slow_picture_is_refused_at_the_limit_and_the_next_opens(monkeypatch):
    blurred = '<filter id="f"><feMorphology radius="40"/></filter>' + DISC.format('filter="url(#f)"') * 3
    with monkeypatch.context() as patch, pytest.raises(ValueError, match=r"limit of 0\.7 s"):
        patch.setattr(opening, "LIMITS", Limits(0.7, 2**31))
        opening.open_picture(svg(blurred).encode(), ".svg")
    assert drawn(GREEN_DISC).any()


def test_a_job_that_takes_too_much_memory_crashes_or_stalls_is_ended():
    worker = Worker("it failed")
    with pytest.raises(ValueError, match="limit of 100 MB"):
        worker.call_within(Limits(20, 100 * 2**20), np.ones, 40_000_000)
    with pytest.raises(ValueError, match="stopped early"):
        worker.call_within(Limits(20, 2**30), os._exit, 1)
    with pytest.raises(ValueError, match="it failed"):
        worker.call_within(Limits(0.1, 2**30), time.sleep, 100)
    worker.close()
