"""Writes a card in a process of its own, as `balloon render` would, while play goes on.

The worker reads a pickled order. It answers with pickles: shares done, and then a path or a UserError.
"""

import os
import pickle
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from balloon_app.base.errors import UserError
from balloon_app.base.files import write_new
from balloon_app.base.worker_process import become_worker, start_worker
from balloon_app.toy.features.cards.card import Card


class CardWriter:
    def __init__(self, data: Callable[[], dict[str, Any]], card: Card, folder: Path, suffix: str) -> None:
        self.progress = 0.0
        listener = ThreadPoolExecutor(1, "card")
        self.saved: Future[Path] = listener.submit(lambda: self._listen((data(), card, folder, suffix)))
        listener.shutdown(wait=False)

    def _listen(self, order: object) -> Path:
        with start_worker(__name__) as worker:
            assert worker.stdin and worker.stdout
            try:
                with worker.stdin:
                    pickle.dump(order, worker.stdin)
                while isinstance(answer := pickle.load(worker.stdout), float):
                    self.progress = answer
            except (OSError, EOFError, pickle.UnpicklingError):
                answer = UserError("The card was not saved: its writer stopped early")
        if isinstance(answer, UserError):
            raise answer
        return Path(answer)


def main() -> None:
    from balloon_app.toy.offline_render import OfflineRender
    from balloon_app.toy.rules.saving import from_data

    requests, answers = become_worker()

    def answer(message: object) -> None:
        with suppress(OSError):  # With the window gone, the card is still worth finishing.
            os.write(answers.fileno(), pickle.dumps(message))

    def write(path: Path) -> None:
        performance = OfflineRender(from_data(data), card, card.size(suffix), "high" if still else "medium")
        performance.write(path, None if still else card.seconds, True, lambda done: answer(float(done)))

    data, card, folder, suffix = pickle.load(requests)
    still = suffix == ".png"
    try:
        answer(write_new(folder, "card", suffix, write))
    except UserError as error:
        answer(error)


if __name__ == "__main__":
    main()
