"""Makes what `--text`, `--colour`, `--print` and a picture on the command line ask for."""

from balloon_app.base.text import characters
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.art import photo_of
from balloon_app.scene.decor.decoration import Stamp
from balloon_app.scene.decor.home import front_of
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import Tell
from balloon_app.toy.features.cards.patterns import cut_letter, cut_picture, read_photo
from balloon_app.toy.features.cards.rules.banner import Words
from balloon_app.toy.features.cards.rules.edits import AddPicture, ColourWords, FitWords, Glyph, Spell
from balloon_app.toy.features.cards.rules.setting import jump_to_hold
from balloon_app.toy.rules.toy import Toy

PRINT_SHARE = 0.85  # of the room that there is on a balloon's front


def compose(toy: Toy, launch: Launch, report: Report, tell: Tell) -> None:
    room, rules = toy.room, toy.rules
    if launch.size:
        FitWords(launch.size[0] / launch.size[1]).apply(rules)
    # Among words, a print has a foil balloon of its own, unless there is another for it to go on.
    apart = launch.text and not (launch.model or launch.picture or launch.look)
    if picture := launch.picture or (launch.printed if apart else None):
        mesh, notes = cut_picture(picture)
        AddPicture(Skin(*mesh)).apply(rules)
        for note in notes:
            tell(note)
    if launch.colour and (launch.text or launch.picture):
        ColourWords((launch.colour,)).apply(rules)
    if balloon := room.selected:
        if launch.colour and not launch.text and not launch.picture:
            balloon.change(colour=launch.colour, painted=False)
            toy.spawner.remember(balloon)
        if launch.printed and not apart:
            stamp = Stamp(photo_of(read_photo(launch.printed)), front_of(balloon.skin, PRINT_SHARE))
            balloon.decoration = balloon.decoration.with_mark(stamp)
    if launch.text:
        spelt, glyphs = tuple(characters(launch.text)), {}
        for done, character in enumerate(distinct := dict.fromkeys(spelt)):
            report(done / len(distinct))
            glyphs[character] = Glyph.of(*cut_letter(character, launch.font))
        Spell(spelt, glyphs).apply(rules)
        room.options.put(Words("".join(spelt)))
    for balloon in room.balloons:
        jump_to_hold(balloon)
    toy.reframe()
