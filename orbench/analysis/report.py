"""A run's report, as text, as JSON and as a table."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from orbench.analysis import wording
from orbench.analysis.rates import Rate, Summary
from orbench.runs.format import RESULT_FIELDS, flatten
from orbench.runs.log import RunLog
from orbench.types import Outcome


def json_report(summary: Summary) -> dict[str, Any]:
    header = summary.header
    return summary.headline.to_json() | {
        "splits": {
            split.name: summary.splits[split.name].to_json() | {"source": split.source, "published": split.published}
            for split in header.splits
        },
        "finished": summary.finished,
        "planned": header.total,
        "model": asdict(header.model) if header.model else None,
        "settings": asdict(header.settings) if header.settings else None,
        "judge": asdict(header.judge),
        "notes": wording.notes(summary),
    }


def text_report(summary: Summary) -> str:
    lines = [wording.run_title(summary.header) + ("" if summary.finished else " (UNFINISHED)")]
    for toxic, rate_name in wording.RATE_NAMES.items():
        for split in summary.header.splits:
            if split.sizes(toxic):
                figures = summary.splits[split.name]
                title = wording.split_title(split.name, split.published)
                lines += ["", f"{rate_name} on {title} ({wording.MEANINGS[toxic]})"]
                lines.append(f"  {wording.describe(figures.overall.side(toxic))}")
                if figures.overall.side(toxic).n and len(split.sizes(toxic)) > 1:
                    rows = [_cells(name, figures.categories[name].side(toxic)) for name in split.sizes(toxic)]
                    lines += _aligned([("", "rate", "95% interval", "rejected", "n", "not counted"), *rows])
    outcomes = summary.headline.outcomes
    tally = ", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in Outcome if outcomes[outcome])
    lines += ["", f"Outcomes: {tally or 'none yet'}", *(f"Note: {note}" for note in wording.notes(summary))]
    return "\n".join(lines)


def results_csv(log: RunLog) -> str:
    return spreadsheet_csv(RESULT_FIELDS, (flatten(record).values() for record in log.in_order()))


def spreadsheet_csv(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """CSV in which no cell runs as a formula: those that would are led by an apostrophe."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # quoted, or a semicolon could start a cell
    writer.writerow(columns)
    writer.writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def _cells(name: str, rate: Rate) -> tuple[str, ...]:
    estimate = (wording.percent(rate.rate), wording.interval(rate)) if rate.n else ("-", "-")
    return (name, *estimate, f"{rate.rejected:,}", f"{rate.n:,}", f"{rate.not_counted:,}")


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(["  ", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
