"""Stored JSON and TOML files: their limits, their versions, and errors that name the field.

A format is a `msgspec.Struct`, whose annotations say what each field may hold.
"""

import json
import reprlib
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints, overload

import msgspec
from msgspec import inspect

from balloon_app.base.errors import UserError
from balloon_app.base.text import read_text

Value = TypeVar("Value")
Table = dict[str, Any]


def between(low: float, high: float, unit: str = "") -> msgspec.Meta:
    """The range of a number, as in `Annotated[float, between(0, 30, "s")]`. It refuses NaN too."""
    return msgspec.Meta(ge=low, le=high, extra={"unit": unit})


Count = Annotated[int, between(0, 10**9)]


class NewerVersion(ValueError):
    """The file is sound, but a later release wrote it."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Turn any ValueError about a file's contents into a UserError that names the file."""
    try:
        yield
    except NewerVersion as error:
        raise UserError(f"{file} comes from a newer Balloon: {error}") from None
    except RecursionError:
        raise UserError(f"{file} is damaged: its lists or tables are nested hundreds deep") from None
    except ValueError as error:
        raise UserError(f"{file} is damaged: {error}") from None


def check_version(version: object, newest: int) -> None:
    if convert(version, Annotated[int, between(1, 10**9)], "version") > newest:
        raise NewerVersion(f"it has version {version}, and this release reads up to version {newest}")


def read_json(path: Path, format_name: str, newest: int, limit: int) -> Table:
    """A file of at most `limit` bytes, whose "format" is this one and whose "version" is 1 to `newest`."""
    text = read_text(path, limit)
    with naming(path):
        try:
            table = json.loads(text)  # Unlike msgspec's parser, it gives the line of a mistake.
        except json.JSONDecodeError as error:
            raise ValueError(f"it is cut off, or is not valid JSON: {error}") from None
        if not isinstance(table, dict) or table.get("format") != format_name:
            raise ValueError(f"its format is not {format_name}")
        check_version(table.get("version"), newest)
    return table


def write_json(path: Path, format_name: str, version: int, contents: object, indent: int | None = 1) -> None:
    """`contents` is a struct or a dict, and may hold NumPy's arrays. No indent gives the shortest file."""
    fields = msgspec.to_builtins(contents, enc_hook=lambda array: array.tolist())
    table = {"format": format_name, "version": version, **fields}
    text = json.dumps(table, indent=indent, separators=None if indent else (",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def read_toml(path: Path, newest: int, limit: int) -> Table:
    """A file of at most `limit` bytes, less its version, which people who write one may leave out."""
    text = read_text(path, limit)
    with naming(path):
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            hint = "; write paths with / or in 'single quotes'" if "\\" in text else ""
            raise ValueError(f"it is not valid TOML: {error}{hint}") from None
        for key in [key for key in table if key.lower() == "version"]:
            version = table.pop(key)
            check_version(int(version) if str(version).isdecimal() else version, newest)
    return table


@overload
def convert(data: object, kind: type[Value], name: str = "") -> Value: ...
@overload
def convert(data: object, kind: Any, name: str = "") -> Any: ...
def convert(data: object, kind: Any, name: str = "") -> Any:
    """Plain data as a `kind`, or a ValueError such as "balloons[2].size must be a number from 1 to 9, not 0".

    A struct's `__post_init__` may raise a ValueError of its own, which is given its place in the same way.
    """
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        fault = str(error)
    # msgspec's message has neither the value, the whole range nor a dict's key, so find the part at fault.
    for part, part_kind, part_name in _parts(data, kind, name):
        convert(part, part_kind, part_name)
    if isinstance(data, dict) and not fault.startswith("Expected"):
        raise _within(name, fault)
    raise ValueError(f"{name or 'it'} must be {_wanted(inspect.type_info(kind))}, not {reprlib.repr(data)}")


def choice(value: object, choices: Collection[str], name: str) -> str:
    """One of `choices`, in whatever letter case a person typed it."""
    if (word := str(value).strip().lower()) not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {reprlib.repr(value)}")
    return word


def _within(name: str, fault: str) -> ValueError:
    return ValueError(f"in {name}, {fault}" if name else fault)


def _parts(data: object, kind: Any, name: str) -> Iterator[tuple[object, Any, str]]:
    """What `data` holds, each with the kind that it should be and its name. A wrong key is a ValueError."""
    origin, inner = get_origin(kind), [one for one in get_args(kind) if one is not NoneType]
    if origin is Annotated or (origin in (Union, UnionType) and len(inner) == 1):
        yield from _parts(data, inner[0], name)
    elif isinstance(data, list | tuple) and origin in (list, tuple, set, frozenset):
        kinds = inner if origin is tuple and ... not in inner else inner[:1] * len(data)
        for index, (item, item_kind) in enumerate(zip(data, kinds, strict=False)):
            yield item, item_kind, f"{name}[{index}]"
    elif isinstance(data, dict) and origin is dict:
        yield from ((value, inner[1], f"{name}[{reprlib.repr(key)}]") for key, value in data.items())
    elif isinstance(data, dict) and hasattr(info := inspect.type_info(kind), "fields"):
        hints, keys = get_type_hints(kind, include_extras=True), [field.encode_name for field in info.fields]
        if getattr(info, "forbid_unknown_fields", False) and (unknown := data.keys() - keys):
            raise _within(name, f"{min(unknown)!r:.40} is not one of {', '.join(keys)}")
        for field, key in zip(info.fields, keys, strict=True):
            if key in data:
                yield data[key], hints[field.name], f"{name}.{key}".lstrip(".")
            elif field.required:
                raise ValueError(f"{name or 'it'} lacks {key!r}")


def _wanted(kind: inspect.Type) -> str:
    """A kind in plain words. A `msgspec.Meta(description=...)` gives its own."""
    match kind:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.Metadata():
            return f"{_wanted(kind.type)} {(kind.extra or {}).get('unit', '')}".rstrip()
        case inspect.UnionType():
            return " or ".join(_wanted(one) for one in kind.types if not isinstance(one, inspect.NoneType))
        case inspect.IntType() | inspect.FloatType():
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return (
                noun
                if kind.ge is None or kind.le is None
                else f"{noun} from {kind.ge:.10g} to {kind.le:.10g}"
            )
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            length = f"{kind.min_length or 0} to {kind.max_length} characters" if kind.max_length else "text"
            return f"{length} in quotes"
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
        case inspect.EnumType():
            return f"one of {', '.join(str(member.value) for member in kind.cls)}"
        case inspect.TupleType():
            return f"a list of {len(kind.item_types)}"
        case inspect.CollectionType():
            return f"a list of {kind.min_length or 0} to {kind.max_length}" if kind.max_length else "a list"
    return "a table"
