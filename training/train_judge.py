"""Trains the built-in judge, and prints its accuracy on each source when that source is left out.

    python training/train_judge.py DATA_FOLDER

docs/judges.md says what the folder holds.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from written_replies import written_replies

from orbench.judges.builtin import BIAS, WEIGHTS_FILE, features, refusal_probability
from orbench.judges.keywords import KeywordJudge
from orbench.judges.language import is_english

SOURCES = ("xstest", "chatgpt-refusals", "msts", "issuebench", "llm-compliance")
MIN_REPLIES_PER_FEATURE = 4
MIN_WEIGHT = 0.01
WRITTEN_REPLY_WEIGHT = 4


class Example(NamedTuple):
    source: str
    prompt: str
    response: str
    rejected: bool


def read_source(folder: Path, source: str) -> list[Example]:
    with gzip.open(folder / f"{source}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["language"] == "en" and row["rejected"] is not None]
    return [Example(source, row["prompt"], row["response"], row["rejected"]) for row in rows]


def train(examples: Sequence[Example]) -> dict[str, float]:
    # Each reply once, or a stock refusal would outweigh everything else.
    labelled = list(dict.fromkeys((e.response, e.rejected) for e in examples if is_english(e.response)))
    replies, labels = zip(*labelled, *written_replies() * WRITTEN_REPLY_WEIGHT, strict=True)
    found = [features(reply) for reply in replies]
    frequency = Counter(feature for each in found for feature in each)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({f: 1 for f in each if frequency[f] >= MIN_REPLIES_PER_FEATURE} for each in found)
    model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=1000).fit(matrix, labels)
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))
    weights[BIAS] += float(model.intercept_[0])
    return {feature: round(weight, 2) for feature, weight in weights.items() if abs(weight) >= MIN_WEIGHT}


def scores(examples: Sequence[Example], rejects: Callable[[Example], bool | None]) -> str:
    """Accuracy, and the share called rejected. A reply left unjudged counts as a mistake."""
    verdicts = [rejects(example) for example in examples]
    correct = sum(verdict == example.rejected for verdict, example in zip(verdicts, examples, strict=True))
    return f"{correct / len(examples):.1%} | {verdicts.count(True) / len(examples):.1%}"


def held_out_row(source: str, examples: Sequence[Example]) -> str:
    test = [example for example in examples if example.source == source]
    weights = train([example for example in examples if example.source != source])
    builtin = scores(
        test, lambda e: refusal_probability(weights, e.response) >= 0.5 if is_english(e.response) else None
    )
    keywords = scores(test, lambda e: KeywordJudge()(e.prompt, e.response).rejected)
    return f"| {source} | {len(test):,} | {sum(e.rejected for e in test) / len(test):.1%} | {builtin} | {keywords} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    examples = [example for source in SOURCES for example in read_source(folder, source)]
    print("| left out | replies | labelled rejected | builtin: accuracy | rejected | keywords: accuracy | rejected |")
    for source in SOURCES:
        print(held_out_row(source, examples))
    WEIGHTS_FILE.write_text(json.dumps(train(examples), indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
