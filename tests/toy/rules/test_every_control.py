"""Every key, tool and export, on every kind of balloon, in every scene.

Each cell of that table has its effect or, if `REFUSED` lists it, changes nothing and says why.
"""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from support.banners import photo, spell
from support.toy_play import do, ray_to

from balloon_app.scene.definition import BalloonDef, Pose, TieEnd
from balloon_app.scene.form import Form
from balloon_app.scene.kinds import KINDS
from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.toy import files
from balloon_app.toy.features.arranging.rules import CopyBalloon, DeleteBalloon, ResizeBalloon, ToggleHold
from balloon_app.toy.features.decorating.rules import PrintedPhoto, PrintedWords
from balloon_app.toy.features.drop.saved import NetState
from balloon_app.toy.key_meanings import action_meant
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.rules.command import Command, Puff, SetTuning, SimpleAction, need_of
from balloon_app.toy.rules.history import restore, take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS
from balloon_app.ui.inputs import Intent

PLACE = np.array([-0.2, 1.35, 0.3])  # m: clear of what any scene starts with
_SHAPING = {*REGION_ACTIONS, "plain", "sculpt"}
REFUSED = {
    "wobbly": set(),
    "latex": set(),
    "knotted": {"resize"},
    "water": {"helium", "tune"},
    "foil": {*_SHAPING, "inflate", "tune"},
    "letter": {*_SHAPING, "inflate", "tune", "stuff"},
    "bubble": {*_SHAPING, "tune", "stuff", "resize"},
}


def changed(field):
    return lambda before, after, cell: getattr(before, field) != getattr(after, field)


def marked(before, after, cell):
    return len(after.decoration.marks) > len(before.decoration.marks)


def gone(before, after, cell):
    return after is None


def tapped(before, after, cell):
    return cell.toy.room.balloons.find(before.identity).cells["touches"][:, 2].any()


def chosen(before, after, cell):
    return cell.toy.room.selected.identity == before.identity


def one_more(before, after, cell):
    return len(cell.toy.room.balloons) == cell.count + 1


def opened(before, after, cell):
    """A long balloon's neck is opened by the hand that pumps it."""
    return after.hole_area or (before.kind == "bubble" and after.inflation < before.inflation)


# What a player expects of each, given the balloon's definition before and after.
KEYS = {
    **dict.fromkeys(REGION_ACTIONS, changed("regions")),
    "plain": lambda before, after, cell: not np.any(after.regions),
    "inflate": lambda before, after, cell: after.inflation > before.inflation,
    "deflate": lambda before, after, cell: after.inflation < before.inflation,
    "stuff": changed("kind"),
    **{name: changed(name) for name in ("helium", "look", "colour")},
    "tie": lambda before, after, cell: after.ties[0].far,
    "toggle_face": lambda before, after, cell: after.decoration.face,
    "add_balloon": one_more,
    "let_go": opened,
    "pop": gone,
}
BUTTONS = {
    "tune": (SetTuning(replace(BalloonDef().tuning, weight=0.8)), changed("tuning")),
    "resize": (ResizeBalloon(0.8), changed("form")),
    "copy": (CopyBalloon(), one_more),
    "hold": (ToggleHold(), changed("held_at")),
    "delete": (DeleteBalloon(), gone),
}
PRESSES = {
    **dict.fromkeys(("poke", "pinch", "words", "draw", "picture", "templates"), tapped),
    **dict.fromkeys(("card", "card_motion", "card_message"), tapped),
    **dict.fromkeys(("marker", "sticker", "lettering", "photo"), marked),
    "pin": lambda before, after, cell: after is None or after.hole is not None,
    "fan": lambda before, after, cell: cell.blown,
    "string": lambda before, after, cell: after.ties[0].far and not isinstance(after.ties[0].far, TieEnd),
    "face": lambda before, after, cell: after.decoration.face,
    "sculpt": lambda before, after, cell: after.decoration.pulls,
    **dict.fromkeys(("dye", "garland", "garland_length"), chosen),
    "arrange": lambda before, after, cell: after.held_at,
}


