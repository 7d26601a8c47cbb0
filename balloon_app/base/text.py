"""Reading the small text files that people edit by hand."""

import codecs
from pathlib import Path

from balloon_app.base.errors import UserError


def read_text(path: Path, limit: int) -> str:
    """The file's text, however an editor encoded it. One of more than `limit` bytes is refused."""
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a file")
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from error
    if len(raw) > limit:
        raise UserError(f"{path} is larger than the limit of {limit // 2**20} MB")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
