from balloon_app.base.worker_process import start_worker
from balloon_app.physics.arena import step_islands, warm_up_step
from balloon_app.toy import precompile


def test_the_step_is_compiled_ahead_for_the_types_that_a_world_uses():
    warm_up_step()
    precompile.warm_up_first_scene()
    assert len(step_islands.signatures) == 1


def test_the_worker_reports_the_sound_and_finishes():
    with start_worker(precompile.__name__) as process:
        assert process.stdout.read().strip(precompile.WORKING) == precompile.SOUND_COMPILED
        assert process.wait() == 0


def test_the_worker_ends_with_the_window(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with start_worker(precompile.__name__) as process:
        process.stdout.close()
        assert process.wait() == 0
    assert list(tmp_path.iterdir()) == []


def test_the_sound_does_not_wait_for_a_worker_that_cannot_start(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    precompiler = precompile.Precompiler()
    precompiler.start()
    assert precompiler._sound_is_free.is_set()
