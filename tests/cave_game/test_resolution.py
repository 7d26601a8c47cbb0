import pytest

from balloon_app.cave_game.resolution import FEWEST_ROWS, SLOW, ResolutionScaler

SIZE = (1920, 1080)


def settle(pace, full_cost, size=SIZE):
    """Sharpness over the last frames on a machine whose cost is mostly pixels."""
    seen = []
    for _ in range(3000):
        pace.note(full_cost * (0.2 + 0.8 * pace.sharpness**2), size)
        seen.append(pace.sharpness)
    return set(seen[-200:])


@pytest.mark.parametrize("full_cost", [0.01, 0.03, 0.035, 0.05, 0.08, 0.1])
def test_it_settles_on_a_playable_rate_without_hunting(full_cost):
    (sharpness,) = settle(ResolutionScaler(), full_cost)
    assert full_cost * (0.2 + 0.8 * sharpness**2) <= SLOW
    assert (sharpness == 1) == (full_cost <= SLOW)


def test_it_has_a_floor_and_recovers():
    pace = ResolutionScaler()
    assert min(settle(pace, 1.0)) * SIZE[1] >= FEWEST_ROWS
    assert settle(pace, 1.0, (320, 200)) == {1}
    settle(pace, 1.0)
    assert settle(pace, 0.015) == {1}


def test_a_stall_changes_nothing():
    pace = ResolutionScaler()
    for seconds in [0.01] * 10 + [1.0]:
        pace.note(seconds, SIZE)
    assert pace.sharpness == 1
