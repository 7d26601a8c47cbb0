"""The materials of an OBJ file."""

from dataclasses import dataclass, field

import numpy as np

from balloon_app.base.text import decode, folded
from balloon_app.making.formats.references import References
from balloon_app.making.formats.text import scan
from balloon_app.making.paint import Texture, Wrap, as_stencil, from_below, is_black, unit_colours
from balloon_app.mesh.geometry import Floats

# A texture's options, and the most words that follow each.
_OPTIONS = {"-o": 3, "-s": 3, "-t": 3, "-mm": 2} | dict.fromkeys(
    ("-blendu", "-blendv", "-bm", "-boost", "-cc", "-clamp", "-colorspace", "-imfchan", "-texres", "-type"), 1
)


@dataclass
class Material:
    files: References
    home: str = ""  # the folder of its library
    statements: dict[str, list[str]] = field(default_factory=dict)  # by keyword

    @property
    def colour(self) -> Floats | None:
        """One that only glows has its colour as Ke."""
        diffuse, glow = self._colour("kd"), self._colour("ke")
        return glow if glow is not None and (diffuse is None or is_black(diffuse)) and glow.any() else diffuse

    @property
    def opacity(self) -> float:
        dissolve, clearness = (_numbers(self.statements.get(name, []))[:1] for name in ("d", "tr"))
        return float([*dissolve, *(1 - clearness), 1][0])

    @property
    def texture(self) -> Texture | None:
        unlit = ("map_ke", "map_ka") if self.colour is None or is_black(self._colour("kd")) else ()
        keyword = next((each for each in ("map_kd", *unlit) if self.statements.get(each)), None)
        return self._texture(keyword) if keyword else None

    @property
    def stencil(self) -> Texture | None:
        if not self.statements.get("map_d"):
            return None
        plain, paint = self._texture("map_d"), self.texture
        if paint and paint.picture is plain.picture:  # Its dark colours do not mean holes.
            return plain
        return Texture(as_stencil(plain.picture), plain.mapping, plain.wraps)

    def _colour(self, keyword: str) -> Floats | None:
        numbers = _numbers(self.statements.get(keyword, []))[:3]
        return unit_colours(numbers) if len(numbers) in (1, 3) else None

    def _texture(self, keyword: str) -> Texture:
        """Options come first, and the name may hold spaces."""
        words, options = self.statements[keyword], {}
        while len(words) > 1 and (option := words[0].lower()) in _OPTIONS:
            given = words[1:-1][: _OPTIONS[option]]
            options[option] = given if _OPTIONS[option] == 1 else given[: len(_numbers(given))]
            words = words[1 + len(options[option]) :]
        scale, offset = (
            [*_numbers(options.get(name, [])), usual, usual][:2] for name, usual in (("-s", 1), ("-o", 0))
        )
        wrap = Wrap.CLAMP if "".join(options.get("-clamp", [])).lower() == "on" else Wrap.REPEAT
        return Texture(
            self.files.picture(self.home + " ".join(words)), from_below(scale, offset), (wrap, wrap)
        )


def _numbers(words: list[str]) -> Floats:
    """As far as the words are numbers."""
    numbers = scan(" ".join(words).encode()).numbers if words else np.empty(0)
    return numbers[np.logical_and.accumulate(np.isfinite(numbers))]


def read_library(name: str, files: References) -> dict[str, Material]:
    """By name, and also by folded name."""
    data = files.read(name)
    if data is None:
        files.lose(f"the material file {name!r:.60} is missing")
    materials: dict[str, Material] = {}
    material = Material(files)
    for line in decode(data or b"").splitlines():
        keyword, *words = line.split() or [""]
        if keyword.lower() == "newmtl":
            material = Material(files, name[: name.replace("\\", "/").rfind("/") + 1])
            materials[" ".join(words)] = material
        else:
            material.statements[keyword.lower()] = words
    return {folded(name): material for name, material in materials.items()} | materials
