import codecs
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.base.text import decode, read_bytes


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_comes_back_as_it_was_written(text, encoding):
    assert decode(f"a{text}".encode(encoding)) == f"a{text}"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["", "€", 'a = "×"', "Höhle ½", "newmtl €\nKd 1 0 0\n" * 3000], ids=len)
def test_short_or_odd_text_is_not_mistaken(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_mark_is_dropped_even_if_what_follows_is_not_utf_8():
    assert decode(codecs.BOM_UTF8 + b"v 0 # \xe9") == "v 0 # é"


@given(st.binary())
def test_any_bytes_give_text(data):
    assert decode(b"# " + data).startswith("# ")


def test_a_small_file_takes_little_memory_however_generous_the_limit(tmp_path):
    (path := tmp_path / "a").write_bytes(b"abc")
    tracemalloc.start()
    try:
        assert read_bytes(path, 2**28) == b"abc" and tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
