"""Turns each tick's events, the emitters and the chosen music into requests for the mixer."""

import itertools
import math
import random
from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from balloon_app.audio.bank import Bank, Sound
from balloon_app.audio.clips import Clip
from balloon_app.audio.layout import BUSES, MAX_STEP, RATE, Request
from balloon_app.audio.mixer import WORLD_LIMIT, Listener
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.base.vectors import Vector

OPEN_CUTOFF = 16_000  # Hz, from which a weak event's low-pass closes


class SoundEvent(Protocol):
    """What the director needs of an event. The toy's Event fits, and so does Cue."""

    @property
    def name(self) -> str: ...
    @property
    def position(self) -> Vector: ...
    @property
    def strength(self) -> float: ...
    @property
    def size(self) -> float: ...
    @property
    def source(self) -> Hashable: ...


class Cue(NamedTuple):
    """An event or an ambient emitter, for callers that have no event type of their own."""

    name: str
    position: Vector = (0.0, 0.0, 0.0)  # m
    strength: float = 1.0  # 0..1
    size: float = 1.0  # over the usual size
    source: Hashable = 0  # tells lasting events of one name apart


class Group:
    """Deals a sound's clips like cards: all before any repeats, and never one twice running."""

    def __init__(self, number: int, sound: Sound, clips: list[Clip], generator: random.Random) -> None:
        self.number, self.sound, self.clips = number, sound, clips
        self._random = generator
        self._deck: list[Clip] = []
        self._last: Clip | None = None

    def deal(self) -> Clip:
        if not self._deck:
            self._deck = self._random.sample(self.clips, len(self.clips))
            if self._deck[-1] is self._last:
                self._deck.insert(self._random.randrange(max(len(self._deck) - 1, 1)), self._deck.pop())
        self._last = self._deck.pop()
        return self._last


@dataclass
class Playback:
    """The choices made when a sound starts, which a loop keeps for as long as it lasts."""

    group: Group
    clip: Clip
    handle: int
    semitones: float
    start: int
    forget_at: float = math.inf  # tick


