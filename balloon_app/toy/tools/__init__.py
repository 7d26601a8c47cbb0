"""One file for each tool, which sets TOOL. A feature keeps its own in tools.py.

`balloon --help` and the empty window wait for these files, so they must not load the solver.
"""

from balloon_app.base.registry import collect
from balloon_app.toy.rules.tool import Tool

TOOLS: dict[str, Tool] = collect("TOOL", "toy.tools.*", "toy.features.*.tools")


def tools_behind(door: str) -> list[Tool]:
    return [tool for tool in TOOLS.values() if tool.door == door and not tool.under]
