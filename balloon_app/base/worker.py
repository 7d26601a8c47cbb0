"""Calls functions in a second process, for work that might crash, or hold the GIL and stall the window.

`multiprocessing` would not do: its child runs the user's script again, and imports from the current folder.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple, ParamSpec, TypeVar

from balloon_app.base.errors import UserError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FLAG = "--as-worker"
HEARTBEAT = 0.5  # s between a worker's checks that its parent is alive
_WATCHING = 0.02  # s between two looks at a job that has limits
_PATIENCE = 6  # times its limit of processor time, that such a job may take by the clock
_PACKAGE_HOME = str(Path(__file__).parents[2])


class WorkerDied(UserError):
    """The process crashed, was killed or could not start."""


class Limits(NamedTuple):
    seconds: float  # of processor time, so that a busy computer refuses nothing that an idle one takes
    memory: int  # bytes


class Job(Future[Result]):
    """`cancel` works at any time before the result: it kills the process if need be."""

    progress = 0.0  # what the function last passed to `report`


class Worker:
    """One process, which does its jobs in order. If it dies, the next job gets a new one.

    `failure` begins the message of a WorkerDied. The process ends with this one, unless it is `lasting`:
    then it first finishes its job. One that is not `urgent` runs at a low priority.
    """

    def __init__(self, failure: str, *, urgent: bool = False, lasting: bool = False) -> None:
        self._failure = failure
        self._flags = [FLAG, *["urgent"] * urgent, *["lasting"] * lasting]
        self._process: subprocess.Popen[bytes] | None = None
        self._calls: SimpleQueue[tuple[Job[Any], Callable[..., Any], tuple[Any, ...], Any] | None]
        self._calls = SimpleQueue()
        self._unfinished: set[Job[Any]] = set()
        self._limited = threading.Lock()
        threading.Thread(target=self._run, name="worker", daemon=True).start()

    def submit(
        self, function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Job[Result]:
        """Call a module-level function. A ValueError that it raises comes back as a UserError.

        A last argument that is an iterator is advanced on a background thread, as the function needs items.
        """
        job: Job[Result] = Job()
        self._unfinished.add(job)
        job.add_done_callback(self._unfinished.discard)
        self._calls.put((job, function, arguments, keywords))
        return job

    def submit_last(
        self, function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Job[Result]:
        """As `submit`, and the process ends after this job."""
        job = self.submit(function, *arguments, **keywords)
        self._calls.put(None)
        return job

    def call_within(self, limits: Limits, function: Callable[..., Result], *arguments: object) -> Result:
        """Wait for a job on untrusted input. Past a limit, or on Ctrl+C, its process is killed."""
        with self._limited:
            seconds_before = 0.0
            job = self.submit(_call_or_exit, _PATIENCE * limits.seconds, function, arguments)
            try:
                while not wait([job], _WATCHING).done:
                    seconds, memory = self._usage()
                    # Counted from the first look: a new process need not start at 0, and under Wine does not.
                    seconds_before = seconds_before or seconds
                    if seconds - seconds_before > limits.seconds:
                        raise UserError(f"{self._failure} within the limit of {limits.seconds:g} s")
                    if memory > limits.memory:
                        raise UserError(
                            f"{self._failure} within the limit of {limits.memory >> 20:,} MB of memory"
                        )
                return job.result()
            finally:
                if job.cancel():
                    wait([job])

    def _usage(self) -> tuple[float, int]:
        """Seconds of processor time so far, and bytes now. On Windows, a venv's python.exe starts another."""
        import psutil

        with suppress(psutil.Error):
            if running := self._process:
                family = [first := psutil.Process(running.pid), *(first.children() if psutil.WINDOWS else ())]
                return sum(sum(one.cpu_times()[:2]) for one in family), sum(
                    one.memory_info().rss for one in family
                )
        return 0.0, 0

    def close(self) -> None:
        """Cancel what is unfinished, and end the process."""
        for job in self._unfinished.copy():
            job.cancel()
        self._calls.put(None)

    def _run(self) -> None:
        while call := self._calls.get():
            job, outcome = call[0], None
            try:
                if not job.cancelled():
                    outcome = self._call(*call)
            except Exception as error:
                self._end_process()
                broken = isinstance(error, OSError | EOFError | pickle.UnpicklingError)
                outcome = WorkerDied(f"{self._failure}: its process stopped early") if broken else error
            if job.set_running_or_notify_cancel():  # Only now, because a running future cannot be cancelled.
                (job.set_exception if isinstance(outcome, Exception) else job.set_result)(outcome)
            else:
                self._end_process()
        self._end_process()

    def _call(
        self, job: Job[Any], function: Callable[..., Any], arguments: tuple[Any, ...], keywords: Any
    ) -> Any:
        if self._process and self._process.poll() is not None:
            self._end_process()
        process = self._process = self._process or _start(self._flags)
        assert process.stdin and process.stdout
        job.add_done_callback(lambda _: process.kill() if job.cancelled() else None)
        streamed = bool(arguments) and isinstance(arguments[-1], Iterator)
        _send(process.stdin, (function, arguments[:-1] if streamed else arguments, keywords, streamed))
        while True:
            match pickle.load(process.stdout):
                case "progress", done:
                    job.progress = done
                case "next", _:
                    _send(process.stdin, list(islice(arguments[-1], 1)))
                case "outcome", outcome:
                    return outcome

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:  # Leaving it closes its pipes and waits for it.
                process.kill()


