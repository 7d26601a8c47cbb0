"""Works out an SVG's styles as a browser would, and writes them on each element in words that resvg knows.

resvg has few selectors, no variables and only the oldest colours, and paints what it cannot read black.
"""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from coloraide import Color

from balloon_app.base.errors import UserError

Style = dict[str, str]

_COLOURS = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color", "background-color")
_GEOMETRY = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry")
_NOT_COLOURS = ("none", "currentcolor", "inherit", "context-fill", "context-stroke")
_UNKNOWN_TO_RESVG = re.compile(r"\b(calc|min|max|clamp|env|attr|inset|polygon|circle|ellipse|\w+3d)\(")
_DRAWN_WITH = (*_GEOMETRY, "stroke-width", "font-size", "opacity", "transform", "clip-path")
_OTHER_MEDIA = re.compile(r"dark|^\s*print|forced-colors|prefers-contrast|reduced-motion")
_PER_DEGREE = {"deg": 1.0, "turn": 360.0, "rad": 57.29578, "grad": 0.9, "px": 1.0}
_MOST_DEPTH = 32  # of variables, or of uses, that name one another


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def href_of(element: Element) -> str | None:
    """The name of the attribute."""
    return next((name for name in element.attrib if name.rpartition("}")[2] == "href"), None)


def flatten_styles(root: Element) -> tuple[dict[Element, Style], list[Style]]:
    """Empties the style sheets. Returns each element's own properties, and those of each @font-face."""
    matcher, faces = cssselect2.Matcher(), list[Style]()
    for sheet in (element for element in root.iter() if tag_of(element) == "style"):
        for rule in _rules(tinycss2.parse_stylesheet("".join(sheet.itertext()), True, True), faces):
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(rule.content))
            except cssselect2.SelectorError:
                continue  # A browser, too, drops a rule whose selector it does not know.
        sheet.clear()
    styles = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        found = [one for _, _, pseudo, block in matcher.match(wrapper) if not pseudo for one in block]
        found += _declarations(element.attrib.pop("style", ""))
        styles[element] = {name: value for _, name, value in sorted(found, key=lambda one: one[0])}
    _Resolver(root, styles).resolve(root, {})
    return styles, faces


def _rules(rules: list[Any], faces: list[Style]) -> Iterator[Any]:
    """Those that hold on a light screen."""
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type != "at-rule" or rule.content is None:
            continue
        elif rule.lower_at_keyword == "font-face":
            faces.append({name: value for _, name, value in _declarations(rule.content)})
        elif rule.lower_at_keyword in ("media", "supports", "layer"):
            condition = tinycss2.serialize(rule.prelude).strip().lower()
            if bool(_OTHER_MEDIA.search(condition.removeprefix("not"))) == condition.startswith("not"):
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True), faces)


