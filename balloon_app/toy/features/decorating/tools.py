"""The tools that decorate."""

from balloon_app.toy.features.decorating import marker, sculpt, stamps

TOOL = (marker.TOOL, *stamps.TOOL, sculpt.TOOL)
