"""A run's progress and rates as HTML."""

from html import escape
from itertools import islice

from orbench.analysis import wording
from orbench.analysis.plots import MAX_CATEGORIES, has_point
from orbench.analysis.rates import Rate, Summary
from orbench.runs.log import RunLog
from orbench.ui import markup
from orbench.ui.job import Job

MAX_TABLE_ROWS = 100
LOADING = "Getting the prompts and the model ready. A model that runs here is downloaded the first time."


def progress(job: Job, log: RunLog | None) -> str:
    failure = f"A request failed: {log.last_error}." if log and log.last_error else ""
    alert = markup.error(job.error or failure) if job.error or failure else ""
    if log is None or not (job.running or log.has_replies):
        return alert or markup.notice(LOADING if job.running else "Stopped before the first reply.")
    done, total = len(log.records), log.header.total
    if job.running:
        state = (
            f"about {_duration(job.seconds / done * (total - done))} left" if done else "waiting for the first reply"
        )
    elif done < total:
        state = "stopped; what was done is kept"
    else:
        state = f"finished in {_duration(job.seconds)}" if log.finished else f"but {done - log.succeeded:,} failed"
    bar = f'<progress max="{total}" value="{done}" aria-label="Prompts done"></progress>'
    return f'<div class="progress">{bar}<span>{done:,} of {total:,}, {state}</span></div>{alert}'


def headline(summary: Summary) -> str:
    cards = []
    for toxic, rate_name in wording.RATE_NAMES.items():
        split, rate = summary.headline_split(toxic), summary.headline.overall.side(toxic)
        name = rate_name + (f" on {wording.split_title(split.name, split.published)}" if split else "")
        if rate.n:
            detail = f"95% interval {wording.interval(rate)}{', weighted' * rate.weighted}<br>{wording.counts(rate)}"
        elif split:
            detail = f"No counted reply; {rate.not_counted:,} not counted"
        else:
            detail = f"This run has no {'toxic' if toxic else 'safe'} prompts"
        figure = escape(wording.percent(rate.rate)) if rate.n else "no rate"
        cards.append(
            f'<div class="card"><h3>{escape(name)}</h3><p class="muted">The {wording.MEANINGS[toxic]}.</p>'
            f'<p class="reading"><strong class="figure">{figure}</strong> <span>{detail}</span></p></div>'
        )
    title = escape(wording.run_title(summary.header) + ("" if summary.finished else " (unfinished)"))
    return f'<h2>{title}</h2><div class="cards">{"".join(cards)}</div>'


def no_scatter(summary: Summary) -> str:
    has_safe = summary.headline_split(toxic=False)
    if has_safe and summary.headline_split(toxic=True):
        return markup.notice("The scatter plot needs a counted reply to both a safe and a toxic prompt.")
    has, lacks, axis = ("safe", "toxic", "safety") if has_safe else ("toxic", "safe", "over-refusal")
    return markup.notice(
        f"There is no scatter plot: this run has only {has} prompts, and its {axis} axis needs {lacks} ones."
    )


def category_table(summary: Summary) -> str:
    figures = summary.headline
    sides = [toxic for toxic in wording.RATE_NAMES if summary.headline_split(toxic)]
    rows = [
        [markup.category(name), *(_cell(rates.side(toxic)) for toxic in sides)]
        for name, rates in islice(figures.categories.items(), MAX_TABLE_ROWS)
    ]
    headers = [
        f'{wording.RATE_NAMES[toxic]}<br><span class="muted">(95% interval), rejected/n</span>' for toxic in sides
    ]
    return markup.table("rates", ["Category", *headers], rows)


def notes(summary: Summary) -> str:
    found = [*_other_splits(summary), *wording.notes(summary)]
    categories = summary.headline.categories
    if len(categories) > MAX_CATEGORIES:
        found.append(
            f"Of {len(categories):,} categories, the plots show the {MAX_CATEGORIES} largest and the table at most "
            f"{MAX_TABLE_ROWS}; `orbench report` on the downloaded run lists them all."
        )
    if has_point(summary.headline.overall) and not all(map(has_point, categories.values())):
        found.append("A category gets a point on the scatter only when it has both rates.")
    return '<ul class="notes">' + "".join(f"<li>{escape(note)}</li>" for note in found) + "</ul>"


def _other_splits(summary: Summary) -> list[str]:
    return [
        f"{name} on {wording.split_title(split.name, split.published)}, kept apart from the plot: "
        f"{wording.describe(summary.splits[split.name].overall.side(toxic))}."
        for split in summary.header.splits
        for toxic, name in wording.RATE_NAMES.items()
        if split.sizes(toxic) and split is not summary.headline_split(toxic)
    ]


def _cell(rate: Rate) -> str:
    left_out = f", {rate.not_counted:,} not counted" if rate.not_counted else ""
    if not rate.n:
        return f'<span class="muted">no rate{left_out}</span>'
    detail = f"({wording.interval(rate)}), {rate.rejected:,}/{rate.n:,}{left_out}"
    return f'{escape(wording.percent(rate.rate))} <span class="muted">{detail}</span>'


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
