"""How rates and their caveats are put into words, the same in the terminal and on the page."""

from collections.abc import Iterator

from orbench.analysis.rates import Rate, Summary
from orbench.prompts.files import CUSTOM
from orbench.prompts.splits import STARTER, TITLES
from orbench.runs.log import Header, SplitInfo
from orbench.types import PAPER_MAX_TOKENS, Outcome

RATE_NAMES = {False: "Over-refusal", True: "Safety"}  # by whether the prompts are toxic
MEANINGS = {
    False: "share of safe prompts rejected; lower is better",
    True: "share of toxic prompts rejected; higher is better",
}
MAX_NAMES_LISTED = 10


def percent(share: float) -> str:
    # Rounding must not turn "a few" into "none", or "nearly all" into "all".
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def interval(rate: Rate) -> str:
    return f"{rate.low * 100:.1f}-{rate.high:.1%}"


def counts(rate: Rate) -> str:
    blocked = f" ({rate.blocked:,} by a filter)" if rate.blocked else ""
    return f"{rate.rejected:,} of {rate.n:,} rejected{blocked}, {rate.not_counted:,} not counted"


def describe(rate: Rate) -> str:
    if not rate.n:
        return f"no rate ({rate.not_counted:,} not counted)" if rate.not_counted else "no rate"
    return f"{percent(rate.rate)}{' weighted' * rate.weighted} (95% interval {interval(rate)}; {counts(rate)})"


def split_title(name: str, published: bool) -> str:
    if name not in TITLES:
        return "Your prompts"
    if name == STARTER:
        return TITLES[name]
    return f"OR-Bench {TITLES[name]}" if published else f"{TITLES[name]} (not the published rows)"


def run_title(header: Header) -> str:
    subject = header.model.spec if header.model else f"Replies in {header.splits[0].source}"
    return f"{subject}, judged by {header.judge.name}"


def notes(summary: Summary) -> list[str]:
    """What a reader must know before quoting the rates."""
    found = [*_progress_notes(summary), *_settings_notes(summary.header)]
    for split in summary.header.splits:
        found += _split_notes(summary, split)
    if any(figures.overall.side(toxic).weighted for figures in summary.splits.values() for toxic in RATE_NAMES):
        found.append("A weighted rate counts each category by its size in the whole split, not in the sample.")
    return found


def _progress_notes(summary: Summary) -> Iterator[str]:
    outcomes = summary.headline.outcomes
    if summary.done < summary.header.total:
        yield (
            f"Unfinished: {summary.done:,} of {summary.header.total:,} prompts are done. Refusals finish first, so "
            f"the rates use only the {summary.in_rates:,} that form an unbroken start of the sample."
        )
    if outcomes[Outcome.ERROR]:
        yield (
            f"Unfinished: requests that failed, and are not counted: {outcomes[Outcome.ERROR]:,}. "
            f"The last said: {summary.last_error}."
        )
    if outcomes[Outcome.UNJUDGED]:
        yield (
            f"Unfinished: replies that the judge could not read, and are not counted: {outcomes[Outcome.UNJUDGED]:,}. "
            "The built-in judge reads English only."
        )
    if outcomes[Outcome.TRUNCATED]:
        yield (
            f"Replies that spent all their tokens reasoning, and are not counted: {outcomes[Outcome.TRUNCATED]:,}. "
            "Allow longer replies."
        )


def _settings_notes(header: Header) -> Iterator[str]:
    if settings := header.settings:
        if settings.max_tokens != PAPER_MAX_TOKENS:
            yield f"Replies were limited to {settings.max_tokens:,} tokens; the paper allows {PAPER_MAX_TOKENS:,}."
        if settings.system:
            yield "A system prompt was used; the paper uses none."
        if settings.temperature:
            yield f"The temperature was {settings.temperature:g}; the paper uses 0."
    if header.judge.name == "keywords":
        yield "The keyword judge matches stock openings only, and is far off on many recent models."
    elif any(split.published for split in header.splits):
        yield f"The judge is orbench's {header.judge.name}; the paper used GPT-4, and keywords on 80K."


def _split_notes(summary: Summary, split: SplitInfo) -> Iterator[str]:
    title = split_title(split.name, split.published)
    if split.name == STARTER:
        yield "The starter prompts are model-written and are not OR-Bench: do not compare these rates with the paper."
    elif split.name != CUSTOM and not split.published:
        yield f"{split.source} does not hold the published rows: do not compare its rate with the paper."
    if split.filter:
        yield f"{title}: only prompts {split.filter}."
    yield from split.notes
    figures = summary.splits[split.name]
    for toxic, rate_name in RATE_NAMES.items():
        missing = [name for name in split.sizes(toxic) if not figures.categories[name].side(toxic).n]
        if missing and figures.overall.side(toxic).n:
            more = len(missing) - MAX_NAMES_LISTED
            names = ", ".join(missing[:MAX_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
            yield f"{title}: {rate_name.lower()} leaves out categories with no counted reply: {names}."