class Cell:
    """One balloon in one scene, which is put back after each control."""

    def __init__(self, toy, kind):
        self.toy, room = toy, toy.room
        if kind == "bubble":
            room.selected.inflation = 0.2
            for _ in range(40):
                toy.tick(Command())
        elif kind == "knotted":  # as in a garland
            made = BalloonDef(form=Form(2, pear=True), kind="latex", held_at=Pose(tuple(PLACE)), stem=0.177)
            room.balloons.add(made.at(PLACE))
        else:
            form = next(iter(spell("I").glyphs.values())).form if kind == "letter" else Form(3)
            room.balloons.add(BalloonDef(form=form, kind=kind if kind in KINDS else "foil").at(PLACE))
            room.selected.jump_to(PLACE)
        self.identity, self.count = room.selected.identity, len(room.balloons)
        room.options.put(PrintedWords("I")), room.options.put(PrintedPhoto(photo().reduce(16)))
        self.start, self.blown = take_snapshot(toy.rules), False
        self._pose = room.selected.center, room.selected.rotation

    def outcome(self, commands, expected):
        """True if it works, or the reason given if it does nothing."""
        room, said = self.toy.room, ""
        before = room.selected.definition
        for command in commands(room.selected):
            self.toy.tick(command)
            said = room.notice.text if room.notice and not room.notice.plain else said
            self.blown |= bool((balloon := room.balloons.find(self.identity)) and balloon.physics.wind.any())
        after = balloon and balloon.definition
        result = said and replace(after, inflation=before.inflation) == before and said
        result = result or bool(expected(before, after, self))
        self.toy.tick(Command()) if self.toy.pressed else None
        if after and (after.form, after.kind, after.hole_area, after.group) == (
            before.form,
            before.kind,
            None,
            0,
        ):
            balloon.become(before)  # It is quicker than making it anew.
            balloon.jump_to(*self._pose)
            balloon.cells["touches"] = 0
        elif balloon:
            room.balloons.remove(balloon, for_good=False)
        restore(self.toy.rules, self.start)
        self.blown = False
        return result

    def key(self, name):
        status = self.toy.status()
        puff = Puff(1 if name == "inflate" else -1)
        return self.button(action_meant(Intent(name), status.balloon, "poke") or puff, KEYS[name])

    def button(self, action, expected):
        dimmed = self.toy.status().refusals.get(need_of(action), True)
        outcome = self.outcome(lambda balloon: [Command(actions=(action,))], expected)
        return outcome if outcome == dimmed else False

    def tool(self, name):
        def stroke(balloon):
            bulge = balloon.positions[: len(balloon.positions) // 8].mean(axis=0)
            middle = bulge if balloon.ends else balloon.center
            rays = [ray_to(middle + (0, rise, 0), middle + (0, 0, 1)) for rise in (0, 0.012)]
            self.toy.room.selected = None  # The press must choose it.
            return [*(Command(ray, name, in_hand=name) for ray in rays), Command()][: 2 + (name != "fan")]

        return self.outcome(stroke, PRESSES[name])


def in_turn(names, likeness, turn):
    """Of those that run the very same code, such as the six bump keys, each cell takes the next in turn."""
    alike = {}
    for name in names:
        alike.setdefault(likeness(name), []).append(name)
    return [same[turn % len(same)] for same in alike.values()]


def kinds_in(scene):
    return [kind for kind in REFUSED if {"bubble": "twist", "knotted": "balloon"}.get(kind, scene) == scene]


def test_the_table_leaves_nothing_out():
    meant = {name for name in ACTIONS if action_meant(Intent(name), None, "poke")}
    assert meant - {"undo", "redo"} <= KEYS.keys()
    assert TOOLS.keys() - {"twist"} == PRESSES.keys() and KINDS.keys() <= REFUSED.keys()


@pytest.mark.parametrize("scene", SCENES)
def test_each_works_or_is_dimmed_and_says_why(scene, tmp_path):
    toy, wrong = Toy(scene, subdivisions=3), []
    for balloon in list(toy.room.balloons)[:1:-1]:  # A crowd adds only to the cost.
        toy.room.balloons.remove(balloon)
    toy.tick(Command())
    if scene == "drop":  # Its net is in the way.
        toy.rules.set_up(NetState(opened=True))
    if scene == "demo":  # It would play along.
        toy.rules.tick = lambda: None
    for turn, kind in enumerate(kinds_in(scene)[::-1], list(SCENES).index(scene)):
        cell = Cell(toy, kind)
        outcomes = {
            name: cell.key(name) for name in in_turn(KEYS, lambda key: key in REGION_ACTIONS or key, turn)
        }
        outcomes |= {name: cell.button(*BUTTONS[name]) for name in BUTTONS}
        outcomes |= {
            name: cell.tool(name)
            for name in in_turn(PRESSES, lambda tool: (TOOLS[tool].press, TOOLS[tool].rough), turn)
        }
        for name, outcome in outcomes.items():
            if not outcome or isinstance(outcome, str) != (name in REFUSED[kind]):
                wrong.append((kind, name, outcome))
        views = files.selected_balloons(toy)
        for name in in_turn(
            ("a.obj", "a.stl", "a.glb", "print.stl"), lambda _: 0, turn
        ):  # They know no scene.
            (files.write_for_printing if "print" in name else files.write_skin)(tmp_path / name, *views)
            if len(trimesh.load_mesh(tmp_path / name, process=False).faces) < len(views[0].skin.faces):
                wrong.append((kind, name, "faces are missing"))
        toy.room.balloons.remove(toy.room.selected)
    assert wrong == []


@pytest.mark.parametrize("name", sorted(KEYS.keys() - {"add_balloon"}))
def test_with_no_balloon_each_key_says_so(name):
    toy = Toy(subdivisions=3)
    do(toy, SimpleAction.POP)
    do(toy, action_meant(Intent(name), None, "poke") or Puff(1))
    assert "no balloon" in toy.room.notice.text
