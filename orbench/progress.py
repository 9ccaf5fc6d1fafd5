"""A progress bar on stderr, for the CLI and for scripts."""

from typing import Any

from tqdm import tqdm

from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher


class Progress:
    def __init__(self, show: bool = True) -> None:
        self.log: RunLog | None = None  # what is done, should the run end early
        self._show = show
        self._bar: tqdm[Any] = tqdm(disable=True)

    def __enter__(self) -> Watcher:
        return Watcher(on_start=self._start, on_record=lambda record: self._bar.update())

    def __exit__(self, *exception: object) -> None:
        self._bar.leave = self._bar.n > 0
        self._bar.close()

    def _start(self, log: RunLog) -> None:
        self.log = log
        if self._show:
            # Replies come in bursts, so the time left is estimated from the whole run and not the last few.
            self._bar = tqdm(total=log.header.total, initial=log.succeeded, unit="prompt", smoothing=0, miniters=1)
