"""Tables as files that a spreadsheet opens."""

import csv
import io
from collections.abc import Iterable


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell. Excel reads anything beyond ASCII rightly only after a byte order mark."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
