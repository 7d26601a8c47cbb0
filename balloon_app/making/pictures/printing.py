"""A picture's outline as a flat skin, and the picture as it is printed on that."""

from typing import Literal, NamedTuple

import contourpy
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

from balloon_app.making import outline, symbols
from balloon_app.making.outline import Shape
from balloon_app.making.pictures.reading import read_picture
from balloon_app.making.pictures.subject import Mask, subject_of
from balloon_app.making.sewing import sew, sturdy
from balloon_app.mesh.geometry import Floats, MeshArrays
from balloon_app.mesh.texture import SkinTexture

Blank = Literal["outline", "round", "heart"]  # A photo that has no outline goes on a round one.

_WORKING_SIDE = 512  # pixels
_PRINT_SIDE = 1536  # pixels at most
_SURROUND = 0.08  # of the subject's size: how much of the picture is kept round it
_RIM = 0.115  # of a photo's balloon as cut: the bare foil round the photo. Filling turns most of it away.
_RIM_COLOUR = (255, 201, 84)
_CROP = (0.5, 0.3)  # where a photo that does not fit is kept: faces are in its upper part
_PAPER = (0.45, 0.22)  # how light a sheet of paper is at least, and how far its channels differ at most


class Print(NamedTuple):
    """A picture, and the rectangle that it covers in a skin's x-y."""

    image: Image.Image  # RGB; a photo has alpha, which is clear on its rim
    low: Floats  # m, its bottom left
    high: Floats

    def uv(self, vertices: Floats) -> Floats:
        """From 0 to 1, from the top left. The back sheet shows the picture as if through the front."""
        return np.asarray((vertices[:, :2] - self.low) / (self.high - self.low) * (1, -1) + (0, 1))


class PrintedSkin(NamedTuple):
    mesh: MeshArrays
    notes: list[str]  # what the user should be told


def printed_skin(
    data: bytes, suffix: str, vertices: int, size: float, blank: Blank = "outline"
) -> PrintedSkin:
    """Upright in x-y and centred on the origin, with a longest side of `size` metres."""
    notes: list[str] = []
    if suffix == ".svg":
        from balloon_app.making.pictures.svg import read_svg

        image, notes = read_svg(data)
    else:
        image = read_picture(data)
    pixels = _working_copy(image)
    mask = subject_of(pixels) if blank == "outline" else None
    if mask is not None and (box := _surround(mask, image.size)):
        closer = image.crop(box)
        closer_pixels = _working_copy(closer)
        if (closer_mask := subject_of(closer_pixels)) is not None:
            image, pixels, mask = closer, closer_pixels, closer_mask
    if mask is None:
        shape, extent = _blank(blank), np.ones(2)
        image = _framed(image, outline.grown(shape, -_RIM))
        colours = _working_copy(image.convert("RGB"))
        mask = np.ones(colours.shape[:2], dtype=bool)
    else:
        extent = np.array(image.size) / max(image.size)
        shape, image = sturdy(_traced(mask, extent), vertices), _whitened(image, pixels[~mask])
        colours = _bled(_working_copy(image), mask)
        image = _backed(image, colours)
    mesh = sew(shape, vertices, join=True)
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    middle, scale = (low + high) / 2, size / (high - low).max()
    points = (mesh.vertices - middle) * scale
    picture = Print(image, -middle[:2] * scale, (extent - middle[:2]) * scale)
    places = picture.uv(points)[:, ::-1] * mask.shape - 0.5
    blur = 0.35 * np.sqrt(2 * mask.sum() / len(points))
    paint = [
        ndimage.map_coordinates(ndimage.gaussian_filter(channel, blur), places.T, order=1, mode="nearest")
        for channel in colours.transpose(2, 0, 1)
    ]
    kept = image.resize(np.clip(extent * min(max(image.size), _PRINT_SIDE), 2, None).astype(int).tolist())
    texture = SkinTexture(np.array(kept), picture.uv(points)[mesh.faces].astype(np.float32))
    return PrintedSkin(MeshArrays(points, mesh.faces, np.column_stack(paint).clip(0, 1), texture), notes)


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
    # A heart is cut plump, for filling draws in its sides and deepens its cleft.
    shape = symbols.heart(0.44, 0.9) if blank == "heart" else symbols.disc()
    low, high = outline.bounds(shape)
    return [(ring - (low + high) / 2) / (high - low).max() + 0.5 for ring in shape]


def _framed(photo: Image.Image, window: Shape) -> Image.Image:
    """A square with the photo in a window. The rest is clear, or gold where alpha is ignored."""
    low, high = outline.bounds(window)
    side = int(np.clip(min(photo.size) / (high - low).max(), _WORKING_SIDE * 2, _PRINT_SIDE))
    left, top = int(side * low[0]), int(side * (1 - high[1]))
    width, height = (side * (high - low) + 2).astype(int).tolist()
    opening = Image.new("L", (side, side))
    ImageDraw.Draw(opening).polygon((side * (window[0] * (1, -1) + (0, 1))).ravel().tolist(), 255)
    square = Image.new("RGB", opening.size, _RIM_COLOUR)
    fitting = ImageOps.fit(photo, (width, height), centering=_CROP)
    fitting = Image.alpha_composite(Image.new("RGBA", fitting.size, "white"), fitting)
    square.paste(fitting, (left, top), opening.crop((left, top, left + width, top + height)))
    square.putalpha(opening.filter(ImageFilter.BoxBlur(1)))
    return square


def _whitened(image: Image.Image, background: Floats) -> Image.Image:
    """A photo of paper comes out grey or yellow, and so does what is drawn on it."""
    *paper, alpha = np.median(background, axis=0) if len(background) else np.zeros(4)
    if alpha < 1 or min(paper) < _PAPER[0] or np.ptp(paper) > _PAPER[1]:
        return image
    if (
        np.quantile(abs(background[:, 1] - paper[1]), 0.75) < 0.9 / 255
    ):  # So even a tone is a paint program's.
        return image
    levels = np.arange(256) / np.array([*paper, 1])[:, None]
    return image.point(np.rint(levels).clip(0, 255).astype(int).ravel().tolist())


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
