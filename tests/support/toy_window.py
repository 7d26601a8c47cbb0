"""The toy with its controls, played in whole frames with no window."""

from concurrent.futures import wait
from contextlib import nullcontext
from unittest.mock import patch

from PIL import Image

from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.toy import Toy
from balloon_app.ui.inputs import Button, Click, Move


def _skip(*_):
    pass


class Player:
    def __init__(self, target, output):
        self.services = Services(
            target.ctx,
            NoDesktop(),
            Settings(actions=ACTIONS),
            Launch(subdivisions=3, output=output, quality="low"),
        )
        self.mode = ToyMode(self.services, Toy(subdivisions=3))
        self.shell = Shell(self.services, self.mode)
        self.target = target
        self.size, self.density = (560, 400), 0.55
        self.play(frames=2)

    def play(self, *events, frames=1, seconds=1 / 20):
        """Only the last of the frames has its room drawn, since no other can be looked at."""
        for frame in range(frames):
            with nullcontext() if frame == frames - 1 else patch.object(self.shell, "_draw_scene", _skip):
                self.shell.frame(() if frame else events, seconds, self.target, self.size, self.density)

    def drag(self, name, dx=0, dy=0, button=Button.LEFT, shift=False):
        """Press, move and release, all between two frames."""
        x, y = self.shell.ui.spots[name]
        end = (x + dx * self.shell.ui.scale, y + dy * self.shell.ui.scale)
        self.play(Click((x, y), button, True, shift), Move(end), Click(end, button, False), frames=4)

    def click(self, *names):
        for name in names:
            self.drag(name)

    def finish(self):
        if self.mode.desk.loader:
            wait([self.mode.desk.loader])
        self.play()
        self.services.jobs.collect(patiently=True)
        self.mode.shelf.finish()
        self.play()

    def picture(self):
        return Image.frombytes("RGB", self.size, self.target.read((0, 0, *self.size)), "raw", "RGB", 0, -1)

    @property
    def balloon(self):
        return self.mode.toy.status().balloon

    @property
    def said(self):
        return "\n".join(toast.text for toast in self.services.toasts.showing)
