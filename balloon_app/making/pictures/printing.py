"""A picture's outline as a flat skin, and the picture as it is printed on that."""

from typing import NamedTuple

import contourpy
import numpy as np
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage

from balloon_app.making import outline, symbols
from balloon_app.making.outline import Shape
from balloon_app.making.pattern import PILLOW_WIDTH, pillow
from balloon_app.making.pictures.fitting import RIM, Blank, Fit, cropped
from balloon_app.making.pictures.opening import open_picture
from balloon_app.making.pictures.paper import Mask, Paper
from balloon_app.making.pictures.subject import Subject, subject_of
from balloon_app.making.sewing import both_sheets, sewable, sewn, sturdy
from balloon_app.making.sheet import triangulate
from balloon_app.mesh.geometry import Floats, MeshArrays
from balloon_app.mesh.texture import SkinTexture

_WORKING_SIDE = 512  # pixels
_PRINT_SIDE = 2048  # pixels at most
_SURROUND = 0.08  # of the subject's size: how much of the picture is kept round it
_RIM_COLOUR = (255, 201, 84)
_UNTOUCHED = Fit()


class PrintedSkin(NamedTuple):
    mesh: MeshArrays
    notes: list[str]  # what the user should be told


def printed_skin(
    data: bytes, suffix: str, vertices: int, size: float, blank: Blank = "outline"
) -> PrintedSkin:
    image, notes = open_picture(data, suffix)
    return PrintedSkin(print_picture(image, vertices, size, Fit(blank)).mesh, notes)


class Print(NamedTuple):
    mesh: MeshArrays
    cut: Mask | None  # what was kept of the whole picture, made small; None if it went on a blank


def print_picture(image: Image.Image, vertices: int, size: float, fit: Fit = _UNTOUCHED) -> Print:
    """Upright in x-y and centred on the origin, with a longest side of `size` metres as it is cut.

    The picture is printed so as to look right from the front once the skin is full.
    """
    subject = subject_of(_working_copy(image), fit.strokes) if fit.blank == "outline" else None
    if subject is None:
        shape, extent = _blank(fit.blank), np.ones(2)
        image = _framed(image, fit)
        colours = _working_copy(image.convert("RGB"))
        mask = np.ones(colours.shape[:2], dtype=bool)
    else:
        image, mask = _closer(image, subject, bool(fit.strokes))
        extent = np.array(image.size) / max(image.size)
        shape, colours = sturdy(_traced(mask, extent), vertices), _bled(_working_copy(image), mask)
        image = _backed(image, colours)
    sheet = triangulate(shape := sewable(shape, vertices, join=True), vertices)
    mesh, plump = sewn(sheet), both_sheets(pillow(sheet, shape), sum(sheet.rim_sizes))
    uv = plump[:, :2] / extent * (1, -1) + (0, 1)  # The back shows the picture as if through the front.
    blur = 0.35 * np.sqrt(2 * mask.sum() / len(plump))
    paint = [
        ndimage.map_coordinates(
            ndimage.gaussian_filter(channel, blur),
            (uv[:, ::-1] * mask.shape - 0.5).T,
            order=1,
            mode="nearest",
        )
        for channel in colours.transpose(2, 0, 1)
    ]
    kept = image.resize(np.clip(extent * min(max(image.size), _PRINT_SIDE), 2, None).astype(int).tolist())
    texture = SkinTexture(np.array(kept), uv[mesh.faces].astype(np.float32))
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    middle, scale = (low + high) / 2, size / (high - low).max()
    flat, filled = (mesh.vertices - middle) * scale, (plump - middle) * scale * PILLOW_WIDTH
    mesh = MeshArrays(flat, mesh.faces, np.column_stack(paint).clip(0, 1), texture, filled)
    return Print(mesh, subject.mask if subject else None)


def _closer(image: Image.Image, subject: Subject, corrected: bool) -> tuple[Image.Image, Mask]:
    """The part of the picture round its subject, cleaned, and the mask for a working copy of that."""
    mask, image = subject.mask, _cleaned(image, subject.paper) if subject.paper else image
    if (box := _surround(mask, image.size)) is None:
        return image, mask
    closer = image.crop(box)
    pixels = _working_copy(closer)
    if not (subject.paper or corrected) and (finer := subject_of(pixels)):
        return closer, finer.mask
    within = (np.divide(box, image.size * 2) * (mask.shape[::-1] * 2)).tolist()
    zoomed = Image.fromarray(mask).convert("L").resize(pixels.shape[1::-1], Image.Resampling.BICUBIC, within)
    return closer, np.asarray(zoomed) > 127


