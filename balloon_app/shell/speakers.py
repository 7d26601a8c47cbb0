"""The window's sound: the soundtrack that plays, and the one that a clip is recording."""

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from balloon_app.shell.settings import Settings

if TYPE_CHECKING:
    from balloon_app.audio.director import SoundEvent
    from balloon_app.audio.soundtrack import Listener, Soundtrack


class Speakers:
    def __init__(self, settings: Settings, muted: bool) -> None:
        self.muted = muted
        self.live: Soundtrack | None = None  # until it has loaded
        self.recorded: Soundtrack | None = None
        self._settings = settings
        self._loading = threading.Lock()
        self._introduced: Soundtrack | None = None  # the one whose problems have been told

    def load(self) -> None:
        """Load the sound, unless it is loaded. For a worker thread."""
        from balloon_app.shell.sound import make_soundtrack

        with self._loading:
            if self.live is None:
                sound = make_soundtrack(self._settings, live=True)
                sound.muted = self.muted
                self.live = sound

    def tracks(self) -> "list[Soundtrack]":
        return [sound for sound in (self.live, self.recorded) if sound]

    def hear(self, events: "Iterable[SoundEvent]", listener: "Listener") -> None:
        """Sound one tick's events."""
        for sound in self.tracks():
            sound.hear(events, listener)

    def tend(self, audible: bool = True) -> list[str]:
        """Call it in every frame. Returns the problems that have not been told yet."""
        sound, muted = self.live, self.muted or not audible
        if sound is None:
            return []
        problems = [] if sound is self._introduced else list(sound.problems)
        self._introduced = sound
        if sound.muted != muted:
            sound.muted = muted
        if not muted and (notice := sound.notice()):
            problems.append(notice)
        return problems

    def close(self) -> None:
        if self.live:
            self.live.close()
