"""The plan as a PDF."""

import io
import re
from collections import Counter

import numpy as np
import pytest
from pypdf import PdfReader
from support.decor import piece, pieces_of, planned
from support.toy_play import do, run
from support.toy_window import Player

from balloon_app.toy.features.garlands import shopping
from balloon_app.toy.features.garlands.edits import ChangeDesign
from balloon_app.toy.features.garlands.lengths import length_typed
from balloon_app.toy.features.garlands.palettes import swatch_named
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.clusters import FIRST_TUCKED
from balloon_app.toy.features.garlands.saving import pdf_writer
from balloon_app.toy.features.garlands.sheet import paper
from balloon_app.toy.features.garlands.sheet.elevation import elevation
from balloon_app.toy.features.garlands.sheet.recipes import recipe
from balloon_app.toy.features.garlands.starters import shifted

ENTRY = re.compile(r"^(\d+ in [a-z ]+?)(?: × (\d+))?\s+\d+½? (?:in|cm)$", re.MULTILINE)


def text_of(pages):
    return "\n".join(page.extract_text() for page in pages)


def printed(toy, renderer, path):
    pdf_writer(toy, renderer, 96)(path)
    return PdfReader(path, strict=True)


def test_the_cards_of_a_long_garland_hold_every_balloon_of_the_list_once(renderer, tmp_path):
    toy = planned(piece(width=9.0))
    pages = printed(toy, renderer, tmp_path / "plan.pdf").pages
    text, found = text_of(pages[1:]), Counter()
    for name, count in ENTRY.findall(text[text.index("Tie the clusters") :]):
        found[name] += int(count or 1)
    assert found == {line.wording: line.count for line in shopping.shopping_list(toy.room) if line.inches}
    assert len(pages) > 3 and f"Page {len(pages)} of {len(pages)}" in text
    assert [float(side) for side in pages[0].mediabox[2:]] == [612, 792]
    places = [length_typed(place) for place in re.findall(r"\bat (\d+ (?:ft|in)(?: \d+ in)?)", text)]
    assert len(places) > 30 and places == sorted(places)

    heights = []
    for page in pages:
        page.extract_text(visitor_text=lambda text, _, at, *__: text.strip() and heights.append(at[5]))
    assert min(height for height in heights if height > 0) > 20


def test_each_tucked_balloon_goes_by_the_nearest_cluster_even_when_those_have_burst():
    toy = planned(piece(width=2.0))
    (garland,) = pieces_of(toy)
    balloons = shopping.balloons_of(toy.room, garland)
    thinned = {key: one for key, one in balloons.items() if not 3 < key < 13}
    clusters = recipe(garland, thinned, False).clusters
    assert [len(cluster.tied) for cluster in clusters[:3]] == [4, 3, 4]
    for cluster in clusters:
        for one in cluster.tucked:
            assert abs(one.along - cluster.along) == min(abs(one.along - other.along) for other in clusters)
    tucked = {key: one for key, one in balloons.items() if key >= FIRST_TUCKED}
    assert sum(len(cluster.tucked) for cluster in clusters) == len(tucked) > 5
    assert sum(len(cluster.tied) for cluster in recipe(garland, tucked, False).clusters) == len(tucked)


def test_the_measurements_are_those_of_the_skins_and_touch_them_in_the_picture(renderer):
    toy = planned(piece("column", height=1.0, palette=(swatch_named("blue"),)))
    run(toy, 90)
    view = elevation(toy, renderer, 300)
    (extent,), (low, high) = view.pieces, toy.room.balloons.boxes()
    assert (extent.width, extent.height) == pytest.approx(
        (high[:, 0].max() - low[:, 0].min(), high[:, 1].max()), abs=1e-4
    )
    pixels = np.asarray(view.picture, int)
    rows, columns = np.nonzero(pixels[..., 2] - pixels[..., 0] > 70)
    left, right, _, top = extent.ends * view.picture.size
    assert (left[0], right[0], len(pixels) - top[1]) == pytest.approx(
        (columns.min(), columns.max() + 1, rows.min()), abs=2.5
    )
    tall, person = (np.ptp(one.ends[2:, 1]) for one in (extent, view.person))
    assert tall / person == pytest.approx(extent.height / 1.7, rel=0.05)


def test_every_kind_has_its_pages_on_a4_and_later_play_changes_nothing(renderer, tmp_path):
    kinds = {"arch": 0, "column": 2, "pearls": -4, "bouquet": 3}
    toy = planned(*(shifted(piece(kind, topper=""), x) for kind, x in kinds.items()))
    do(toy, ChangeDesign({"metric": True}))
    write = pdf_writer(toy, renderer, 96)
    write(first := tmp_path / "first.pdf")
    ribbons = sorted(one.ties[0].length for one in Builder.of(toy.room).balloons_of(pieces_of(toy)[3]))
    toy.room.balloons.clear()
    write(second := tmp_path / "second.pdf")
    assert first.read_bytes() == second.read_bytes()
    read = PdfReader(first, strict=True)
    assert [one.title for one in read.outline[1:]] == ["A Arch", "B Column", "C Pearls", "D Bouquet"]
    assert [round(float(side)) for side in read.pages[0].mediabox[2:]] == [595, 842]
    text = text_of(read.pages)
    assert " ft" not in text and "Helium (litres)" in text and len(read.pages[0].images) == 1
    lengths = re.findall(r"([\d.]+) m\b", text[text.index("KNOT TO KNOT") :])[1::2]
    assert list(map(float, lengths)) == pytest.approx(ribbons[::-1], abs=0.0051)


def test_text_in_any_script_is_shaped_and_can_be_copied():
    sheet = paper.Paper("Plan", metric=True)
    for text in ("É “ß” Ж (\\)", "باب 🎂", "ก"):
        sheet.text(text, (100, 400), paper.BODY)
    (page,) = PdfReader(io.BytesIO(sheet.finished()), strict=True).pages
    assert "É “ß” Ж (\\)" in page.extract_text() and len(page.images) == 2
    assert "باب 🎂".encode("utf-16-be").hex().encode() in page.get_contents().get_data()
    # No font of the tests has Thai.
    assert paper.width_of("ก", paper.BODY) == pytest.approx(paper.width_of("U+0E01", paper.BODY), rel=0.03)


def test_the_buttons_save_both_files(ctx, tmp_path):
    player = Player(ctx.simple_framebuffer((560, 400)), tmp_path / "output")
    player.click("make", "garland", "add column", "garland tab Buy", "Save as CSV", "Save as PDF")
    player.finish()
    player.shell.close()
    (table,), (plan,) = ((tmp_path / "output").glob(pattern) for pattern in ("list*.csv", "plan*.pdf"))
    assert "column pole" in table.read_text() and "Column pole" in text_of(PdfReader(plan).pages)


def test_a_bouquet_that_lifts_off_is_measured_from_its_weight_and_warned_of(renderer, tmp_path):
    toy = planned(piece("bouquet", height=1.5, fullness=0.3, topper="", weight=5.0))
    run(toy, 60)
    (extent,) = elevation(toy, renderer, 64).pieces
    assert extent.above_floor > 0.3 and extent.height == pytest.approx(1.5, abs=0.2)
    assert "That weight is light" in text_of(printed(toy, renderer, tmp_path / "plan.pdf").pages)
