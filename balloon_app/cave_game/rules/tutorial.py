"""Shows one lesson at a time, with a rest between two. A hazard keeps still until it has been told of."""

from collections.abc import Collection

from balloon_app.base.tick import TICK
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.campaign import SQUEEZE, Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import Prompt
from balloon_app.cave_game.rules.lessons import LESSONS, Lesson, Situation
from balloon_app.cave_game.rules.space import in_space

READING_SECONDS = 1.5  # before the hazard that a prompt tells of may stir
LINGER_SECONDS = 1.0  # that a prompt stays up after its subject has gone
SHORTEST_SECONDS = 3.0  # that any prompt is shown for
PRAISE_SECONDS = 0.8
REST_SECONDS = 8.0  # after a lesson, before one that can wait
PUZZLED_SECONDS = 3.0  # before a trial that should be known is explained again
LOOK_TICKS = 6  # between looks for a new lesson
_HAZARDS = {Topic.FALLING, Topic.SPIDERS, Topic.GUSTS}


class Tutorial:
    def __init__(self, cavern: Cavern, topics: Collection[Topic]) -> None:
        self._cavern = cavern
        cavern.held_back = _HAZARDS & set(topics)
        self._left = [lesson for lesson in LESSONS if lesson.topic is None or lesson.topic in topics]
        self._shown = dict.fromkeys(self._left, 0.0)  # s in all
        self._practised = dict.fromkeys(self._left, 0.0)  # s
        self._lesson: Lesson | None = None
        self._age = self._stale = self._praise = self._rest = 0.0  # s
        self._ticks = 0
        # The trial that this cave introduces; None once it has been passed.
        self._new_trial: TrialKind | None = next((trial.kind for trial in cavern.level.trials), SQUEEZE)
        self._faced: dict[TrialKind | None, float] = {}  # s for which each has been at hand
        self.prompt: Prompt | None = None
        self.told: set[Topic] = set()  # for long enough to have been read

    def skip(self, topics: Collection[Topic]) -> None:
        """These were told of in an earlier cave."""
        self._left = [lesson for lesson in self._left if lesson.topic not in topics]
        self._cavern.held_back -= set(topics)

    def dismiss(self) -> None:
        if self._lesson:
            self._rest = REST_SECONDS
        self._lesson, self.prompt, self._praise = None, None, 0.0

    def tick(self, now: Situation) -> None:
        self._ticks += 1
        self._rest = max(self._rest - TICK, 0.0)
        self._notice_practice(now)
        if self._praise:
            self._praise = max(self._praise - TICK, 0.0)
            if not self._praise:
                self.dismiss()
            return
        if self._ticks % LOOK_TICKS == 1:
            at_hand = {one.trial for one in self._left if one.trial and one.subject(now) is not None}
            self._faced = {kind: self._faced.get(kind, 0.0) + LOOK_TICKS * TICK for kind in at_hand}
            if now.safe:
                self._choose(now)
        if self._lesson:
            self._teach(self._lesson, now)

    def _notice_practice(self, now: Situation) -> None:
        """A key that the player has found alone needs no lesson."""
        for lesson in [one for one in self._left if one.practice and one is not self._lesson]:
            self._practised[lesson] += TICK * bool(lesson.done_when(now))
            if self._practised[lesson] > lesson.practice:
                self._left.remove(lesson)

    def _choose(self, now: Situation) -> None:
        """Only a `needed` lesson interrupts another. One about a hazard skips the pause between lessons."""
        for lesson in self._left:
            if lesson is self._lesson and not self._stale:
                return
            if (
                lesson.trial not in (None, self._new_trial)
                and self._faced.get(lesson.trial, 0) < PUZZLED_SECONDS
            ):
                continue
            waits = self._rest and not lesson.practice and lesson.topic not in self._cavern.held_back
            if (lesson.needed or not (self._lesson or waits)) and lesson.subject(now) is not None:
                self._lesson, self._age = lesson, 0.0
                return

    def _teach(self, lesson: Lesson, now: Situation) -> None:
        self._age += TICK
        self._shown[lesson] += TICK
        subject = lesson.subject(now)
        self._stale = self._stale + TICK if subject is None else 0.0
        self._practised[lesson] += TICK * bool(lesson.done_when(now))
        done = self._practised[lesson] > lesson.practice
        marked = in_space(subject) if subject is not None and lesson.marks and not done else None
        self.prompt = Prompt(lesson.text, lesson.controls, marked, done)
        worn_out = self._shown[lesson] > lesson.patience
        if lesson.needed:
            self._practised[lesson] = 0.0
        elif done or worn_out:
            self._left.remove(lesson)
        if lesson.topic and (done or self._shown[lesson] > READING_SECONDS):
            self._cavern.held_back.discard(lesson.topic)
            self.told.add(lesson.topic)
        if done:
            self._new_trial = None if lesson.trial == self._new_trial else self._new_trial
            self._praise = PRAISE_SECONDS
            now.flyer.emit(CaveEventKind.LESSON)
        elif worn_out or (self._stale > LINGER_SECONDS and (lesson.needed or self._age > SHORTEST_SECONDS)):
            self.dismiss()
