"""One file for each tool, which sets TOOL."""

from balloon_app.toy.rules.registry import collect
from balloon_app.toy.rules.tools.tool import Tool

TOOLS: dict[str, Tool] = collect(__name__, "TOOL")


def tools_behind(door: str) -> list[Tool]:
    return [tool for tool in TOOLS.values() if tool.door == door and not tool.under]
