"""Everything in the toy that a key can be bound to."""

from balloon_app.shell.input.keys import SHARED_ACTIONS, Actions
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS

SCENE_ACTIONS = {f"scene_{name}": scene for name, scene in SCENES.items() if scene.key}
ACTIONS: Actions = {
    **SHARED_ACTIONS,
    **{name: (tool.label, (tool.key,)) for name, tool in TOOLS.items() if tool.key},
    **{action: (scene.title, (scene.key,)) for action, scene in SCENE_ACTIONS.items()},
    "make": ("Make, or back to play", ("F3",)),
    "undo": ("Undo", ("Ctrl+Z",)),
    "redo": ("Redo", ("Ctrl+Y", "Ctrl+Shift+Z")),
    "next_tool": ("Next tool", ("Tab",)),
    "tie": ("Tie or untie", ("T",)),
    "helium": ("Air or helium", ("U",)),
    "stuff": ("Next material", (";",)),
    "look": ("Next finish", ("L",)),
    "colour": ("Next colour", ("C",)),
    "slow": ("Slow motion", (",",)),
    "step": ("Single step", (".",)),
    "replay": ("Replay the last pop", ("/",)),
    "lab": ("Lab", ("B", "F2")),
    "export": ("Export as .obj", ("O",)),
    "save": ("Save scene", ("Ctrl+S",)),
    "open": ("Open a file", ("Ctrl+O",)),
}
