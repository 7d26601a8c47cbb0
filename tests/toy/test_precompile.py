from balloon_app.physics.arena import step_islands, warm_up_step
from balloon_app.toy import precompile


def test_the_step_is_compiled_ahead_for_the_types_that_a_world_uses():
    warm_up_step()
    precompile.warm_up_first_scene()
    assert len(step_islands.signatures) == 1


def test_the_worker_reports_the_sound_and_finishes():
    precompiler = precompile.Precompiler()
    precompiler.start()
    precompiler.wait_for_sound()
    sound, rest = precompiler._jobs
    assert sound.exception(0) is rest.exception() is None


def test_the_sound_does_not_wait_for_a_worker_that_cannot_start(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    precompiler = precompile.Precompiler()
    precompiler.start()
    precompiler.wait_for_sound()
    assert precompiler._jobs[0].exception(0)