def _call_or_exit(seconds: float, function: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
    """This watchdog needs no GIL, so it also ends a stuck process whose parent has gone."""
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return function(*arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _start(flags: list[str]) -> "subprocess.Popen[bytes]":
    # -P keeps stray .py files in the current folder from being imported.
    python = ["-P", "-c", f"from {__name__} import serve_if_asked; serve_if_asked()"]
    path = os.pathsep.join(filter(None, [_PACKAGE_HOME, os.environ.get("PYTHONPATH")]))
    # In a group of its own, it does not hear Ctrl+C: the parent decides what is finished.
    apart: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen(
        [sys.executable, *([] if getattr(sys, "frozen", False) else python), *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # An app with no console has none.
        env=os.environ | {"PYTHONPATH": path},
        **apart,
    )


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


class _Parent:
    """The worker's ends of the pipes."""

    def __init__(self, lasting: bool) -> None:
        self._lasting, self._lock = lasting, threading.Lock()
        self._requests, self._answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints goes to stderr.

    def tell(self, kind: str, value: object = None) -> None:
        try:
            with self._lock:
                _send(self._answers, (kind, value))
        except OSError:  # The parent has gone.
            if not self._lasting:
                os._exit(0)

    def watch(self) -> None:
        while not threading.Event().wait(HEARTBEAT):
            self.tell("heartbeat")

    def serve(self) -> None:
        while True:
            function, arguments, keywords, streamed = pickle.load(self._requests)
            try:
                outcome = function(*arguments, *[self._items()] * streamed, **keywords)
            except ValueError as error:
                outcome = UserError(str(error))
            self.tell("outcome", outcome)

    def _items(self) -> Iterator[object]:
        self.tell("next")
        while items := pickle.load(self._requests):  # One, or none at the end.
            yield items.pop()
            self.tell("next")


_parent: _Parent | None = None


def report(done: float) -> None:
    """In a worker, set the `progress` of its job."""
    if _parent:
        _parent.tell("progress", float(done))


def serve_if_asked() -> None:
    """Never returns in a worker. A frozen app is its own worker, so its entry point must call this first."""
    global _parent
    if sys.argv[1:2] != [FLAG]:
        return
    if hasattr(os, "nice") and "urgent" not in sys.argv:
        os.nice(5)
    _parent = _Parent("lasting" in sys.argv)
    threading.Thread(target=_parent.watch, daemon=True).start()
    with suppress(EOFError, pickle.UnpicklingError):  # The parent has gone.
        _parent.serve()
    os._exit(0)
