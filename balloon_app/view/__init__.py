"""See any `World`: as a picture, as a clip, or in a window. docs/view.md is the manual."""

from balloon_app.view.camera import Camera
from balloon_app.view.offline import picture, record
from balloon_app.view.window import show

__all__ = ["Camera", "picture", "record", "show"]
