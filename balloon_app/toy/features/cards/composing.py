"""Makes what the command line asks for: words, a picture, a template and the choices of a card."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.art import photo_of
from balloon_app.scene.decor.decoration import Stamp
from balloon_app.scene.decor.home import front_of
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import Tell
from balloon_app.toy.features.cards import patterns
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.edits import (
    AddPicture,
    ColourWords,
    FitWords,
    Glyph,
    SizeLine,
    Spell,
    StartFrom,
)
from balloon_app.toy.features.cards.rules.setting import jump_to_hold
from balloon_app.toy.features.cards.templates import TEMPLATES
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.text_entry import without

PRINT_SHARE = 0.85  # of the room that there is on a balloon's front


def compose(toy: Toy, launch: Launch, report: Report, tell: Tell) -> None:
    room, rules = toy.room, toy.rules
    if launch.template:
        StartFrom(TEMPLATES[launch.template]).apply(rules)
    words = Words(launch.text or room.options[Words].text, font=launch.font or room.options[Words].font)
    if launch.size:
        FitWords(launch.size[0] / launch.size[1]).apply(rules)
    # Among words, a print has a foil balloon of its own, unless there is another for it to go on.
    apart = words.text and not (launch.model or launch.picture or launch.look)
    if picture := launch.picture or (launch.printed if apart else None):
        cutting = patterns.cut_picture(picture, launch.fit)
        AddPicture(Skin(*cutting.mesh), cutting.source).apply(rules)
        for note in cutting.notes:
            tell(note)
    if launch.colour and (words.text or launch.picture):
        ColourWords((launch.colour,)).apply(rules)
    for line, (size, colour) in enumerate(zip_longest(launch.line_sizes, launch.line_colours)):
        if size:
            SizeLine(line, size).apply(rules)
        if colour:
            ColourWords((colour,), line).apply(rules)
    if balloon := room.selected:
        if launch.colour and not words.text and not launch.picture:
            balloon.change(colour=launch.colour, painted=False)
            toy.spawner.remember(balloon)
        if launch.printed and not apart:
            stamp = Stamp(photo_of(patterns.read_photo(launch.printed)), front_of(balloon.skin, PRINT_SHARE))
            balloon.decoration = balloon.decoration.with_mark(stamp)
    if words.text:
        words, spell = spelt(words, report, tell)
        spell.apply(rules)
        room.options.put(words)
        if not room.parts[Banner].identities:
            raise UserError("the words have nothing in them to make a balloon of")
    for balloon in room.balloons:
        jump_to_hold(balloon)
    toy.reframe()


def spelt(words: Words, report: Report, tell: Tell) -> tuple[Words, Spell]:
    """Without what cannot be made, which is told."""
    glyphs: dict[str, Glyph] = {}
    while True:
        spelling = patterns.spelling_of(words.text, words.font)
        problems = dict(spelling.lacking)
        for done, (key, design) in enumerate(() if problems else spelling.designs.items()):
            report(done / len(spelling.designs))
            try:
                glyphs[key] = glyphs.get(key) or Glyph.of(*patterns.cut_letter(design))
            except UserError as error:
                problems[design.text] = f"{error}, so it is left out"
        if not problems:
            return words, Spell(spelling.letters, glyphs, words.font)
        for character, problem in problems.items():
            tell(problem)
            words = without(words, character)


def chosen_card(card: Card, launch: Launch) -> Card:
    """With what the flags choose in place of its own."""
    changes = dict(launch.card)
    if isinstance(photo := changes.get("backdrop"), Path):
        changes |= {"backdrop": "photo", "photo": patterns.read_backdrop(photo)}
    if isinstance(tune := changes.get("music"), Path):
        changes |= {"music": "own", "tune": patterns.read_tune(tune)}
    return replace(card, **changes)
