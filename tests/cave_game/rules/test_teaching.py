from support.cave_arena import BOTTOM, TOP, Player, arena, standing, with_a_stalactite

from balloon_app.cave import Kind
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.rules.autopilot.pilot import Autopilot
from balloon_app.cave_game.rules.campaign import CAMPAIGN, Topic
from balloon_app.cave_game.rules.game import Flight


def test_the_first_prompts_wait_for_their_keys():
    player = Player(arena(), teaches=[Topic.FLYING])
    for control, keys in (("steer", {"steer": -1}), ("up", {"inflate": 1})):
        player.hold(3)
        assert (player.frame.prompt.controls, player.frame.prompt.done) == ((control,), False)
        player.hold(1, "lesson", **keys)
        assert player.frame.prompt.done
    assert Player(arena()).frame.prompt is None


def test_no_stalactite_falls_until_a_prompt_has_said_that_they_do():
    player = with_a_stalactite(True, (TOP + 9, 32), teaches=[Topic.FALLING])
    assert "fall" in player.frame.prompt.text
    player.hold(3, "stalactite_crack", steer=1)
    assert player.times("stalactite_crack")[0] > 1.4


def test_a_prompt_tells_of_what_is_ahead_and_not_of_what_is_behind():
    behind, ahead = (
        Player(arena((BOTTOM - 5, 40), [standing(Kind.MUD_BUBBLE, column, 4, 0.8)]), teaches=[Topic.MUD])
        for column in (33, 47)
    )
    assert behind.frame.prompt is None
    assert "Mud" in ahead.frame.prompt.text


def test_the_first_cave_teaches_few_things_one_at_a_time_and_no_prompt_changes_its_keys():
    chapter = CAMPAIGN[0]
    flight = Flight(chapter.generate(), teaches=chapter.teaches, spares=chapter.spares)
    pilot, shown = Autopilot(flight), {}
    while flight.phase != "escaped" and flight.seconds < 150:
        for _ in range(20):
            flight.tick(pilot.command())
        if prompt := flight.frame().prompt:
            assert shown.setdefault(prompt.text, (flight.seconds, prompt.controls))[1] == prompt.controls
    assert flight.phase == "escaped" and flight.squeezes
    assert any("squeeze" in text for text in shown)
    assert sum(2 < start < 28 for start, _ in shown.values()) <= 3


def test_a_later_cave_teaches_a_hazard_only_if_no_earlier_one_did():
    assert Journey(GameMode.CAMPAIGN, 4).topics == set(Topic) - {Topic.FLYING}
    level = arena((BOTTOM - 5, 40), [standing(Kind.MUD_BUBBLE, 47, 4, 0.8)])
    first, second = Player(level, teaches=[Topic.MUD]), Player(level, teaches=[Topic.MUD])
    first.hold(1.6)
    second.flight.tutorial.skip(first.flight.tutorial.told)
    second.flight.tutorial.dismiss()
    second.hold(9)
    assert first.flight.tutorial.told == {Topic.MUD} and second.frame.prompt is None


def test_nothing_is_met_before_the_cave_that_teaches_it():
    for step, chapter in enumerate(CAMPAIGN):
        later = {topic for other in CAMPAIGN[step + 1 :] for topic in other.teaches}
        assert set(chapter.spares) == later
        known = {other.trials[0] for other in CAMPAIGN[:step]}
        kinds = [trial.kind for trial in chapter.generate().trials]
        assert kinds[0] == chapter.trials[0] and set(kinds) - known == {kinds[0]}
        assert "squeeze" in kinds and (len(set(kinds)) > 1) == (step > 0)
