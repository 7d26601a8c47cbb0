"""An SVG as pixels. It is drawn from its own bytes alone: no other file and no address is read."""

import base64
import re
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.resources import font_file
from balloon_app.making.pictures.reading import opened, read_picture

MAX_BYTES = 20 * 2**20
_SIDE = 2048  # pixels
_FAMILY = "Source Sans Pro"
_FONTS = [str(font_file(f"SourceSansPro-{style}")) for style in ("Regular", "Bold", "It")]
_EMBEDDED = re.compile(r"\s*(data:image/(?:png|jpe?g|gif|webp);base64,)([A-Za-z0-9+/=\s]*)")
_SVG = "http://www.w3.org/2000/svg"


def read_svg(data: bytes) -> tuple[Image.Image, list[str]]:
    """RGBA, and what the user should be told."""
    if len(data) > MAX_BYTES:
        raise UserError(f"it is too large: the limit for an SVG is {MAX_BYTES >> 20} MB")
    try:
        root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
        linked = sum(_unlink(element) for element in root.iter())
        if root.tag == "svg":
            root.set("xmlns", _SVG)
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            width=_SIDE,
            height=_SIDE,
            dpi=96,
            skip_system_fonts=True,
            font_files=_FONTS,
            font_family=_FAMILY,
            serif_family=_FAMILY,
            sans_serif_family=_FAMILY,
        )
    except UserError:
        raise
    except (ElementTree.ParseError, LookupError, RecursionError, ValueError) as error:
        raise UserError(f"it is not an SVG that can be drawn ({error})") from None
    return read_picture(png), ["the pictures that it links to are left out: embed them"] * bool(linked)


def _unlink(element: ElementTree.Element) -> bool:
    """Leave a picture element only what is embedded in it. No other element loads anything."""
    if element.tag.rpartition("}")[2] not in ("image", "feImage"):
        return False
    linked = False
    for name in [name for name in element.attrib if name.rpartition("}")[2] == "href"]:
        if embedded := _EMBEDDED.fullmatch(element.attrib.pop(name)):
            # Written anew, for the renderer takes whatever it cannot decode for a file's name.
            pixels = base64.b64decode(embedded[2] + "==")
            opened(pixels)
            element.set(name, embedded[1] + base64.b64encode(pixels).decode())
        else:
            linked = True
    return linked
