"""The best score outlasts a quit."""

from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from balloon_app.toy.features.keepy_uppy.best_scores import FILE_NAME, ScoreKeeper, read_best, save_best
from balloon_app.toy.rules.toy import Toy

RELEASED = (Path(__file__).parents[1] / "fixtures" / "best-scores-v1.json").read_text("utf-8")


def start(folder):
    jobs, settings = SimpleNamespace(run=lambda work: work()), SimpleNamespace(path=folder / "settings.toml")
    services, toy = SimpleNamespace(jobs=jobs, settings=settings, toasts=Mock()), Toy("keepy-uppy", None, 3)
    return toy.rules, ScoreKeeper(services, toy), services.toasts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_is_read_and_a_better_score_is_there_at_the_next_start(tmp_path, encoding):
    (tmp_path / FILE_NAME).write_text(RELEASED, encoding, newline="\r\n")
    rally, keeper, _ = start(tmp_path)
    assert rally.best == 37
    rally.best = 40
    keeper.watch()
    assert start(tmp_path)[0].best == 40


def test_a_worse_score_from_another_window_replaces_nothing(tmp_path):
    for score in (12, 5):
        save_best(tmp_path / FILE_NAME, "keepy-uppy", score)
    assert read_best(tmp_path / FILE_NAME) == {"keepy-uppy": 12}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RELEASED[:40], "damaged"),
        ("[]", "damaged"),
        (RELEASED.replace("37", "-1"), "damaged"),
        (RELEASED.replace('"version": 1', '"version": 2'), "newer"),
    ],
)
def test_a_bad_file_is_named_and_left_untouched(tmp_path, text, cause):
    (path := tmp_path / FILE_NAME).write_text(text, "utf-8")
    rally, keeper, toasts = start(tmp_path)
    rally.best = 99
    keeper.watch()
    (complaint,) = toasts.complain.call_args.args
    assert str(path) in complaint and cause in complaint
    assert path.read_text("utf-8") == text
