"""An SVG as pixels, from its own bytes and the computer's fonts: no other file or address is read."""

import base64
import gzip
import io
import math
import re
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image, ImageOps

from balloon_app.base.errors import UserError
from balloon_app.base.resources import font_file
from balloon_app.base.text import folded, visible
from balloon_app.making.pictures.css import Style, flatten_styles, href_of, tag_of
from balloon_app.making.pictures.reading import read_picture
from balloon_app.making.text import fonts
from balloon_app.making.text.shaping import named

MAX_BYTES = 20 * 2**20
MAX_DEPTH = 500  # of elements
_MOST_EMBEDDED = 4  # SVGs within one another
_STACK = 128 * 2**20  # bytes: resvg calls itself for each group
_SIDES = (400, 2048)  # pixels, with many filters and with few
_FEW_FILTERS = 3
_THINNEST = 0.004  # of the drawing's size: a line that is any thinner is drawn this wide
_FAMILY = "Source Sans Pro"
_STYLES = ("Regular", "Bold", "It")
_SVG = "http://www.w3.org/2000/svg"
_DATA = re.compile(r"\s*data:([^,]*),(.*)", re.DOTALL | re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PIXELS = {"mm": 3.7795, "cm": 37.795, "in": 96.0, "pt": 1.3333, "pc": 16.0, "em": 16.0}
_SHAPES = ("path", "line", "polyline", "polygon", "rect", "circle", "ellipse", "use")


def read_svg(data: bytes, side: int) -> tuple[Image.Image, list[str]]:
    """RGBA, and what the user should be told. For a worker, since it alters the limits of the process."""
    sys.setrecursionlimit(20 * MAX_DEPTH)
    threading.stack_size(_STACK)
    notes: list[str] = []
    with ThreadPoolExecutor(1) as thread:
        image = thread.submit(_drawn, data, side, notes, 0).result()
    corners = [image.getpixel((x, y)) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    if min(min(corner) for corner in corners) < 240:  # type: ignore[arg-type]
        # All that is drawn is the subject, even if it fills the page. Only white is taken for paper.
        image = ImageOps.expand(image, max(image.size) // 64 + 1)
    return image, list(dict.fromkeys(notes))


def _drawn(data: bytes, side: int, notes: list[str], depth: int) -> Image.Image:
    try:
        root = _parsed(data)
        styles, faces = flatten_styles(root)
        _refuse_web_pages(root)
        for element in root.iter():
            if tag_of(element) in ("image", "feImage"):
                _embed(element, side, notes, depth)
        _widen_hairlines(root, styles, _page_size(root), {"stroke-width": "1"})
        filters = sum(
            "filter" in element.attrib or "filter" in styles.get(element, ()) for element in root.iter()
        )
        side = min(
            side, max(round(_SIDES[1] * math.sqrt(_FEW_FILTERS / max(filters, _FEW_FILTERS))), _SIDES[0])
        )
        with tempfile.TemporaryDirectory() as folder:
            png = resvg_py.svg_to_bytes(
                ElementTree.tostring(root, encoding="unicode"),
                width=side,
                height=side,
                dpi=96,
                background=styles[root].get("background-color"),
                skip_system_fonts=True,
                font_files=_fonts_for(root, styles, _embedded_fonts(faces, Path(folder))),
                **dict.fromkeys(  # type: ignore[arg-type]
                    (
                        f"{kind}_family"
                        for kind in ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
                    ),
                    _FAMILY,
                ),
            )
    except UserError:
        raise
    except (ElementTree.ParseError, LookupError, RecursionError, ValueError, OSError, EOFError) as error:
        raise UserError(f"it is not an SVG that can be drawn ({error})") from None
    return read_picture(png)


def _parsed(data: bytes) -> Element:
    if data[:2] == b"\x1f\x8b":
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UserError(f"it is too large: the limit for an SVG is {MAX_BYTES >> 20} MB")
    root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise UserError(f"its groups lie too deep within one another: the limit is {MAX_DEPTH}")
    if root.tag == "svg":
        root.set("xmlns", _SVG)
    return root


def _refuse_web_pages(root: Element) -> None:
    """Unless plain shapes stand by for one, as diagram editors arrange."""
    for parent in root.iter():
        for page in (child for child in parent if tag_of(child) == "foreignObject"):
            if tag_of(parent) == "switch" and parent[-1] is not page:
                parent.remove(page)
            elif words := " ".join("".join(page.itertext()).split()) or len(page):
                what = f"its text {words!r:.40}" if isinstance(words, str) else "part of it"
                raise UserError(f"{what} is HTML (a foreignObject), which only a browser draws: export a PNG")


def _contents(address: str) -> bytes | None:
    """Of a data: address."""
    if not (match := _DATA.fullmatch(address)):
        return None
    content = unquote_to_bytes(match[2])
    return base64.b64decode(content + b"==") if match[1].lower().endswith("base64") else content


def _embed(element: Element, side: int, notes: list[str], depth: int) -> None:
    """Leave a picture element only what is embedded in it, as a PNG. No other element loads anything."""
    addresses = []
    while name := href_of(element):
        addresses.append(element.attrib.pop(name))
    for address in addresses[:1]:
        if (data := _contents(address)) is None:
            if address.startswith("#") and tag_of(element) == "feImage" and not Path(address).exists():
                element.set("href", address)
            else:
                notes.append("the pictures that it links to are left out: embed them")
            return
        if depth == _MOST_EMBEDDED:
            raise UserError(f"its pictures lie too deep within one another: the limit is {_MOST_EMBEDDED}")
        try:
            is_svg = "svg" in address.partition(",")[0].lower() or data.lstrip()[:1] == b"<"
            image = _drawn(data, side, notes, depth + 1) if is_svg else read_picture(data, _SIDES[1])
        except UserError as error:
            raise UserError(f"a picture within it cannot be used: {error}") from None
        image.save(png := io.BytesIO(), "PNG", compress_level=1)
        element.set("href", "data:image/png;base64," + base64.b64encode(png.getvalue()).decode())


def _length(text: str, whole: float) -> float:
    number, unit = _NUMBER.match(text := text.strip()), text[-2:].lower()
    return (
        float(number[0]) * (whole / 100 if text.endswith("%") else _PIXELS.get(unit, 1.0))
        if number
        else whole
    )


def _page_size(element: Element) -> float:
    """Its longer side, in its own units."""
    sides = [float(number) for number in _NUMBER.findall(element.get("viewBox", ""))[2:4]]
    return max(sides or [_length(element.get(name, ""), 100) for name in ("width", "height")])


def _widen_hairlines(element: Element, styles: dict[Element, Style], page: float, inherited: Style) -> None:
    """`page` is the drawing's size in the units of this element's parent."""
    own = {**element.attrib, **styles.get(element, {})}
    if tag_of(element) in ("defs", "pattern", "marker", "symbol", "mask", "clipPath"):
        return  # How large these are depends on where they are used.
    for kind, arguments in re.findall(r"(scale|matrix)\s*\(([^)]*)\)", own.get("transform", "")):
        numbers = [float(number) for number in _NUMBER.findall(arguments)] or [1.0]
        area = (
            numbers[0] * numbers[3] - numbers[1] * numbers[2]
            if kind == "matrix"
            else numbers[0] * numbers[-1]
        )
        page /= math.sqrt(abs(area)) or 1.0
    width = own.get("stroke-width", "inherit")
    inherited = inherited if width == "inherit" else {"stroke-width": width}
    if tag_of(element) in _SHAPES and 0 < _length(inherited["stroke-width"], page) < _THINNEST * page:
        element.set("style", f"{element.get('style', '')};stroke-width:{_THINNEST * page:g}".lstrip(";"))
    for child in element:
        zoom = 1.0
        if tag_of(child) == "svg" and "viewBox" in child.attrib:
            zoom = max(_length(child.get(name, "100%"), page) for name in ("width", "height")) / (
                _page_size(child) or 1
            )
        _widen_hairlines(child, styles, page / (zoom or 1.0), inherited)


def _embedded_fonts(faces: list[Style], folder: Path) -> list[fonts.Font]:
    """Each as a file, under the name that the drawing calls it by."""
    from fontTools.ttLib import TTFont

    found = []
    for index, face in enumerate(faces):
        if address := re.search(r"data:[^\"')]*", face.get("src", "")):
            family, path = face.get("font-family", "").strip("\"'"), folder / f"{index}.ttf"
            try:
                font = TTFont(io.BytesIO(fonts.unpacked(_contents(address[0]) or b"")), recalcBBoxes=False)
                font["name"].names = []
                for name in (1, 4, 6):
                    font["name"].setName(family, name, 3, 1, 0x409)
                font.save(path)
            except Exception:  # Its parsers raise many kinds.
                raise UserError(f"the font {family!r:.40} within it is damaged") from None
            found.append(fonts.typeface(path))
    return found


def _fonts_for(root: Element, styles: dict[Element, Style], embedded: list[fonts.Font]) -> list[str]:
    """Files that between them have all its text, in the fonts that it asks for if the computer has those."""
    text = "".join("".join(element.itertext()) for element in root.iter() if tag_of(element) == "text")
    if not (characters := sorted(set("".join(visible(text).split())))):
        return []
    asked = ",".join({**one.attrib, **styles.get(one, {})}.get("font-family", "") for one in root.iter())
    families = {folded(name.strip(" \"'")) for name in asked.split(",")}
    chosen = [*embedded, fonts.built_in("SourceSansPro-Regular")]
    chosen += [font for font in fonts.installed() if folded(font.family) in families]
    for character in characters:
        if not any(font.has(character) for font in chosen):
            able = [font for font in fonts.installed() if font.has(character)]
            if not able:
                raise UserError(
                    f"no font on this computer has its {named(character)}: turn its text into paths"
                )
            chosen.append(max(able, key=lambda font: sum(map(font.has, characters))))
    ours = [str(font_file(f"SourceSansPro-{style}")) for style in _STYLES]
    return list(dict.fromkeys([*ours, *(font.file.path for font in chosen)]))
