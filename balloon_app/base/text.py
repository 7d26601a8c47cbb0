"""Text files, however an editor saved them."""

import codecs
import unicodedata
from pathlib import Path

from balloon_app.base.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # The last takes any bytes.

HEARTS, STARS = tuple("♥❤♡🧡💛💚💙💜🤍🖤🩷💗💓💝💘"), tuple("★☆⭐🌟")


def decode(data: bytes) -> str:
    """Bytes as text, without any byte order mark."""
    from charset_normalizer import from_bytes  # Late, so that a start with no text to read does not wait.

    # Given no sample to judge, it takes the first encoding that fits. By looks, it reads UTF-8's € as cp1252.
    text = data.removeprefix(codecs.BOM_UTF8)
    return str(
        from_bytes(text, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    )


def folded(name: str) -> str:
    """A name for comparing, whatever its letter case and however its accents are composed."""
    return unicodedata.normalize("NFC", name).casefold()


def read_bytes(path: Path, limit: int) -> bytes:
    """A file of more than `limit` bytes is refused."""
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a file")
        # Not `read(limit + 1)`, which takes that much memory first. Under Wine that is most of a second.
        raw = path.read_bytes() if path.stat().st_size <= limit else None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from error
    if raw is None:
        raise UserError(f"{path} is larger than {limit // 2**20} MB, which is the limit")
    return raw


def read_text(path: Path, limit: int) -> str:
    """The file's text, with \\n ending each line."""
    return decode(read_bytes(path, limit)).replace("\r\n", "\n").replace("\r", "\n")


def graphemes(text: str) -> list[str]:
    """What a reader takes for single characters: a letter with its accents, a syllable or a whole emoji."""
    import regex  # Late, as above.

    return list(text) if text.isascii() else regex.findall(r"\X", text)


def visible(text: str) -> str:
    """Without what is never drawn, such as joiners, marks of direction and a byte order mark."""
    import regex

    return str(regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text))
