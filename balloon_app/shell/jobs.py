"""Work that is done in the background, and whose results are taken between frames."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from balloon_app.base.errors import UserError

Result = TypeVar("Result")


class Jobs:
    def __init__(self, complain: Callable[[UserError], None]) -> None:
        self._complain = complain
        self._worker = ThreadPoolExecutor(1, "files")
        self._waiting: list[tuple[Future[Any], Callable[[Any], object]]] = []

    def run(
        self, work: Callable[[], Result], then: Callable[[Result], object] = lambda _: None
    ) -> Future[Result]:
        """Do `work` on the worker thread and `then` on this one. A UserError becomes a complaint."""
        self.when_done(job := self._worker.submit(work), then)
        return job

    def when_done(self, job: Future[Result], then: Callable[[Result], object]) -> None:
        self._waiting.append((job, then))

    @property
    def ready(self) -> bool:
        """Whether there is a result to collect."""
        return any(job.done() for job, _ in self._waiting)

    def collect(self, patiently: bool = False) -> None:
        """Take the results of finished work; `patiently`, of all of it."""
        finished = wait([job for job, _ in self._waiting], None if patiently else 0).done
        for job, then in [entry for entry in self._waiting if entry[0] in finished]:
            self._waiting.remove((job, then))
            try:
                then(job.result())
            except UserError as error:
                self._complain(error)

    def close(self) -> None:
        self.collect(patiently=True)
        self._worker.shutdown()