def _working_copy(image: Image.Image) -> Floats:
    width, height = (max(round(side * _WORKING_SIDE / max(image.size)), 1) for side in image.size)
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR)) / 255


def _surround(mask: Mask, size: tuple[int, ...]) -> tuple[int, int, int, int] | None:
    """The box of pixels round a subject that is small in its picture, and so needs a closer look."""
    places = np.argwhere(mask)[:, ::-1]
    low, high = places.min(axis=0), places.max(axis=0) + 1
    if (span := (high - low).max()) > 0.6 * _WORKING_SIDE:
        return None
    scale, room = np.array(size) / mask.shape[::-1], _SURROUND * span + 1
    left, top = np.floor((low - room) * scale).clip(0).astype(int).tolist()
    right, bottom = np.minimum(np.ceil((high + room) * scale), size).astype(int).tolist()
    return left, top, right, bottom


def _traced(mask: Mask, extent: Floats) -> Shape:
    smooth = ndimage.gaussian_filter(np.pad(mask[::-1], 4).astype(float), 1.0)
    lines = contourpy.contour_generator(z=smooth).lines(min(0.5, 0.6 * smooth.max()))
    return outline.filled([(np.asarray(line) - 3.5) * extent / mask.shape[::-1] for line in lines])


def _blank(blank: Blank) -> Shape:
    """The largest of its kind in the unit square."""
    # A heart is plump, with a shallow notch, to leave room for a face.
    shape = symbols.heart(0.45, 0.95) if blank == "heart" else symbols.disc()
    low, high = outline.bounds(shape)
    return [(ring - (low + high) / 2) / (high - low).max() + 0.5 for ring in shape]


def window(blank: Blank, side: int, inset: float = RIM) -> Image.Image:
    """The mask of what shows of a photo on a square this many pixels wide, with a smooth edge."""
    ring = outline.grown(_blank(blank), -inset)[0] * (1, -1) + (0, 1)
    ImageDraw.Draw(opening := Image.new("L", (3 * side, 3 * side))).polygon(
        (3 * side * ring).ravel().tolist(), 255
    )
    return opening.reduce(3)


def _framed(photo: Image.Image, fit: Fit) -> Image.Image:
    """A square with the photo in a window. The rest is clear, or gold where alpha is ignored."""
    side = int(np.clip(min(photo.size) / fit.zoom, _WORKING_SIDE * 2, _PRINT_SIDE))
    opening, square = window(fit.blank, side), Image.new("RGB", (side, side), _RIM_COLOUR)
    # The photo runs on a little under the rim, so that no gold is blended into its edge.
    under = window(fit.blank, side // 4, RIM - 0.01).resize((side, side))
    square.paste(cropped(photo, fit.view(photo.size), side), mask=under)
    square.putalpha(opening)
    return square


def _cleaned(image: Image.Image, paper: Paper) -> Image.Image:
    """As if it were drawn on plain white paper, evenly lit."""
    scale = min(_PRINT_SIDE * 1.5 / max(image.size), 1)
    size = [max(round(side * scale), 1) for side in image.size]

    def enlarged(levels: Floats) -> Image.Image:
        return Image.fromarray(np.rint(255 * levels.clip(0, 1)).astype(np.uint8)).resize(
            size, Image.Resampling.BILINEAR
        )

    light = np.maximum(np.asarray(enlarged(paper.light)), 8, dtype=np.float32)
    even = np.asarray(image.convert("RGB").resize(size), np.float32) * (262 / light)
    clean = Image.fromarray(even.clip(0, 255).astype(np.uint8))
    return ImageChops.screen(clean, enlarged(paper.ruling).convert("RGB")).convert("RGBA")


def _bled(pixels: Floats, mask: Mask) -> Floats:
    """The subject on white, with its colours carried on beyond its edge, so that the seam has no fringe."""
    alpha = pixels[..., 3:] / pixels[..., 3].max()
    core = ndimage.binary_erosion(mask, iterations=4, border_value=1)
    rows, columns = ndimage.distance_transform_edt(
        ~(core if core.any() else mask), return_distances=False, return_indices=True
    )
    return np.asarray((pixels[..., :3] * alpha + 1 - alpha)[rows, columns])


def _backed(image: Image.Image, colours: Floats) -> Image.Image:
    if image.getchannel("A").getextrema() == (255, 255):
        return image.convert("RGB")
    backing = Image.fromarray(np.rint(255 * colours).astype(np.uint8)).resize(
        image.size, Image.Resampling.BILINEAR
    )
    backing.paste(image, mask=image)
    return backing
