"""Joins the sound engine to the settings, the camera and clips. Slow to import."""

import numpy as np

from balloon_app.audio.layout import DEFAULT_VOLUMES
from balloon_app.audio.soundtrack import RATE, Frames, Listener, Soundtrack
from balloon_app.render.camera import Camera
from balloon_app.shell.capture.clips import Sound
from balloon_app.shell.settings import Settings


def make_soundtrack(settings: Settings, live: bool) -> Soundtrack:
    """With the user's own sounds and volumes."""
    sound = Soundtrack(settings.path.with_name("sounds.toml"), live=live)
    for bus in DEFAULT_VOLUMES:
        sound.set_volume(bus, settings[f"sound.{bus}"])
    return sound


def listener_at(camera: Camera) -> Listener:
    return Listener(tuple(camera.eye), tuple(-camera.axes[2]))


def joined(blocks: list[Frames]) -> Sound | None:
    return (np.concatenate(blocks), RATE) if blocks else None
