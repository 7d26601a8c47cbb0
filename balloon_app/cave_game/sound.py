"""What the cave sounds like: its music, its echo and its ambient sounds."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from balloon_app.audio.director import SoundEvent
from balloon_app.audio.soundtrack import Cue, Listener, Soundtrack
from balloon_app.base.vectors import Vector
from balloon_app.cave import Kind, Level
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.space import to_world
from balloon_app.shell.services import Services

EAR_DISTANCE = 1.0  # m in front of the view's middle: nearer than the eye, so that left and right are plain
_SCENES = {"moss": "cave"}  # in the sound bank; the other themes' are cave-THEME
_AMBIENT_SOUNDS = {Kind.CRYSTAL: "crystal", Kind.FAIRY_LIGHT: "glow_worms"}


def emitters(level: Level) -> list[Cue]:
    sources = [asset for asset in level.assets if asset.kind in _AMBIENT_SOUNDS]
    return [Cue(_AMBIENT_SOUNDS[asset.kind], tuple(to_world(asset.position).tolist())) for asset in sources]


class CaveSound:
    """Keeps the live soundtrack, and any that a clip is recording, in the right surroundings."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._listener = Listener()
        self._clicks: list[Cue] = []
        self._chased = False  # by the flood, on the last tick
        self._levels: WeakKeyDictionary[Soundtrack, Level | None] = WeakKeyDictionary()

    def set_ambience(self, level: Level | None, theme: str, paused: bool) -> None:
        """With this level and its theme's music, or with the open sky. A flood has music of its own."""
        scene = "cave-flood" if self._chased else _SCENES.get(theme, f"cave-{theme}")
        scene = scene if level else "sky"
        for sound in self._services.speakers.tracks():
            if sound not in self._levels or self._levels[sound] is not level:
                self._levels[sound] = level
                sound.set_space("cave" if level else "dry")
                sound.set_emitters(emitters(level) if level else ())
            if sound.scene != scene:
                sound.set_scene(scene)
            if sound.paused != paused:
                sound.paused = paused

    def hear_cave(self, events: Sequence[SoundEvent], focus: Vector) -> None:
        self._listener = Listener((focus[0], focus[1], EAR_DISTANCE))
        self._chased = any(event.name == CaveEventKind.FLOOD for event in events)
        self.hear([*events, Cue("cave_air")])

    def hear_sky(self) -> None:
        self._listener = Listener((0.0, 0.0, EAR_DISTANCE))
        self.hear([Cue(CaveEventKind.DAYLIGHT)])

    def hear(self, events: Sequence[SoundEvent] = ()) -> None:
        """One tick, with the menus' sounds since the last."""
        clicks, self._clicks = self._clicks, []
        self._services.speakers.hear([*events, *clicks], self._listener)

    def click(self, name: str) -> None:
        self._clicks.append(Cue(name))

    def leave(self) -> None:
        for sound in self._services.speakers.tracks():
            sound.set_space("room")
            sound.set_emitters(())
            sound.paused = False
