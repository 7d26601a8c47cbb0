import numpy as np
import pytest

from balloon_app.audio.soundtrack import RATE, Cue, Listener, Soundtrack
from balloon_app.cave import generate_level
from balloon_app.cave_game.draw.themes import THEMES
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.sound import EAR_DISTANCE, emitters

LASTING = {
    "vent",
    "refill",
    "draught",
    "spider_walk",
    "mud_simmer",
    "fairy",
    "daylight",
    "flood",
    "held_under",
}
WARNINGS = ("stalactite_crack", "spider_hiss", "gust_warning", "mud_swell")


@pytest.fixture
def heard(built_in):
    def render(name, x=0.0, space="cave"):
        sound, blocks = Soundtrack(built_in, live=False), []
        sound.set_space(space)
        for tick in range(60):
            events = [Cue(name, (x, 0, 0))] if tick == 0 or name in LASTING else []
            sound.hear(events, Listener((0, 0, EAR_DISTANCE)))
            blocks.append(sound.render())
        return np.concatenate(blocks)

    return render


@pytest.mark.parametrize("name", CaveEventKind)
def test_every_event_is_audible_and_none_clips(built_in, heard, name):
    assert built_in.sounds[name].loop == (name in LASTING)
    assert 0.02 < np.abs(heard(name)).max() < 0.88


@pytest.mark.parametrize("name", WARNINGS)
def test_a_warning_comes_from_its_side_and_not_from_far_away(heard, name):
    left, right = heard(name, x=-1.5, space="dry").std(axis=0)
    assert left > 2 * right
    assert np.abs(heard(name, x=6)).max() < 1e-6


def test_a_drip_echoes(heard):
    wet, dry = (heard("drip", space=space)[RATE // 2 :].std() for space in ("cave", "dry"))
    assert wet > 1e-4 > dry


def test_a_level_s_emitters_are_in_the_bank(built_in):
    assert (
        {cue.name for cue in emitters(generate_level(4))}
        == {"crystal", "glow_worms"}
        <= built_in.sounds.keys()
    )


@pytest.mark.parametrize(
    "scene", ["cave", "sky", "cave-flood", *(f"cave-{name}" for name in list(THEMES)[1:])]
)
def test_the_music_is_quiet(studio, built_in, scene):
    track = Soundtrack(built_in, live=False)
    track.set_scene(scene)
    assert -42 < 20 * np.log10(studio.play(track, 360)[-3 * RATE :].std()) < -28