class Director:
    def __init__(self, bank: Bank, seed: int, *, blocking: bool) -> None:
        """`blocking` waits for music to be decoded, as rendering must. Otherwise play goes on meanwhile."""
        self._bank = bank
        self._random = random.Random(seed)
        self._serial = itertools.count(1)
        self._groups = {name: self._group(sound, bank.clips(sound)) for name, sound in bank.sounds.items()}
        self._tick = 0
        self._loops: dict[Hashable, Playback] = {}
        self._emitters: Sequence[SoundEvent] = ()
        self._due: dict[int, float] = {}  # emitter -> tick of its next one-shot
        self._blocking = blocking
        self._music: Playback | None = None
        self._pieces: dict[Sound, Playback] = {}
        self._next_music: tuple[Sound, Future[list[Clip]]] | None = None
        self._asked_for: Sound | None = None  # the music

    def set_emitters(self, emitters: Iterable[SoundEvent]) -> None:
        self._emitters = list(emitters)
        self._due.clear()
        self._loops = {key: playback for key, playback in self._loops.items() if not isinstance(key, int)}

    def set_music(self, sound: Sound | None) -> None:
        """Asking for the same again does nothing, so it may be asked for in every frame."""
        if sound is self._asked_for:
            return
        self._asked_for = sound
        if sound is None:
            self._music = self._next_music = None
            return
        worker = ThreadPoolExecutor(1, "music")
        self._next_music = sound, worker.submit(self._bank.clips, sound)
        worker.shutdown(wait=self._blocking)

    def music(self) -> list[Request]:
        if self._next_music and self._next_music[1].done():
            sound, clips = self._next_music[0], self._next_music[1].result()
            self._next_music = None
            if not clips:
                self._music = None
            elif self._music is None or self._music.group.sound != sound:
                self._music = self._piece(sound, clips)
        return [_request(self._music, Cue(""))] if self._music else []

    def tick(self, events: Iterable[SoundEvent], listener: Listener, *, lasting: bool) -> list[Request]:
        """One tick's requests. Without `lasting`, only the music and one-shot events play."""
        self._tick += 1
        self._loops = {
            key: playback for key, playback in self._loops.items() if playback.forget_at > self._tick
        }
        heard: dict[Hashable, SoundEvent] = {}
        requests = self.music()
        for event in events:
            group = self._audible(event, listener)
            if group and not group.sound.loop:
                requests.append(_request(self._new_playback(group), event))
            elif group and lasting:
                key = (event.name, event.source)
                if key not in heard or event.strength > heard[key].strength:
                    heard[key] = event
        for index, emitter in enumerate(self._emitters if lasting else ()):
            group = self._audible(emitter, listener)
            if group and group.sound.loop:
                heard[index] = emitter
            elif group and self._is_due(index, group.sound):
                requests.append(_request(self._new_playback(group), emitter))
        loops = [_request(self._hold(key, event), event) for key, event in heard.items()]
        return loops + requests

    def _group(self, sound: Sound, clips: list[Clip]) -> Group:
        return Group(next(self._serial), sound, clips, self._random)

    def _piece(self, sound: Sound, clips: list[Clip]) -> Playback:
        """Going back to a piece that is still fading out brings it up again where it is."""
        last = self._pieces.get(sound)
        if last is None or len(clips) > 1:
            group = last.group if last else Group(next(self._serial), sound, clips, random.Random(0))
            clip = group.deal()
            self._pieces[sound] = Playback(group, clip, next(self._serial), sum(sound.pitch) / 2, start=0)
        return self._pieces[sound]

    def _audible(self, event: SoundEvent, listener: Listener) -> Group | None:
        group = self._groups.get(event.name)
        # Written so that a NaN fails: one would silence the mixer for good.
        if group is None or not group.clips or not (event.strength > 0 and event.size > 0):
            return None
        reach = group.sound.range if group.sound.positional else 4 * WORLD_LIMIT
        return group if math.dist(event.position, listener.position) < reach else None

    def _new_playback(self, group: Group) -> Playback:
        sound, clip = group.sound, group.deal()
        start = self._random.randrange(clip.frames) if sound.loop and sound.random_start else 0
        handle = next(self._serial) if sound.loop else 0
        return Playback(group, clip, handle, self._random.uniform(*sound.pitch), start)

    def _hold(self, key: Hashable, event: SoundEvent) -> Playback:
        """A loop that comes back while it is still fading carries on, rather than starting over."""
        if key not in self._loops:
            self._loops[key] = self._new_playback(self._groups[event.name])
        playback = self._loops[key]
        playback.forget_at = self._tick + 2 + playback.group.sound.fade[1] * TICKS_PER_SECOND
        return playback

    def _is_due(self, index: int, sound: Sound) -> bool:
        due = self._due.get(index, -math.inf)
        if due > self._tick:
            return False
        wait = self._random.uniform(*sound.every) * TICKS_PER_SECOND
        just_arrived = due < self._tick - 1  # Emitters that come into range together must not sound together.
        self._due[index] = self._tick + wait * (self._random.random() if just_arrived else 1)
        return not just_arrived


def _request(playback: Playback, event: SoundEvent) -> Request:
    sound, clip = playback.group.sound, playback.clip
    strength, size = min(event.strength, 1.0), min(max(event.size, 0.1), 10.0)
    pitch = 2 ** ((playback.semitones + sound.strength_pitch * (strength - 1)) / 12) / size**sound.size_pitch
    cutoff = OPEN_CUTOFF * 2 ** (sound.strength_tone * (strength - 1))
    return Request(
        playback.handle,
        clip.address,
        clip.frames,
        len(clip.samples),
        playback.start,
        playback.group.number,
        sound.voices,
        sound.priority,
        BUSES.index(sound.bus),
        gain=10 ** (sound.gain / 20) * strength**sound.strength_gain,
        step=min(max(pitch * clip.rate / RATE, 1 / MAX_STEP**2), MAX_STEP),
        brightness=1 - math.exp(-2 * math.pi * cutoff / RATE) if sound.strength_tone else 1.0,
        reverb=sound.reverb,
        fade_in=sound.fade[0],
        fade_out=sound.fade[1],
        near=sound.near,
        range=sound.range if sound.positional else 0.0,
        x=event.position[0],
        y=event.position[1],
        z=event.position[2],
    )
