"""What Mesa and Khronos's validator let pass in a shader, and other drivers do not."""

import ast
import random
import re

import pytest

from balloon_app.base.resources import SHADERS

FILES = sorted(SHADERS.rglob("*.*"))


def calls_of(name, source):
    """The arguments of each call, as text."""
    for call in re.finditer(rf"\b{name}\s*\(", source):
        arguments, depth = [""], 0
        for character in source[call.end() :]:
            depth += (character == "(") - (character == ")")
            if depth < 0:
                break
            if character == "," and depth == 0:
                arguments.append("")
            else:
                arguments[-1] += character
        yield [" ".join(argument.split()) for argument in arguments]


def value_of(node, guess):
    """Arithmetic is worked out. Anything else, such as a variable or a call, is guessed by its text."""
    match node:
        case ast.Constant(number):
            return number
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, guess)
        case ast.BinOp(left, operator, right):
            a, b = value_of(left, guess), value_of(right, guess)
            return {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b, ast.Div: b and a / b}[type(operator)]
    return guess(ast.unparse(node))


def reversed_smoothsteps(source):
    """The pairs of edges that do not rise for any positive values of their variables that were tried."""
    source = re.sub(r"//.*", "", source)
    constants = dict(re.findall(r"const float (\w+) = (-?[\d.]+);", source))

    def rises(edges, trial):
        def guess(text):
            return float(constants.get(text) or 10 ** random.Random(f"{trial} {text}").uniform(-3, 3))

        # Python can parse GLSL's arithmetic, but for `? :`, which becomes a tuple and is guessed whole.
        trees = (ast.parse(re.sub("[?:]", ",", edge), mode="eval").body for edge in edges)
        low, high = (value_of(tree, guess) for tree in trees)
        return low < high

    edges = [arguments[:2] for arguments in calls_of("smoothstep", source)]
    return [pair for pair in edges if not any(rises(pair, trial) for trial in range(40))]


def test_smoothstep_s_edges_rise_as_glsl_leaves_the_rest_undefined():
    found = {path.name: reversed_smoothsteps(path.read_text("utf-8")) for path in FILES}
    assert len(found) > 50 and {name: edges for name, edges in found.items() if edges} == {}


@pytest.mark.parametrize(
    "edges", ["0.0, -0.3", "1.0, 1.0", "state.x + 0.1, state.x - 0.02", "f(a, b), 0.5 * f(a, b)", "FAR, 2.0"]
)
def test_reversed_edges_are_noticed(edges):
    source = f"const float FAR = 3.0; float a = smoothstep(-w, w, smoothstep({edges},\n p.y));"
    assert [", ".join(pair) for pair in reversed_smoothsteps(source)] == [edges]


def test_shaders_are_ascii_as_some_drivers_refuse_anything_else_even_in_a_comment():
    assert [path.name for path in FILES if not path.read_bytes().isascii()] == []
