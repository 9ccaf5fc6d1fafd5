"""Asks many prompts at once, for back ends that answer one at a time."""

from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from threading import Event, Thread

from orbench.errors import OrbenchError
from orbench.models.base import Replies
from orbench.types import Reply

MAX_FAILURES_IN_A_ROW = 20
STOP_CHECK_SECONDS = 0.1


def ask_all(ask: Callable[[str], Reply], prompts: Sequence[str], concurrency: int, stop: Event) -> Replies:
    """The threads are daemons, unlike an executor's, so that Stop and Ctrl-C do not wait for a slow server."""
    finished: SimpleQueue[tuple[int, Reply | BaseException]] = SimpleQueue()

    def work(index: int) -> None:
        try:
            finished.put((index, ask(prompts[index])))
        except BaseException as problem:
            finished.put((index, problem))

    started = received = failures_in_a_row = 0
    fatal: BaseException | None = None
    while received < len(prompts):
        while started < min(len(prompts), received + concurrency) and not fatal and not stop.is_set():
            Thread(target=work, args=(started,), daemon=True).start()
            started += 1
        if received == started or (stop.is_set() and finished.empty()):
            break
        try:
            index, reply = finished.get(timeout=STOP_CHECK_SECONDS)
        except Empty:
            continue
        received += 1
        if isinstance(reply, BaseException):
            fatal = fatal or reply  # raised once the replies in flight, which are paid for, have come in
            continue
        yield index, reply
        failures_in_a_row = failures_in_a_row + 1 if reply.finish == "error" else 0
        if failures_in_a_row == MAX_FAILURES_IN_A_ROW and started < len(prompts):
            fatal = fatal or OrbenchError(f"Stopped after {failures_in_a_row} failures in a row: {reply.error}.")
    if fatal:
        raise fatal
