"""Screenshots and clips of the scene, taken before the controls are drawn over it."""

from pathlib import Path

import moderngl
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.worker import Job
from balloon_app.render.gpu import read_rgba
from balloon_app.shell.capture.recorder import LONGEST, Recording
from balloon_app.shell.outputs import OutputFolder
from balloon_app.shell.speakers import Speakers
from balloon_app.ui.notices import Toasts


class Capture:
    def __init__(self, output: OutputFolder, speakers: Speakers, toasts: Toasts) -> None:
        self.recording: Recording | None = None
        self._output, self._speakers, self._toasts = output, speakers, toasts
        self._saving: list[Job[Path]] = []
        self._screenshots = 0
        self._toggled = False

    def saving(self) -> float | None:
        """The progress of the slowest clip that is still being encoded, if there is one."""
        self._saving = [clip for clip in self._saving if not clip.done()]
        return min((clip.progress for clip in self._saving), default=None)

    def wait_for(self, clip: Job[Path]) -> None:
        """Say where it went, once it is written. Quitting waits for that."""
        self._saving.append(clip)
        self._output.announce(clip)

    def take_screenshot(self) -> None:
        self._screenshots += 1

    def toggle_recording(self) -> None:
        self._toggled = not self._toggled

    def offer(self, target: moderngl.Framebuffer, size: tuple[int, int], seconds: float, clip: str) -> None:
        """Keep what is wanted of the frame in `target`. A new recording is in the format `clip`."""
        for _ in range(self._screenshots):
            picture = Image.frombytes("RGB", size, read_rgba(target, size), "raw", "RGBX", 0, -1)
            self._output.write("balloon", ".png", picture.save)
        toggled, self._toggled, self._screenshots = self._toggled, False, 0
        if recording := self.recording:
            recording.add(target, size, min(seconds, 0.5))
            if toggled or recording.seconds >= LONGEST or recording.saved.done():
                self.stop_recording()
        elif toggled:
            try:
                self.recording = Recording(self._output.path, f".{clip}", size, self._speakers.live)
            except UserError as error:
                self._toasts.complain(error)
            else:
                self._speakers.recorded = self.recording.sound
                self.recording.add(target, size, 0)

    def stop_recording(self) -> None:
        if recording := self.recording:
            self.recording = self._speakers.recorded = None
            recording.stop()
            self._toasts.announce("Saving the clip…")
            self.wait_for(recording.saved)
