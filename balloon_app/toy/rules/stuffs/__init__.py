"""One file for each thing that a balloon can be made of, which sets STUFF."""

from balloon_app.toy.rules.registry import collect
from balloon_app.toy.rules.stuffs.stuff import Stuff

STUFFS: dict[str, type[Stuff]] = collect(__name__, "STUFF")
OFFERED = [stuff for stuff in STUFFS.values() if stuff.label]
