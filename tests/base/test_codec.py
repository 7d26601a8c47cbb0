import json
from contextlib import suppress
from typing import Annotated, Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Meta, Struct

from balloon_app.base import codec
from balloon_app.base.errors import UserError


class Knot(Struct, forbid_unknown_fields=True):
    size: Annotated[float, codec.between(1, 9, "cm")]
    place: tuple[float, float] | None = None
    kind: Literal["reef", "bow"] = "reef"

    def __post_init__(self):
        if self.kind == "bow" and self.size < 2:
            raise ValueError("a bow needs 2 cm")


class Rope(Struct):
    knots: Annotated[list[Knot], Meta(max_length=2)] = []
    counts: dict[str, codec.Count] = {}
    taut: bool = False


def read(path):
    table = codec.read_json(path, "rope", 2, 2**20)
    with codec.naming(path):
        return codec.convert(table, Rope)


def test_what_is_written_reads_back(tmp_path):
    rope = Rope([Knot(np.float64(2.5), (0.1, -3.0), "bow")], {"é": 3}, True)
    codec.write_json(tmp_path / "a.json", "rope", 2, rope)
    assert read(tmp_path / "a.json") == rope


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"knots": [{"size": 1}, {"size": 0}]}, "knots[1].size must be a number from 1 to 9 cm, not 0"),
        ({"knots": [{"size": float("nan")}]}, "not nan"),
        ({"knots": [{"size": True}]}, "not True"),
        ({"knots": [{"size": 10**400}]}, "knots[0].size must be a number"),
        ({"knots": [{}]}, "knots[0] lacks 'size'"),
        ({"knots": [3]}, "knots[0] must be a table, not 3"),
        ({"knots": [{"size": 1, "sise": 1}]}, "in knots[0], 'sise' is not one of size, place, kind"),
        ({"knots": [{"size": 1, "place": [1]}]}, "knots[0].place must be a list of 2, not [1]"),
        ({"knots": [{"size": 1, "place": [1, "a"]}]}, "knots[0].place[1] must be a number, not 'a'"),
        ({"knots": [{"size": 1, "kind": "noose"}]}, "kind must be one of bow, reef, not 'noose'"),
        ({"knots": [{"size": 1, "kind": "bow"}]}, "in knots[0], a bow needs 2 cm"),
        ({"knots": [{"size": 1}] * 3}, "knots must be a list of 0 to 2"),
        ({"counts": {"a": 1.5}}, "counts['a'] must be a whole number from 0 to 1000000000, not 1.5"),
        ({"taut": {}}, "taut must be true or false, not {}"),
        ({"version": 3}, "comes from a newer Balloon: it has version 3"),
        ({"version": "2"}, "version must be a whole number"),
        ({"format": "string"}, "its format is not rope"),
    ],
)
def test_an_error_names_the_file_the_field_and_the_value(tmp_path, fields, message):
    (path := tmp_path / "a.json").write_text(json.dumps({"format": "rope", "version": 1} | fields))
    with pytest.raises(UserError) as raised:
        read(path)
    assert str(raised.value).startswith(str(path)) and message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"), [("[" * 10**5, "nested"), ("{\n\n,", "line 3"), (" " * 2**21, "limit")], ids=range(3)
)
def test_a_file_that_cannot_be_parsed_is_refused_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "a.json").write_text(text)
    with pytest.raises(UserError, match=cause):
        read(path)


keys = st.sampled_from(["knots", "counts", "taut", "size", "place", "kind", "\ud800"])
leaves = st.none() | st.booleans() | st.integers() | st.floats() | keys


@given(st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner)))
def test_any_data_converts_or_is_a_value_error(data):
    with suppress(ValueError):
        assert isinstance(codec.convert(data, Rope), Rope)
