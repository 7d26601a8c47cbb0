import json
import wave
from pathlib import Path

import numpy as np
import pytest

from balloon_app.audio.bank import Bank
from balloon_app.audio.soundtrack import RATE, Listener, Soundtrack


class Studio:
    """Builds banks of plain tones, whose output can be predicted, and measures what comes out."""

    def __init__(self, folder: Path):
        self.folder = folder

    def wav(self, name, samples, rate=RATE):
        samples = np.asarray(samples)
        with wave.open(str(self.folder / name), "wb") as file:
            file.setparams((samples.shape[1] if samples.ndim == 2 else 1, 2, rate, 0, "NONE", ""))
            file.writeframes(np.rint(samples * 32767).astype(np.int16).tobytes())
        return name

    def tone(self, hz, seconds=1.0, level=0.25, rate=RATE):
        t = np.arange(round(seconds * rate)) / rate
        return self.wav(f"{hz}-{seconds}-{level}-{rate}.wav", level * np.sin(2 * np.pi * hz * t), rate)

    def soundtrack(self, music=None, seed=0, **sounds):
        """Dry, at full volume, with the listener at the origin facing −z."""
        lines = []
        for section, entries in (("sounds", sounds), ("music", music or {})):
            for name, settings in entries.items():
                lines += [f"[{section}.{name}]", *(f"{k} = {json.dumps(v)}" for k, v in settings.items())]
        (self.folder / "bank.toml").write_text("\n".join(lines))
        track = Soundtrack(Bank(base=self.folder / "bank.toml"), live=False, seed=seed)
        assert track.problems == []
        track.set_space("dry")
        track.set_volume("music", 1)
        track.hear([], Listener((0, 0, 0)))
        return track

    @staticmethod
    def play(track, ticks, once=(), held=(), listener=None):
        blocks = []
        for tick in range(ticks):
            track.hear([*(once if tick == 0 else ()), *held], listener)
            blocks.append(track.render())
        return np.concatenate(blocks)

    @staticmethod
    def level(frames, hz):
        """The amplitude of one frequency, left and right."""
        window = np.hanning(len(frames))
        probe = window * np.exp(-2j * np.pi * hz * np.arange(len(frames)) / RATE)
        return 2 * np.abs((probe[:, None] * frames).sum(axis=0)) / window.sum()

    @staticmethod
    def pitch(frames):
        return np.abs(np.fft.rfft(frames[:, 0] * np.hanning(len(frames)), RATE)).argmax()

    @staticmethod
    def click(frames):
        """The largest second difference. A tone gives level·(2π·hz/RATE)², and a cut up to its level."""
        return np.abs(np.diff(frames, 2, axis=0)).max()


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


@pytest.fixture(scope="session")
def built_in():
    return Bank()
