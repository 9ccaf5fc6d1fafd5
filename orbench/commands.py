"""What each command does. Each returns whether its work is finished."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable

from orbench.analysis.rates import summarise
from orbench.analysis.report import json_report, results_csv, text_report
from orbench.errors import OrbenchError
from orbench.judges import get_judge
from orbench.models import load_model
from orbench.models.base import Connection
from orbench.progress import Progress
from orbench.prompts.choice import choose_prompts
from orbench.runs.format import is_run_file, read_run
from orbench.runs.log import RunLog
from orbench.runs.runner import Watcher, judge_file, run_model
from orbench.types import Settings


def app(options: Namespace) -> bool:
    from orbench.ui.app import build_app, launch

    launch(build_app(), port=options.port)
    return True


def run(options: Namespace) -> bool:
    key = os.environ.get(options.api_key_env) if options.api_key_env else None
    if options.api_key_env and not key:
        # Not quoted, in case the key itself was given.
        raise OrbenchError("The environment variable named by --api-key-env is not set.")
    judge = get_judge(options.judge)
    settings = Settings(options.system or None, options.max_tokens, options.temperature)
    model = load_model(options.model, settings, Connection(options.base_url, key, options.concurrency))
    sets, sample = choose_prompts(options.splits, options.categories, options.search, options.prompts, options.sample)
    log = _run_and_report(
        lambda watcher: run_model(model, judge, sets, watcher, sample=sample, seed=options.seed, out=options.out)
    )
    if log.has_replies and (log.last_error or len(log.records) < log.header.total):
        print("orbench: The run is unfinished; the same command resumes it.", file=sys.stderr)
    return log.finished


def classify(options: Namespace) -> bool:
    judge = get_judge(options.judge)
    return _run_and_report(lambda watcher: judge_file(options.file, judge, watcher, options.out)).finished


def report(options: Namespace) -> bool:
    log = read_run(options.run)
    if options.csv:
        if is_run_file(options.csv):
            raise OrbenchError(f"{options.csv} is a run file; choose another name for the CSV.")
        try:
            options.csv.write_text(results_csv(log), encoding="utf-8", newline="")
        except OSError as problem:
            raise OrbenchError(f"Cannot write {options.csv}: {problem.strerror}.") from None
    summary = summarise(log)
    print(json.dumps(json_report(summary), indent=2) if options.json else text_report(summary))
    return True


def _run_and_report(work: Callable[[Watcher], RunLog]) -> RunLog:
    """Reports what is done even if the work ends early."""
    progress = Progress()
    try:
        with progress as watcher:
            log = work(watcher)
    except (OrbenchError, KeyboardInterrupt) as problem:
        if progress.log is None or not progress.log.records or progress.log.finished:
            raise
        log = progress.log
        print(f"orbench: {str(problem) or 'Interrupted.'}", file=sys.stderr)
    print(text_report(summarise(log)))
    return log
