"""Guides as files."""

from pathlib import Path

import pytest

from balloon_app.base.errors import UserError
from balloon_app.toy.features.twisting.guide import guide_data, guide_from, guides, read_guide
from balloon_app.toy.files import open_scene

WORM = """version = 1
title = "Würmchen"
colour = "Green"
steps = [{ pump = 20 }, { twist = 10, say = "Its head" }, { twist = 10 }, { lock = [0, 2] }]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_guide_opens_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "worm.toml").write_text(WORM, encoding, newline="\r\n")
    guide = read_guide(path)
    assert (guide.title, guide.colour, guide.steps[1].say) == ("Würmchen", "green", "Its head")
    assert guide.steps[3].lock == (0, 2)


def test_opening_a_guide_starts_the_scene_with_it(tmp_path):
    (path := tmp_path / "WORM.TOML").write_text(WORM, "utf-8")
    toy = open_scene(path)
    assert (toy.scene.name, toy.rules.guide.title) == ("twist", "Würmchen")


def test_the_built_in_guides_survive_saving():
    assert list(guides()) == ["dog", "sword", "flower", "giraffe"]
    assert [guide_from(guide_data(guide)) for guide in guides().values()] == list(guides().values())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "version 2"),
        ("steps = [", "steps = ", "not valid TOML"),
        ("Green", "tartan", "colour must be one of"),
        ("{ pump = 20 }, ", "", "step 1, each balloon must be pumped"),
        ("{ twist = 10 }", "{ twist = 140 }", "step 3, the balloon is used up"),
        ("{ twist = 10 }", "{ twist = nan }", "step 3, twist must be"),
        ("{ twist = 10 }", "{ twirl = 10 }", "'twirl' is not one of"),
        ("[0, 2]", "[0, 3]", "only 2 so far"),
        ("[0, 2]", "[1, 2]", "needs two bubbles"),
        ("lock", "join", "no second balloon"),
    ],
)
def test_a_guide_that_cannot_be_followed_is_refused_with_the_cause(tmp_path, old, new, cause):
    (path := tmp_path / "worm.toml").write_text(WORM.replace(old, new), "utf-8")
    with pytest.raises(UserError, match=f"worm.toml.*{cause}"):
        read_guide(path)


def test_a_guide_of_version_1_opens():
    guide = read_guide(Path(__file__).parents[3] / "fixtures" / "guide-v1.toml")
    assert [step.lock for step in guide.steps if step.lock] == [(1, 3), (4, 6), (7, 9)]
