"""Reads a user's file into rows of text, whatever program saved it."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from orbench.errors import OrbenchError

MAX_FILE_MB = 500
FORMATS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".txt")
EXPORT_COLUMNS = ("position", "finish")  # the marks of our own CSV export
COLUMNS = ("prompt", "category", "toxic", "response", *EXPORT_COLUMNS)
DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 20


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # "line 7", for messages
    cells: dict[str, str]


def read_rows(path: Path) -> list[Row]:
    """The cells of the columns that we know. They stay text: `NA` and `007` are prompts like any other."""
    suffix = path.suffix.lower()
    if path.is_file() and suffix not in FORMATS:
        raise OrbenchError(f"{path.name} is not a kind of file that orbench reads; save it as {', '.join(FORMATS)}.")
    text = _without_code_fence(_read_text(path))
    if not text.strip():
        return []
    if suffix == ".txt":
        return rows_from_lines(text)
    if suffix in (".csv", ".tsv"):
        return list(_delimited_rows(text, path.name, "\t" if suffix == ".tsv" else ","))
    return [row_from_value(value, place, path.name) for place, value in _json_values(text, path.name)]


def rows_from_lines(text: str, toxic: bool = False) -> list[Row]:
    lines = enumerate(text.split("\n"), 1)
    return [Row(f"line {number}", {"prompt": line, "toxic": str(toxic)}) for number, line in lines if line.strip()]


def row_from_value(value: object, place: str, name: str) -> Row:
    """A row from a JSON or Python value: a prompt alone, or a mapping of columns."""
    if isinstance(value, str):
        value = {"prompt": value}
    if not isinstance(value, dict):
        raise OrbenchError(f"In {name}, {place} is neither a prompt nor an object with a 'prompt' field.")
    cells = {}
    for key, cell in value.items():
        if (column := _column(str(key))) in COLUMNS:
            if isinstance(cell, dict | list):
                raise OrbenchError(f"In {name}, the {column} at {place} is not plain text.")
            missing = cell is None or cell != cell  # NaN is how pandas says "empty"
            # JSON can carry half a surrogate pair, which nothing downstream could encode.
            cells[column] = "" if missing else str(cell).encode("utf-8", "replace").decode()
    return Row(place, cells)


def _column(header: str) -> str:
    return header.strip().lower()


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_MB * 1_000_000:
            raise OrbenchError(f"{path.name} is larger than the limit of {MAX_FILE_MB} MB.")
        data = path.read_bytes()
    except OSError as problem:
        raise OrbenchError(f"Cannot read {path}: {problem.strerror}.") from None
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_utf16 else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise OrbenchError(f"{path.name} is not text in a known encoding; save it as UTF-8.")


def _without_code_fence(text: str) -> str:
    """For files pasted from a chat. The line numbers stay as they were."""
    body = text.rstrip()
    if body.startswith("```") and body.endswith("\n```"):
        return body[body.index("\n") : -len("```")]
    return text


def _find_header(text: str, name: str, usual_delimiter: str) -> tuple[int, str, list[str]]:
    """The header's line index, delimiter and columns. A title may stand above it."""
    for index, line in enumerate(islice(io.StringIO(text), MAX_TITLE_ROWS)):
        for delimiter in usual_delimiter + DELIMITERS:
            columns = [_column(cell).strip('"') for cell in line.split(delimiter)]
            if "prompt" in columns:
                return index, delimiter, [_column(cell) for cell in next(csv.reader([line], delimiter=delimiter))]
    raise OrbenchError(f"{name} has no 'prompt' column; name it in the first row.")


def _delimited_rows(text: str, name: str, usual_delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    header_index, delimiter, columns = _find_header(text, name, usual_delimiter)
    for column in COLUMNS:
        if columns.count(column) > 1:
            raise OrbenchError(f"{name} has more than one '{column}' column.")
    reader = csv.reader(islice(io.StringIO(text), header_index + 1, None), delimiter=delimiter, strict=True)
    line = header_index + 2
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise OrbenchError(
                    f"In {name}, line {line} has more cells than the header; put quotes around text with {delimiter!r}."
                )
            if any(cell.strip() for cell in cells) and [_column(cell) for cell in cells] != columns:
                padded = cells + [""] * len(columns)
                yield Row(f"line {line}", {c: cell for c, cell in zip(columns, padded, strict=False) if c in COLUMNS})
            line = header_index + 2 + reader.line_num
    except csv.Error as problem:
        raise OrbenchError(f"In {name}, the row at line {line} has a stray or unclosed quote ({problem}).") from None


def _json_values(text: str, name: str) -> Iterator[tuple[str, object]]:
    """Reads one array, or one value after another, since people mix up .json and .jsonl."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    not_blank = re.compile(r"\S")
    start, end, line = 0, 0, 1
    while found := not_blank.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as problem:
            raise OrbenchError(f"In {name}, line {problem.lineno} is not valid JSON ({problem.msg}).") from None
        except RecursionError:
            raise OrbenchError(f"In {name}, line {line} is nested too deeply to be a prompt.") from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
