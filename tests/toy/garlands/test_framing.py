"""Pieces round foil words."""

import numpy as np
import pytest
from support.banners import spell
from support.decor import built, piece, planned
from support.decor_play import scene
from support.toy_play import do, run

from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.rules.history import take_snapshot


def test_a_garland_stands_still_on_a_card_while_the_words_that_it_frames_inflate():
    toy = scene()
    count, rest = len(toy.room.balloons), toy.room.balloons.state.centers
    do(toy, spell("I"))
    assert not toy.room.parts[Banner].ornaments
    play = CardPlay(toy.scene.name, take_snapshot(toy.rules), Card())
    for _ in range(10):
        play.tick()
    frame = play.frame()
    assert len(frame.balloons) == count + 1 and np.abs(frame.balloons.centers[:count] - rest).max() < 0.02
    assert play.points[:, 1].max() > rest[:, 1].max() and not frame.scenery.props


def test_words_that_come_later_find_a_bare_place_or_else_stand_in_front():
    toy = built(piece("garland", 1.5, 1.5))
    garland, rest = list(toy.room.balloons), toy.room.balloons.state.centers
    skins = np.vstack([balloon.positions for balloon in garland])
    for text, in_front in (
        ("I", False),
        ("\n".join(["ILLIIILLIIILLIIILLII"] + ["I"] * 6), True),
        ("IL", False),
    ):
        do(toy, spell(text))
        run(toy, 70)
        letters = toy.room.balloons.found(toy.room.parts[Banner].identities)
        assert all(letter.center == pytest.approx(letter.held_at.position, abs=0.02) for letter in letters)
        for letter in letters:
            low, high = letter.positions.min(axis=0), letter.positions.max(axis=0)
            behind = skins[((low < skins) & (skins < high))[:, :2].all(axis=1)]
            assert (behind[:, 2] < low[2]).all() if in_front else not len(behind)
        assert bool(toy.room.parts[Banner].forward) == in_front
        assert np.abs([balloon.center for balloon in garland] - rest).max() < 0.005


def test_words_shrink_to_fit_inside_an_arch():
    toy = planned(piece("arch"))
    while Builder.of(toy.room).blowing:
        run(toy, 1)
    do(toy, spell("ILLINILLINILLINIL"))
    banner = toy.room.parts[Banner]
    assert not banner.forward and {letter.scale for letter in banner.letters} < {0.85, 0.7, 0.58}
    assert max(abs(letter.center[0]) for letter in toy.room.balloons.found(banner.identities)) < 0.7
