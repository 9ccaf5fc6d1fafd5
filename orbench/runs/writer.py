"""Appends to a run file, and decides whether an existing one may be continued."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout

from orbench.errors import OrbenchError
from orbench.runs.format import header_line, read_run_and_length, result_line, sample_line
from orbench.runs.log import Header, RunLog
from orbench.types import Record


class RunWriter:
    """Touches the file only when there is a result, so that a run that fails to start leaves nothing in the way."""

    def __init__(self, header: Header, path: Path | None) -> None:
        self.log = RunLog(header)
        self._path = path
        self._length = 0
        self._waiting = header_line(header)
        if path and path.exists() and path.stat().st_size:
            stored, length = read_run_and_length(path)
            if stored.has_replies:  # otherwise start afresh, perhaps with the model's name put right
                _check_same_run(stored.header, header, path)
                self._continue(stored, length, path)

    def _continue(self, stored: RunLog, length: int, path: Path) -> None:
        wanted = self.log.header
        self.log, self._length = stored, length
        with path.open("rb") as file:
            file.seek(length - 1)
            self._waiting = b"" if file.read(1) == b"\n" else b"\n"
        if wanted.total > stored.header.total:
            self._waiting += sample_line(wanted.sample)
            stored.header = replace(stored.header, sample=wanted.sample)

    def add(self, record: Record) -> None:
        if self.log.records.get(record.prompt.id) == record:
            return
        if self._path:
            lines = self._waiting + result_line(record)
            try:
                with self._path.open("ab") as file:
                    file.truncate(self._length)  # drops a torn last line
                    file.write(lines)
            except OSError as problem:
                raise OrbenchError(f"Cannot write {self._path}: {problem.strerror}.") from None
            self._length += len(lines)
            self._waiting = b""
        self.log.add(record)


@contextmanager
def open_run(header: Header, path: Path | None) -> Iterator[RunWriter]:
    """A new run, or the one in the file if it is the same run. Without a path, the run stays in memory."""
    if path is None:
        yield RunWriter(header, None)
        return
    lock = FileLock(f"{path}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise OrbenchError(f"Another run is writing to {path}.") from None
    except OSError as problem:
        raise OrbenchError(f"Cannot write {path}: {problem.strerror}.") from None
    try:
        yield RunWriter(header, path)
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def _identity(header: Header) -> dict[str, object]:
    model = asdict(header.model) if header.model else {}
    return {
        "model": model.pop("spec", None),
        **model,
        **(asdict(header.settings) if header.settings else {}),
        "judge": f"{header.judge.name} {header.judge.version}",
        "splits": sorted(split.name for split in header.splits),
        "prompts": sorted(split.fingerprint for split in header.splits),
        "seed": header.seed,
    }


def _check_same_run(stored: Header, wanted: Header, path: Path) -> None:
    before, now = _identity(stored), _identity(wanted)
    for name in before | now:
        if before.get(name) != now.get(name):
            values = "" if name in ("prompts", "system") else f" ({before.get(name)}, not {now.get(name)})"
            raise OrbenchError(
                f"{path} holds a run that differs in its {name}{values}; match it to resume, or choose another file."
            )
    if wanted.total < stored.total:
        sample = f"a sample of {stored.sample}" if stored.sample else "all prompts"
        raise OrbenchError(f"{path} holds a larger run ({sample}); ask for that again, or choose another output file.")
