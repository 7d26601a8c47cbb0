"""A picture's bytes as upright sRGB pixels, whatever its name says that it is."""

import io
import warnings
from itertools import islice

import numpy as np
from PIL import Image, ImageCms, ImageOps, ImageSequence

from balloon_app.base.errors import UserError
from balloon_app.base.optional import require

MAX_PIXELS = 120_000_000
KEPT_SIDE = 4096  # pixels
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "AVIF")
_MOST_FRAMES = 120  # of an animation, that are looked at
_MOST_LOOKED_AT = 100_000_000  # pixels in all of those
_BLANK = 0.6  # of the contrast of the fullest frame: a first frame with less has not yet begun
_TOO_LARGE = f"it is too large: the limit is {MAX_PIXELS // 10**6} megapixels"


def read_picture(data: bytes, side: int = KEPT_SIDE) -> Image.Image:
    """RGBA, of at most this many pixels a side. Of an animation, the first frame that shows it well."""
    picture = opened(data)
    try:
        if picture.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(picture, "is_animated", False):
            picture = _best_frame(data)
        scale = min(0.75 * side / max(picture.size), 1)
        picture.draft(None, (max(int(picture.width * scale), 1), max(int(picture.height * scale), 1)))
        ImageOps.exif_transpose(picture, in_place=True)
        profile = picture.info.get("icc_profile")
        picture = _eight_bit(picture).reduce(-(-max(picture.size) // side))
        return _srgb(picture, profile)
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise UserError(f"it is damaged ({error})") from None


def _best_frame(data: bytes) -> Image.Image:
    """The first, unless that is blank or faint beside a later one."""
    picture, contrasts = opened(data), []
    most = min(_MOST_FRAMES, _MOST_LOOKED_AT // (picture.width * picture.height) + 2)
    for frame in islice(ImageSequence.Iterator(picture), most):
        small = frame.convert("RGBA").resize((96, 96), Image.Resampling.NEAREST).convert("RGBa")
        contrasts.append(float(np.asarray(small).std(axis=(0, 1)).max()))
    picture = opened(data)  # Not every decoder can go back.
    picture.seek(0 if contrasts[0] >= _BLANK * max(contrasts) else int(np.argmax(contrasts)))
    return picture


def opened(data: bytes) -> Image.Image:
    """Only the header is read, and its size is checked."""
    formats: tuple[str, ...] = _FORMATS
    if data[4:8] == b"ftyp" and not any(brand in data[8:64] for brand in (b"avif", b"avis")):
        require("pillow_heif", "reading HEIC")
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats = ("HEIF",)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=formats)
    except Image.DecompressionBombError:
        raise UserError(_TOO_LARGE) from None
    except Exception:
        raise UserError(
            "it is damaged, or is not a PNG, JPEG, WebP, AVIF, GIF, BMP or HEIC picture"
        ) from None
    if picture.width * picture.height > MAX_PIXELS:
        raise UserError(_TOO_LARGE)
    return picture


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        values = np.asarray(picture)
        grey = Image.fromarray((values >> 8).astype(np.uint8))
        if "transparency" in picture.info:
            grey.putalpha(Image.fromarray(values != picture.info["transparency"]))
        return grey
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture if picture.mode in ("L", "RGB", "CMYK") else picture.convert("RGB")


def _srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            ours = ImageCms.createProfile("sRGB")
            mode = "RGBA" if picture.mode == "RGBA" else "RGB"
            picture = (
                ImageCms.profileToProfile(picture, io.BytesIO(profile), ours, outputMode=mode) or picture
            )
        except ImageCms.PyCMSError:
            pass  # Viewers, too, show a picture whose profile does not fit it as if it had none.
    return picture.convert("RGBA")
