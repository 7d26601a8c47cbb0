"""Unsaved work, which is kept for the next start."""

from support.banners import spell
from support.toy_play import do

from balloon_app.shell.jobs import Jobs
from balloon_app.toy import files
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.edits import PopWords
from balloon_app.toy.features.drafts import drafts
from balloon_app.toy.rules.command import Puff, ToggleRegion
from balloon_app.toy.rules.toy import Toy


class Sitting:
    """One start of the toy. It is never closed, as in a crash."""

    def __init__(self):
        self.toy, self.complaints = Toy(subdivisions=3), []
        self._jobs = Jobs(self.complaints.append)
        self.draft = drafts.Draft(self.toy, self._jobs)

    def does(self, *actions):
        do(self.toy, *actions)
        self.draft.tend(drafts.EVERY + 0.1)
        self._jobs.collect(patiently=True)
        return self


def left_over():
    return [files.open_scene(path).room.parts[Banner].text for path in drafts.left_over()]


def test_play_is_not_kept_but_words_are_and_a_slip_does_not_lose_them():
    sitting = Sitting().does(Puff(2), ToggleRegion(0), ToggleRegion(0))
    assert left_over() == []
    sitting.does(spell("I")).does(spell("IL"))
    assert left_over() == ["IL"]
    sitting.does(PopWords())
    assert left_over() == ["IL"]


def test_saving_clears_the_draft_unless_more_was_done_meanwhile():
    sitting = Sitting().does(spell("I"))
    saved = sitting.draft.saving()
    sitting.does(spell("IL"))
    saved()
    sitting.does()
    assert left_over() == ["IL"]
    sitting.draft.saving()()
    sitting.does()
    assert left_over() == []


def test_each_start_has_a_draft_of_its_own_and_the_oldest_make_way(monkeypatch):
    monkeypatch.setattr(drafts, "MOST_DRAFTS", 2)
    for text in ("I", "L", "II"):
        Sitting().does(spell(text))
    assert left_over() == ["II", "L"]


def test_a_folder_that_cannot_be_written_is_named_once(config):
    config.write_text("a file in the way")
    sitting = Sitting().does(spell("I")).does(spell("IL"))
    (complaint,) = sitting.complaints
    assert "unsaved" in str(complaint)
