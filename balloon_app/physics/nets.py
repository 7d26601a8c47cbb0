"""Groups the strings that meet into nets, and lays out each net's matrix for `kernels/nets.py`."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from balloon_app.physics.collider import Collider
from balloon_app.physics.kernels.nets import MEETING, STRAND
from balloon_app.physics.kernels.ties import NET
from balloon_app.physics.storage import Storage
from balloon_app.physics.ties import String

# Past either of these, strings are cheaper taken in turn. So many pull on something heavy, as a rule.
MOST_ON_ONE = 24  # strings on one balloon or body
MOST_WORK = 2000  # products for each string, to factor the matrix

End = tuple[String, str]  # "near" or "far"


def _overlap(one: End, other: End) -> float:
    """The cosine between the weights of two patches."""
    if not one[0]._record[one[1]]["grip_count"]:
        return 0.0
    a, b = (string._storage[f"{end}.grips"] for string, end in (one, other))
    if a["slot"][0] == b["slot"][0]:
        return 1.0
    shared = a["weight"] @ (a["slot"][:, None] == b["slot"]) @ b["weight"]
    return float(shared / (np.linalg.norm(a["weight"]) * np.linalg.norm(b["weight"])))


def _spread(start: String, ends_on: dict[Collider, list[End]]) -> list[String]:
    """The strings of its net, nearest first."""
    found, seen = [start], {start}
    for string in found:
        for holder in string._ends():
            for other, _ in ends_on[holder]:
                if other not in seen:
                    seen.add(other)
                    found.append(other)
    return found


def _lay_out(strings: list[String], ends_on: dict[Collider, list[End]]) -> Storage | None:
    holders = dict.fromkeys(holder for string in strings for holder in string._ends())
    if len(strings) == 1 or any(len(ends_on[holder]) > MOST_ON_ONE for holder in holders):
        return None
    rows, listed = {string: row for row, string in enumerate(strings)}, []
    for holder in holders:
        for other, one in combinations(sorted(ends_on[holder], key=lambda end: rows[end[0]]), 2):
            if one[0] is not other[0]:
                ends = rows[one[0]], one[1] == "far", rows[other[0]], other[1] == "far"
                listed.append((*ends, _overlap(one, other)))
    meetings, strands = np.array(listed, MEETING), np.zeros(len(strings), STRAND)
    firsts = np.arange(len(strings))
    np.minimum.at(firsts, meetings["one"], meetings["other"])
    widths = np.arange(len(strings)) - firsts + 1
    if widths @ widths > 2 * MOST_WORK * len(strings):
        return None
    strands["tie"] = [string._storage.address for string in strings]
    strands["first"], strands["start"] = firsts, np.cumsum(widths) - widths - firsts
    net = Storage(NET)
    net["strands"], net["meetings"] = strands, meetings
    net["matrix"], net["factors"] = np.zeros(widths.sum()), np.zeros(widths.sum())
    net.record["count"], net.record["meeting_count"] = len(strands), len(meetings)
    net.record["size"] = widths.sum()
    return net


def weave(strings: list[String]) -> list[Storage]:
    """Tell each tied string its net, if it has one. The nets must be kept for as long as they are used."""
    ends_on: dict[Collider, list[End]] = defaultdict(list)
    for string in strings:
        ends_on[string._near].append((string, "near"))
        if string._far:
            ends_on[string._far].append((string, "far"))
    nets, done = [], set[String]()
    for string in strings:
        if string not in done:
            # From one extremity to the other, which keeps the matrix narrow.
            members = _spread(_spread(string, ends_on)[-1], ends_on)[::-1]
            done.update(members)
            net = _lay_out(members, ends_on)
            nets += [net] if net else []
            for member in members:
                member._record["net"] = net.address if net else 0
    return nets
