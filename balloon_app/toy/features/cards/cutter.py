"""Cuts letters, drawings and pictures in a second process, since that holds the GIL for a tenth of a second.

The worker reads pickled calls, and answers each with its result or its UserError.
"""

import pickle
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from balloon_app.base.errors import UserError
from balloon_app.base.worker_process import become_worker, start_worker

Result = TypeVar("Result")


class Cutter:
    def __init__(self) -> None:
        self._worker = start_worker(__name__)
        self._asker = ThreadPoolExecutor(1, "cutting")

    @property
    def stopped(self) -> bool:
        return self._worker.poll() is not None

    def ask(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        return self._asker.submit(self._call, function, arguments)

    def _call(self, *call: object) -> Any:
        assert self._worker.stdin and self._worker.stdout
        try:
            pickle.dump(call, self._worker.stdin)
            self._worker.stdin.flush()
            answer = pickle.load(self._worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise UserError("That balloon was not made: its cutter stopped early") from None
        if isinstance(answer, UserError):
            raise answer
        return answer

    def close(self) -> None:
        self._worker.kill()
        self._asker.shutdown(cancel_futures=True)
        with suppress(OSError), self._worker:
            pass


def main() -> None:
    requests, answers = become_worker(urgent=True)
    with suppress(EOFError, OSError):  # The window has gone.
        while True:
            function, arguments = pickle.load(requests)
            try:
                answer = function(*arguments)
            except ValueError as error:
                answer = UserError(str(error))
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    main()