def _declarations(content: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    return [
        (
            one.important,
            one.name if one.name[:2] == "--" else one.lower_name,
            tinycss2.serialize(one.value).strip(),
        )
        for one in tinycss2.parse_blocks_contents(content, True, True)
        if one.type == "declaration"
    ]


class _Resolver:
    def __init__(self, root: Element, styles: dict[Element, Style]) -> None:
        self._styles, self._depth, self._root = styles, 0, root
        self._has_variables = any(name[:2] == "--" for style in styles.values() for name in style)
        self._originals: dict[str, Element] = {}  # by "#id", as they were before any was resolved
        if self._has_variables:
            used = {
                element.get(href_of(element) or "") for element in root.iter() if tag_of(element) == "use"
            }
            named = {f"#{element.get('id')}": element for element in root.iter()}
            self._originals = {name: self._copy(named[name]) for name in named if name in used}
        self._copies = Element(root.tag.removesuffix("svg") + "defs")

    def resolve(self, element: Element, variables: Mapping[str, str]) -> None:
        style = self._styles[element]
        own = {name: style.pop(name) for name in list(style) if name[:2] == "--"}
        variables = {**variables, **own} if own else variables
        for name, value in list(element.attrib.items()):
            if (
                name in _COLOURS
                or "var(" in value
                or (name in _DRAWN_WITH and _UNKNOWN_TO_RESVG.search(value))
            ):
                style.setdefault(name, element.attrib.pop(name))
        for name, value in list(style.items()):
            style[name] = _plain(name, _substituted(value, variables))
            if style[name] and name in (*_GEOMETRY, "d", "transform", "offset"):
                element.set(name, style.pop(name))
            elif not style[name]:
                del style[name]
        if style:
            element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
        if tag_of(element) == "use" and (href := href_of(element)) and element.get(href) in self._originals:
            self._use_a_copy(element, href, variables)
        for child in element:
            self.resolve(child, variables)
        if element is self._root:
            element.append(self._copies)

    def _use_a_copy(self, use: Element, href: str, variables: Mapping[str, str]) -> None:
        """What is used takes its variables from each place that uses it."""
        if self._depth > _MOST_DEPTH:
            raise UserError("it has a part that uses itself")
        self._copies.append(copy := self._copy(self._originals[use.attrib[href]]))
        copy.set("id", name := f"balloon-copy-{len(self._copies)}")
        use.set(href, f"#{name}")
        self._depth += 1
        self.resolve(copy, variables)
        self._depth -= 1

    def _copy(self, element: Element) -> Element:
        copy = deepcopy(element)
        for old, new in zip(element.iter(), copy.iter(), strict=True):
            self._styles[new] = dict(self._styles[old])
        return copy


def _arguments(function: Any) -> list[str]:
    found = [""]
    for token in function.arguments:
        if token == ",":
            found.append("")
        else:
            found[-1] += token.serialize()
    return [one.strip() for one in found]


def _substituted(value: str, variables: Mapping[str, str], depth: int = 0) -> str:
    """Without var() or light-dark(). It is "" if a variable has no value, so the property is inherited."""
    if not re.search(r"(?i)var\(|light-dark\(", value):
        return value
    if depth > _MOST_DEPTH:
        raise UserError("it has CSS variables that name one another in a circle")
    parts = []
    for token in tinycss2.parse_component_value_list(value):
        if token.type != "function":
            parts.append(token.serialize())
            continue
        first, *rest = _arguments(token)
        inner = {"var": variables.get(first, ",".join(rest)), "light-dark": first}.get(token.lower_name)
        resolved = _substituted(",".join([first, *rest]) if inner is None else inner, variables, depth + 1)
        if not resolved:
            return ""
        parts.append(f"{token.name}({resolved})" if inner is None else resolved)
    return "".join(parts)


def _plain(name: str, value: str) -> str:
    lower = value.lower()
    if lower in ("", "initial", "unset", "revert"):
        return ""
    if name in _COLOURS and lower not in _NOT_COLOURS and not lower.startswith("url("):
        red, green, blue, alpha = _colour(value.partition(" icc-color")[0]).fit(method="clip")[:]
        return f"rgba({255 * red:.0f},{255 * green:.0f},{255 * blue:.0f},{alpha:.4f})"
    if name in _DRAWN_WITH and (unknown := _UNKNOWN_TO_RESVG.search(lower)):
        raise UserError(f"its {name} is worked out with {unknown[1]}(), which cannot be drawn: export a PNG")
    if name == "transform":
        value = re.sub(
            r"(-?[\d.]+)(deg|turn|rad|grad|px)", lambda one: f"{float(one[1]) * _PER_DEGREE[one[2]]:g}", value
        )
        if re.search(r"\d(%|em)", value):
            raise UserError(f"its transform {value!r:.60} cannot be drawn: export a PNG")
        for axis, spelling in (("X", r"translate(\1,0)"), ("Y", r"translate(0,\1)")):
            value = re.sub(rf"translate{axis}\(([^)]*)\)", spelling, value)
        return re.sub(
            r"scaleY\(([^)]*)\)", r"scale(1,\1)", re.sub(r"scaleX\(([^)]*)\)", r"scale(\1,1)", value)
        )
    return value.removeprefix("path(").strip("\"')") if name == "d" else value


def _colour(value: str) -> Color:
    """In sRGB."""
    try:
        if not value.lower().startswith("color-mix("):
            return Color(value).convert("srgb").normalize(nans=False)
        space, *mixed = _arguments(tinycss2.parse_one_component_value(value))
        colours, shares = [], []
        for part in mixed:
            share = re.search(r"^[\d.]+%|[\d.]+%$", part)
            colours.append(_colour(re.sub(r"^[\d.]+%|[\d.]+%$", "", part).strip()))
            shares.append(share and float(share[0][:-1]))
        first, second = (
            100 - (shares[1 - at] or 50) if own is None else own for at, own in enumerate(shares)
        )
        blend = colours[0].mix(colours[1], second / (first + second), space=space.split()[1].lower())
        return blend.convert("srgb").normalize(nans=False)
    except (ValueError, LookupError, ZeroDivisionError):
        raise UserError(f"it has a colour that is not known: {value!r:.60}") from None
