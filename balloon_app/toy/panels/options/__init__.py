"""One file for each tool that has options, which sets OPTIONS."""

from balloon_app.toy.panels.options.tool_options import ToolOptions
from balloon_app.toy.rules.registry import collect

TOOL_OPTIONS: dict[str, ToolOptions] = collect(__name__, "OPTIONS")
