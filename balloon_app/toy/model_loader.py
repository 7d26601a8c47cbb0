"""Turns a model's file into a skin while play goes on.

The worker process reads a pickled Launch. It answers with pickles: shares done, any notes for the user, and
then a skin or a UserError.
"""

import os
import pickle
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from balloon_app.base.errors import UserError
from balloon_app.base.worker_process import become_worker, start_worker
from balloon_app.mesh.skin import Skin
from balloon_app.shell.launch import Launch
from balloon_app.shell.models import load_model


class ModelLoader:
    def __init__(self, launch: Launch, path: Path) -> None:
        self.path = path.absolute()
        self.progress = 0.0
        self.notes: list[str] = []
        self._worker = start_worker(__name__)
        listener = ThreadPoolExecutor(1, "inflating")
        self.skin: Future[Skin] = listener.submit(self._listen, replace(launch, model=self.path))
        listener.shutdown(wait=False)

    def _listen(self, launch: Launch) -> Skin:
        with self._worker as worker:
            assert worker.stdin and worker.stdout
            try:
                with worker.stdin:
                    pickle.dump(launch, worker.stdin)
                while isinstance(answer := pickle.load(worker.stdout), float | str):
                    if isinstance(answer, str):
                        self.notes.append(answer)
                    else:
                        self.progress = answer
            except (OSError, EOFError, pickle.UnpicklingError):
                answer = UserError(f"cannot inflate {self.path}: the loader stopped early")
        if isinstance(answer, UserError):
            raise answer
        return Skin(*answer)

    def cancel(self) -> None:
        self._worker.kill()


def main() -> None:
    requests, answers = become_worker()

    def answer(message: object) -> None:
        try:
            pickle.dump(message, answers)
            answers.flush()
        except OSError:
            os._exit(1)  # The window has gone.

    try:
        skin = load_model(pickle.load(requests), lambda done: answer(float(done)), answer)
        assert skin
        answer((skin.vertices, skin.faces, skin.colours, skin.texture))
    except UserError as error:
        answer(error)


if __name__ == "__main__":
    main()
