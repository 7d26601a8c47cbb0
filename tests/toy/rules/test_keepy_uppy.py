"""How keepy-uppy builds."""

from support.toy_play import press, run

from balloon_app.toy.rules.toy import Toy


def test_the_balloon_waits_in_the_air_for_the_first_tap():
    toy = Toy("keepy-uppy", subdivisions=3)
    run(toy, 120)
    assert toy.room.balloons[0].center[1] > 0.8


def test_milestones_bring_wind_and_a_balloon_and_a_drop_takes_them_away():
    toy = Toy("keepy-uppy", subdivisions=3)
    toy.rules.score, toy.rules.best = 9, 9
    press(toy, "poke", toy.room.balloons[0].center, 2)
    run(toy, 40)
    status = toy.status()
    assert (status.score, status.balloon_count) == (10, 2) and "two" in status.caption
    assert abs(toy.room.world.wind[0]) > 0.1
    for _ in range(40):
        run(toy, 10 * bool(toy.rules.score))
    status = toy.status()
    assert (status.score, status.best, status.balloon_count) == (0, 10, 1) and "best" in status.caption
