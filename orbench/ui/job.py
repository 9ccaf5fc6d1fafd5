"""A run on a thread of its own, which a page can follow and stop."""

import logging
import time
from collections.abc import Callable, Iterator
from threading import Thread

from orbench.errors import OrbenchError
from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher

STOP_GRACE_SECONDS = 1.0


class Job:
    def __init__(self, work: Callable[[Watcher], object], stream: bool = False) -> None:
        self.error = ""
        self.text = ""  # of the reply being streamed
        self.running = True
        self._log: RunLog | None = None
        self._began = 0.0
        self._watcher = Watcher(on_start=self._start, on_text=self._set_text if stream else None)
        self._thread = Thread(target=self._run, args=(work,), daemon=True)

    def follow(self, every: float) -> Iterator[RunLog | None]:
        """Starts the work and yields copies of the run, the last with `running` false. None while a model loads."""
        self._thread.start()
        try:
            while self._thread.is_alive() and not self._watcher.stop.is_set():
                yield self._snapshot()
                self._thread.join(every)
            self._thread.join(STOP_GRACE_SECONDS)
            self.running = False
            yield self._snapshot()
        finally:
            self.stop()  # reached too when the visitor closes the tab

    def stop(self) -> None:
        self._watcher.stop.set()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def _snapshot(self) -> RunLog | None:
        return self._log.snapshot() if self._log else None

    def _start(self, log: RunLog) -> None:
        self._began, self._log = time.monotonic(), log

    def _set_text(self, text: str) -> None:
        self.text = text

    def _run(self, work: Callable[[Watcher], object]) -> None:
        try:
            work(self._watcher)
        except OrbenchError as problem:
            self.error = str(problem)
        except Exception as problem:
            logging.getLogger(__name__).exception("A run failed")
            self.error = (
                f"The run failed with an unexpected {type(problem).__name__}; the server's log has the details."
            )
