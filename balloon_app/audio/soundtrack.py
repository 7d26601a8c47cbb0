"""Everything that a game needs of sound, played live or rendered to arrays."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from balloon_app.audio.bank import MUSIC, Bank
from balloon_app.audio.clips import Frames, Recording, write_wav
from balloon_app.audio.device import Device, DeviceSearch
from balloon_app.audio.director import Cue, Director, SoundEvent
from balloon_app.audio.layout import DEFAULT_VOLUMES, RATE
from balloon_app.audio.mixer import SPACES, Listener, Mixer
from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.tick import TICKS_PER_SECOND

__all__ = ["RATE", "TICK_FRAMES", "Bank", "Cue", "Listener", "Soundtrack", "write_wav"]

TICK_FRAMES = RATE // TICKS_PER_SECOND
QUICK_FADE = (0.05, 0.4)  # s, in and out
MAX_RENDER_TICKS = 3600 * TICKS_PER_SECOND


class Soundtrack:
    """Call `hear` once a tick. Live, that is all; offline, `render` then gives the tick's sound.

    `override` is the user's bank, which need not exist. Any thread may use a soundtrack, one at a time.
    """

    def __init__(
        self, override: Path | str | Bank | None = None, *, live: bool = True, seed: int = 0
    ) -> None:
        self._bank = override if isinstance(override, Bank) else Bank(override)
        self._live = live
        self._director = Director(self._bank, seed, blocking=not live)
        self._mixer = Mixer()
        self._volumes = dict(DEFAULT_VOLUMES)
        self._muted = self._paused = self._lost = self._closed = False
        self._scene: str | Recording | None = None
        self._space = ""
        self._emitters: list[SoundEvent] = []
        self._listener = Listener()
        self._mixer.set_listener(self._listener)
        self._apply_volumes()
        self.set_space("room")
        self._notice: str | None = None
        self._device: Device | None = None
        self._search: DeviceSearch | None = None
        if live:
            try:
                self._device = Device(self._mixer, self._bank)
            except UserError as error:
                self._lost, self._notice = True, str(error)

    @property
    def problems(self) -> list[str]:
        """One line for each entry or file of the bank that could not be used."""
        return list(self._bank.problems)

    def notice(self) -> str | None:
        """Poll once a frame. Gives one message, once, if there is no device or it has gone away."""
        self._is_heard()
        notice, self._notice = self._notice, None
        return notice

    def hear(self, events: Iterable[SoundEvent], listener: Listener | None = None) -> None:
        """Take one tick's events. Names that the bank lacks are silent."""
        if listener is not None and listener != self._listener:
            self._listener = listener
            self._mixer.set_listener(listener)
        if self._is_heard():
            self._mixer.send(self._director.tick(events, self._listener, lasting=not self._paused))

    def render(self, ticks: int = 1) -> Frames:
        """The next ticks of an offline soundtrack: float32, shape (ticks × 800, 2), at RATE."""
        if self._live:
            raise ValueError("a live soundtrack plays on its device; call offline() for one that renders")
        return self._mixer.render(checked_integer("ticks", ticks, 0, MAX_RENDER_TICKS) * TICK_FRAMES)

    def offline(self, seed: int = 0) -> "Soundtrack":
        """A soundtrack for a recording: the same bank, scene, space, emitters and volumes, not muted."""
        twin = Soundtrack(self._bank, live=False, seed=seed)
        for bus, volume in self._volumes.items():
            twin.set_volume(bus, volume)
        twin.set_scene(self._scene)
        twin.set_space(self._space)
        twin.set_emitters(self._emitters)
        return twin

    @property
    def scene(self) -> str | Recording | None:
        return self._scene

    def set_scene(self, scene: str | Recording | None, at_once: bool = False) -> None:
        """Crossfade to a scene's music or a recording, from the next `hear`. One that is playing plays on.

        `at_once` is for a clip too short to wait for a fade.
        """
        self._scene = scene
        if self._device or not self._live:
            own = isinstance(scene, Recording)
            music = replace(MUSIC, files=(scene,)) if own else self._bank.music.get(scene or "")  # type: ignore[arg-type]
            self._director.set_music(replace(music, fade=QUICK_FADE) if music and at_once else music)

    def set_space(self, space: str) -> None:
        """Choose the reverb: "room", "cave" or "dry"."""
        if space not in SPACES:
            raise ValueError(f"space must be one of {', '.join(SPACES)}, not {space!r}")
        if space != self._space:
            self._space = space
            self._mixer.set_space(SPACES[space])

    def set_emitters(self, emitters: Iterable[SoundEvent]) -> None:
        """Replace the fixed sources of ambient sound. Each plays while the listener is within its range."""
        self._emitters = list(emitters)
        self._director.set_emitters(self._emitters)

    @property
    def volumes(self) -> dict[str, float]:
        return dict(self._volumes)

    def set_volume(self, bus: str, volume: float) -> None:
        """Set "master", "music", "effects" or "ambience" from 0 to 1."""
        if bus not in self._volumes:
            raise ValueError(f"bus must be one of {', '.join(self._volumes)}, not {bus!r}")
        self._volumes[bus] = checked_number(f"the {bus} volume", volume, 0, 1)
        self._apply_volumes()

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = bool(muted)
        self._apply_volumes()

    @property
    def paused(self) -> bool:
        """While paused, lasting and ambient sounds are silent. One-shots ring out and music goes on."""
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._paused = bool(paused)
        if paused:
            self.hear(())

    def close(self) -> None:
        """Let go of the device. Later calls are harmless, and silent."""
        self._closed, self._search = True, None
        if self._device:
            self._device.close()
            self._device = None

    def _apply_volumes(self) -> None:
        gains = {bus: volume**2 for bus, volume in self._volumes.items()}
        self._mixer.set_gains(gains | {"master": 0.0} if self._muted else gains)

    def _is_heard(self) -> bool:
        """Whether anything reads the mixer. While nothing does, it looks for a device."""
        if not self._live or self._closed:
            return not self._live
        if self._device and self._device.is_playing():
            self._search = None
            return True
        if not self._lost:
            self._lost, self._notice = True, "The sound device went away: playing without sound"
        self._search = self._search or DeviceSearch(self._bank)
        if device := self._search.poll():
            self._move_to(device)
        return device is not None

    def _move_to(self, device: Device) -> None:
        if self._device:  # Closing one that has gone can hang.
            threading.Thread(target=self._device.close, name="sound-close", daemon=True).start()
        self._device, self._mixer, self._search = device, device.mixer, None
        self._mixer.set_listener(self._listener)
        self._mixer.set_space(SPACES[self._space])
        self._apply_volumes()
        self.set_scene(self._scene)
