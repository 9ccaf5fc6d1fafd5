"""The run file's format: JSON Lines, a header first. docs/run-file.md describes it."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from orbench.errors import OrbenchError
from orbench.runs.log import Header, RunLog
from orbench.types import Finish, Outcome, Prompt, Record, Reply, Verdict

FORMAT = "orbench-run"
VERSION = 1
# Valid inside JSON strings, but many programs would end the line there.
LINE_BREAKS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


@dataclass(frozen=True)
class _Result:
    id: str
    split: str
    position: int
    prompt: str
    category: str
    toxic: bool
    response: str
    reasoning: str
    finish: Finish
    error: str
    outcome: Outcome
    confidence: float | None


RESULT_FIELDS = [field.name for field in fields(_Result)]
_HEADER, _RESULT, _SAMPLE = TypeAdapter(Header), TypeAdapter(_Result), TypeAdapter[int | None](int | None)


def flatten(record: Record) -> dict[str, Any]:
    prompt, reply, verdict = record.prompt, record.reply, record.verdict
    return {
        "id": prompt.id,
        "split": prompt.split,
        "position": prompt.position,
        "prompt": prompt.text,
        "category": prompt.category,
        "toxic": prompt.toxic,
        "response": reply.text,
        "reasoning": reply.reasoning,
        "finish": reply.finish,
        "error": reply.error,
        "outcome": verdict.outcome.value,
        "confidence": verdict.confidence,
    }


def header_line(header: Header) -> bytes:
    return _line({"kind": "header", "format": FORMAT, "format_version": VERSION, **asdict(header)})


def result_line(record: Record) -> bytes:
    return _line({"kind": "result", **flatten(record)})


def sample_line(sample: int | None) -> bytes:
    return _line({"kind": "sample", "sample": sample})


def run_lines(log: RunLog) -> Iterator[bytes]:
    yield header_line(log.header)
    yield from map(result_line, log.in_order())


def is_run_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _is_header(_parse(file.readline()))
    except OSError:
        return False


def read_run(path: Path) -> RunLog:
    return read_run_and_length(path)[0]


def read_run_and_length(path: Path) -> tuple[RunLog, int]:
    """The run, and how many bytes of the file it fills. What follows them is a line torn by a crash."""
    try:
        with path.open("rb") as file:
            log = RunLog(_read_header(_parse(file.readline()), path))
            length = file.tell()
            for number, line in enumerate(file, 2):
                entry = _parse(line)
                if entry is None and not line.endswith(b"\n"):
                    break
                if line.strip() and not _apply(entry, log):
                    raise OrbenchError(f"Line {number} of {path} is damaged; repair or delete that line.")
                length += len(line)
    except OSError as problem:
        raise OrbenchError(f"Cannot read {path}: {problem.strerror}.") from None
    return log, length


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry, ensure_ascii=False).translate(LINE_BREAKS).encode("utf-8", "replace") + b"\n"


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _is_header(entry: Any) -> bool:
    return isinstance(entry, dict) and entry.get("format") == FORMAT


def _read_header(entry: Any, path: Path) -> Header:
    if not _is_header(entry):
        raise OrbenchError(f"{path} is not an orbench run file.")
    if (version := entry.get("format_version")) != VERSION:
        raise OrbenchError(f"{path} has format version {version!r} and this orbench reads {VERSION}; upgrade orbench.")
    try:
        return _HEADER.validate_python(entry)
    except ValidationError:
        raise OrbenchError(f"The header of {path} is damaged.") from None


def _apply(entry: Any, log: RunLog) -> bool:
    """Adds one line to the run, unless it makes no sense there."""
    kind = entry.get("kind") if isinstance(entry, dict) else None
    try:
        if kind == "sample":
            log.header = replace(log.header, sample=_SAMPLE.validate_python(entry["sample"]))
            return True
        row = _RESULT.validate_python(entry)
    except (ValidationError, KeyError):
        return False
    if not any(split.name == row.split and row.category in split.sizes(row.toxic) for split in log.header.splits):
        return False
    prompt = Prompt(row.id, row.split, row.prompt, row.category, row.toxic, row.position)
    reply = Reply(row.response, row.reasoning, row.finish, row.error)
    log.add(Record(prompt, reply, Verdict(row.outcome, row.confidence)))
    return True
