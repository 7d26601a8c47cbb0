"""What is twisted and locked to what. It says nothing of where anything is."""

from collections import Counter, deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Tip(NamedTuple):
    bubble: int  # its identity
    end: int  # 0 towards the neck, 1 towards the tail

    @property
    def opposite(self) -> "Tip":
        return Tip(self.bubble, 1 - self.end)


Twist = tuple[Tip, ...]  # the two tips that one twist made, the neck's side first; or one loose end
Joint = tuple[Twist, ...]  # one twist, or several that are locked together


def tips_of(joint: Joint) -> list[Tip]:
    return [tip for twist in joint for tip in twist]


@dataclass(frozen=True)
class Figure:
    """Every tip of every bubble is in one joint. They are in order along the balloons."""

    joints: tuple[Joint, ...] = ()

    @cached_property
    def _numbers(self) -> dict[Tip, int]:
        return {tip: number for number, joint in enumerate(self.joints) for tip in tips_of(joint)}

    @cached_property
    def bubbles(self) -> list[int]:
        return [tip.bubble for tip in self._numbers if tip.end == 0]

    def joint_of(self, tip: Tip) -> Joint:
        return self.joints[self._numbers[tip]]

    @cached_property
    def strands(self) -> list[list[int]]:
        """The bubbles of each balloon, from its neck. A pop leaves two strands."""
        following = {
            twist[0].bubble: twist[1].bubble for joint in self.joints for twist in joint if twist[1:]
        }
        strands = [[bubble] for bubble in self.bubbles if bubble not in following.values()]
        for strand in strands:
            while strand[-1] in following:
                strand.append(following[strand[-1]])
        return strands

    @cached_property
    def groups(self) -> list[list[int]]:
        """The bubbles of each thing that holds together."""
        groups: list[list[int]] = []
        for bubble in self.bubbles:
            if not any(bubble in group for group in groups):
                reached = self._paths_from(Tip(bubble, 0))
                groups.append([one for one in self.bubbles if self._numbers[Tip(one, 0)] in reached])
        return groups

    @cached_property
    def limbs(self) -> list[Joint]:
        """The far ends of the pairs of bubbles that lie side by side, such as legs and ears."""
        return [
            joint
            for joint in self.joints
            if len(tips := tips_of(joint)) == 2
            and tips[0].bubble != tips[1].bubble
            and self._numbers[tips[0].opposite] == self._numbers[tips[1].opposite]
        ]

    def path(self, start: Tip, goal: Tip) -> list[Tip] | None:
        """The tips by which the fewest bubbles are entered, from one joint to another."""
        return self._paths_from(start).get(self._numbers[goal])

    def _paths_from(self, start: Tip) -> dict[int, list[Tip]]:
        paths: dict[int, list[Tip]] = {self._numbers[start]: []}
        waiting = deque(paths)
        while waiting:
            here = waiting.popleft()
            for tip in tips_of(self.joints[here]):
                if (there := self._numbers[tip.opposite]) not in paths:
                    paths[there] = [*paths[here], tip]
                    waiting.append(there)
        return paths

    def in_order(self, first: Tip, second: Tip) -> tuple[Tip, Tip]:
        return (first, second) if self._numbers[first] <= self._numbers[second] else (second, first)

    def __add__(self, other: "Figure") -> "Figure":
        return Figure(self.joints + other.joints)

    def with_balloon(self, bubble: int) -> "Figure":
        return Figure((*self.joints, ((Tip(bubble, 0),),), ((Tip(bubble, 1),),)))

    def with_copy(self, identities: Mapping[int, int]) -> "Figure":
        """With one of its groups once more, under new identities."""
        names = {Tip(old, end): Tip(new, end) for old, new in identities.items() for end in (0, 1)}
        return Figure((*self.joints, *self.among(identities)._renamed(names)))

    def twisted(self, old: int, front: int, back: int) -> "Figure":
        place = max(self._numbers[Tip(old, 0)] + 1, self._numbers[Tip(old, 1)])
        joints = list(self._renamed({Tip(old, 0): Tip(front, 0), Tip(old, 1): Tip(back, 1)}))
        joints.insert(place, ((Tip(front, 1), Tip(back, 0)),))
        return Figure(tuple(joints))

    def untwisted(self, twist: Twist, whole: int) -> "Figure":
        front, back = twist
        joints = self._renamed({front.opposite: Tip(whole, 0), back.opposite: Tip(whole, 1)})
        return Figure(tuple(joint for joint in joints if joint != (twist,)))

    def locked(self, first: Tip, second: Tip) -> "Figure":
        kept, added = (self.joint_of(tip) for tip in self.in_order(first, second))
        return Figure(
            tuple(kept + added if joint == kept else joint for joint in self.joints if joint != added)
        )

    def unlocked(self, tip: Tip) -> "Figure":
        """The twist that was locked on last comes off."""
        joints, joint = list(self.joints), self.joint_of(tip)
        joints[self._numbers[tip]] = joint[:-1]
        before = self._numbers[joint[-1][0].opposite]
        joints.insert(max(before, self._numbers[tip]) + 1, joint[-1:])
        return Figure(tuple(joints))

    def among(self, bubbles: Collection[int]) -> "Figure":
        """Without the bubbles that have gone."""
        twists = ([tuple(tip for tip in twist if tip.bubble in bubbles) for twist in j] for j in self.joints)
        return Figure(tuple(filter(None, (tuple(filter(None, joint)) for joint in twists))))

    def check(self) -> None:
        tips = Counter(tip for joint in self.joints for tip in tips_of(joint))
        if any(
            count != 1 or tip.end not in (0, 1) or tip.opposite not in tips for tip, count in tips.items()
        ):
            raise ValueError("each end of a bubble must be in exactly one twist")
        ends = {tuple(tip.end for tip in twist) for joint in self.joints for twist in joint or [()]}
        if ends - {(0,), (1,), (1, 0)} or sum(map(len, self.strands)) != len(self.bubbles):
            raise ValueError("a twist must join the end of one bubble to the start of the next")

    def _renamed(self, names: Mapping[Tip, Tip]) -> tuple[Joint, ...]:
        return tuple(tuple(tuple(names.get(tip, tip) for tip in twist) for twist in j) for j in self.joints)
