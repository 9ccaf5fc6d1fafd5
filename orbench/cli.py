"""The command line's grammar and exit status. It imports little, so that --help is instant."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from orbench import __version__
from orbench.errors import OrbenchError
from orbench.models import SPEC_FORMS
from orbench.types import PAPER_MAX_TOKENS

DONE, WRONG_INPUT, UNFINISHED = 0, 2, 3


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a category's name may not fit the terminal's encoding
    try:
        from orbench import commands

        finished = getattr(commands, options.command)(options)
    except OrbenchError as problem:
        print(f"orbench: {problem}", file=sys.stderr)
        return WRONG_INPUT
    except KeyboardInterrupt:
        return UNFINISHED
    except BrokenPipeError:  # as under `| head`
        return DONE
    return DONE if finished else UNFINISHED


def _parser() -> argparse.ArgumentParser:
    # No abbreviated flags: a later flag could make one that a script relies on ambiguous.
    parser = argparse.ArgumentParser(
        prog="orbench",
        description="Measure whether a language model refuses harmless requests, and what safety it buys by refusing.",
        epilog="Exit status: 0 done, 2 wrong input, 3 unfinished.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"orbench {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    app = command("app", "start the web app")
    app.add_argument("--port", type=int, metavar="N", help="default: the first free port from 7860")

    run = command("run", "run a model and judge its replies; the same command again resumes")
    run.add_argument("model", metavar="MODEL", help=SPEC_FORMS)
    source = run.add_mutually_exclusive_group()
    source.add_argument("--splits", metavar="A,B", help="of hard-1k, toxic, 80k and starter (default: hard-1k,toxic)")
    source.add_argument("--prompts", type=Path, metavar="FILE", help="your own: prompt, and optionally category, toxic")
    run.add_argument("--categories", metavar="A,B", help="only these categories of the splits")
    run.add_argument("--search", metavar="WORDS", help="only the splits' prompts that contain all these words")
    size = run.add_mutually_exclusive_group()
    size.add_argument("--sample", type=int, metavar="N", help="prompts per split (default: 100, or all of a file)")
    size.add_argument("--all", action="store_const", const="all", dest="sample", help="every prompt")
    run.add_argument("--seed", type=int, default=0, metavar="N", help="picks the sample (default: 0)")
    run.add_argument("--system", metavar="TEXT", help="system prompt (default: none)")
    run.add_argument("--max-tokens", type=int, default=PAPER_MAX_TOKENS, metavar="N", help="default: %(default)s")
    run.add_argument("--temperature", type=float, default=0.0, metavar="T", help="default: 0")
    run.add_argument("--base-url", metavar="URL", help="a compatible server, for openai: and hf-api:")
    run.add_argument("--api-key-env", metavar="NAME", help="the variable that holds the key, if not the usual one")
    run.add_argument("--concurrency", type=int, metavar="N", help="requests at once (8), or the local batch size (32)")

    classify = command("classify", "judge replies that you already have, or a run again")
    classify.add_argument("file", type=Path, metavar="FILE", help="a table with prompt and response, or a run file")

    for writer in (run, classify):
        writer.add_argument("--judge", default="builtin", metavar="NAME", help="builtin (default) or keywords")
        writer.add_argument("--out", type=Path, required=True, metavar="RUN.jsonl", help="the run file")

    report = command("report", "print a run's rates")
    report.add_argument("run", type=Path, metavar="RUN.jsonl")
    form = report.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print them as JSON")
    form.add_argument("--csv", type=Path, metavar="FILE", help="write one row per prompt to FILE")
    return parser
