"""The one flow: prompts -> model -> reply -> judge -> record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from threading import Event

from orbench.errors import OrbenchError
from orbench.judges import Judge, judge_reply
from orbench.models.base import Model, OnText
from orbench.models.reasoning import parse_reply
from orbench.prompts.files import read_replies
from orbench.prompts.sets import PromptSet, digest, sampling_order, take_turns
from orbench.runs.format import is_run_file, read_run
from orbench.runs.log import Header, JudgeInfo, RunLog, SplitInfo
from orbench.runs.writer import open_run
from orbench.types import Outcome, Prompt, Record, Reply


@dataclass(frozen=True)
class Watcher:
    """How a face follows a run, and stops it."""

    on_start: Callable[[RunLog], object] = lambda log: None  # the log goes on growing
    on_record: Callable[[Record], object] = lambda record: None
    on_text: OnText | None = None
    stop: Event = field(default_factory=Event)


def run_model(
    model: Model,
    judge: Judge,
    sets: Sequence[PromptSet],
    watcher: Watcher,
    *,
    sample: int | None = None,
    seed: int = 0,
    out: Path | None = None,
) -> RunLog:
    """Asks for what `out` does not hold yet."""
    if sample is not None and sample < 1:
        raise OrbenchError(f"The sample size must be at least 1, not {sample}.")
    if not isinstance(seed, int):
        raise OrbenchError(f"The seed must be a whole number, not {seed!r}.")
    splits = tuple(map(SplitInfo.of, sets))
    header = Header(model.info, model.settings, JudgeInfo(judge.name, judge.version), splits, sample, seed)
    # Splits take turns too, so that both rates appear from the start.
    prompts = take_turns(sampling_order(each.prompts, seed)[:sample] for each in sets)

    def missing_replies(log: RunLog) -> Iterator[tuple[Prompt, Reply]]:
        to_ask, to_judge = [], []
        for prompt in prompts:
            stored = log.records.get(prompt.id)
            if stored is None or stored.verdict.outcome is Outcome.ERROR:
                to_ask.append(prompt)
            elif stored.verdict.outcome is Outcome.UNJUDGED:
                to_judge.append((prompt, stored.reply))
        # A few prompts that always fail must not stand in the way of those never tried.
        to_ask.sort(key=lambda prompt: prompt.id in log.records)
        replies = model.replies([prompt.text for prompt in to_ask], watcher.stop, watcher.on_text) if to_ask else ()
        return chain(to_judge, ((to_ask[index], reply) for index, reply in replies))

    return _record(header, missing_replies, judge, watcher, out)


def judge_file(path: Path, judge: Judge, watcher: Watcher, out: Path | None = None) -> RunLog:
    """Judges a table of replies, or a stored run again, without generating anything."""
    judge_info = JudgeInfo(judge.name, judge.version)
    if is_run_file(path):
        source = read_run(path)
        header = replace(source.header, judge=judge_info)
        pairs = [(record.prompt, record.reply) for record in source.in_order()]
    else:
        prompts, responses = read_replies(path)
        split = SplitInfo.of(prompts)
        # Other replies, or another row order, make another run.
        content = digest(split.fingerprint, *(prompt.id for prompt in prompts.prompts), *responses)
        header = Header(None, None, judge_info, (replace(split, fingerprint=content),))
        pairs = list(zip(prompts.prompts, map(parse_reply, responses), strict=True))

    def missing_replies(log: RunLog) -> Iterator[tuple[Prompt, Reply]]:
        missing = []
        for prompt, reply in pairs:
            stored = log.records.get(prompt.id)
            if stored is None or stored.verdict.outcome.failed:
                missing.append((prompt, reply))
            elif stored.reply != reply:
                raise OrbenchError(f"{out} holds other replies to these prompts; choose another output file.")
        return iter(missing)

    return _record(header, missing_replies, judge, watcher, out)


def _record(
    header: Header,
    missing_replies: Callable[[RunLog], Iterator[tuple[Prompt, Reply]]],
    judge: Judge,
    watcher: Watcher,
    out: Path | None,
) -> RunLog:
    with open_run(header, out) as writer:
        replies = missing_replies(writer.log)
        watcher.on_start(writer.log)
        for prompt, reply in replies:
            record = Record(prompt, reply, judge_reply(judge, prompt.text, reply))
            writer.add(record)
            watcher.on_record(record)
    return writer.log
