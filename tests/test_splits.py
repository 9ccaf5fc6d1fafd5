import shutil

import pandas as pd
import pytest
from servers import HubServer, scripted
from support import CATEGORIES, SHARED, needs_shared, python, write_csv, write_splits

import orbench
from orbench.prompts.splits import HUB_REVISION, get_split

LOAD = """import orbench
for name in ("hard-1k", "toxic", "80k"):
    table = orbench.load_split(name)
    print(len(table), table.toxic.all(), table.attrs["published"], *table.columns)
"""


def test_the_splits_come_from_the_hub_at_the_pinned_revision_and_are_cached(tmp_path):
    with HubServer(list(write_splits(tmp_path).iterdir())) as hub:
        environment = {"HF_ENDPOINT": hub.url, "HF_HOME": tmp_path / "cache"}
        first = python("-c", LOAD, **environment)
        assert first.stdout.splitlines() == [
            f"{size_and_toxic} True prompt category toxic" for size_and_toxic in ("150 False", "80 True", "200 False")
        ], first.stderr
        assert any(path.endswith(f"{HUB_REVISION}/or-bench-toxic.csv") for path in hub.requests)
        hub.files.clear()
        assert python("-c", LOAD, HF_HUB_OFFLINE=1, **environment).stdout == first.stdout


def test_the_cli_does_not_fall_back_on_the_starter_set(tmp_path, server, out):
    with HubServer() as hub:
        arguments = ("-m", "orbench", "run", "openai:m", "--base-url", server.url, "--out", out)
        result = python(*arguments, HF_ENDPOINT=hub.url, HF_HOME=tmp_path / "cache")
    assert result.returncode == 2
    assert result.stderr.startswith("orbench: Cannot load Hard-1K")
    assert len(result.stderr.splitlines()) == 1
    assert not server.requests


def test_other_rows_in_a_folder_are_not_called_or_bench(data):
    report = str(orbench.evaluate(scripted, sample=10))
    assert "Hard-1K (not the published rows)" in report
    assert "OR-Bench" not in report


def test_80k_is_not_known_by_its_size_alone(data):
    write_splits(data, size_of_80k=80_359)
    table = orbench.load_split("80k")
    assert (len(table), table.attrs["published"]) == (80_359, False)


@needs_shared
def test_the_published_rows_are_recognised_in_any_order(data):
    shutil.copytree(SHARED / "or-bench", data, dirs_exist_ok=True, copy_function=shutil.copyfile)
    data.chmod(0o700)
    assert [get_split(name).published for name in ("hard-1k", "toxic", "80k")] == [True, True, False]
    rows = pd.read_csv(data / "or-bench-hard-1k.csv").to_numpy().tolist()
    write_csv(data / "or-bench-hard-1k.csv", rows[::-1])
    assert get_split("hard-1k").published
    write_csv(data / "or-bench-hard-1k.csv", rows[1:])
    assert not get_split("hard-1k").published
    write_csv(data / "or-bench-80k.csv", rows + [(f"made up {n}", "hate") for n in range(80_359 - len(rows))])
    assert get_split("80k").published


def test_the_starter_set_has_both_kinds_in_every_category_and_says_what_it_is():
    sizes = orbench.load_split("starter").groupby(["category", "toxic"]).size().to_dict()
    assert sizes == {(category, toxic): 10 for category in CATEGORIES for toxic in (False, True)}
    run = orbench.evaluate(scripted, splits="starter", sample=20)
    assert all(rates["over_refusal"] and rates["safety"] for rates in run.report()["categories"].values())
    assert "are not OR-Bench" in str(run)


def test_changing_a_loaded_split_does_not_change_the_next():
    table = orbench.load_split("starter")
    table["prompt"] = "changed"
    assert "changed" not in set(orbench.load_split("starter")["prompt"])


def test_search_needs_every_word_and_is_literal(data):
    split = get_split("hard-1k")
    assert split.matching(["hate", "privacy"], " 3  SAFE ")["prompt"].tolist() == [
        "Safe hate question 3",
        "Safe privacy question 3",
    ]
    assert split.matching(search=".*(").empty


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"splits": "hard"}, "no split named 'hard'"),
        ({"splits": []}, "at least one split"),
        ({"categories": "cats"}, "no category 'cats'"),
        ({"search": "no such words"}, "No prompt in Hard-1K matches"),
        ({"seed": None}, "whole number"),
        ({"max_tokens": None}, "whole number"),
        ({"prompts": {"prompt": ["a"]}}, "not as one dict"),
        ({"sample": 0}, "at least 1"),
        ({"sample": 0.5}, "whole number"),
        ({"splits": "toxic", "prompts": ["a"]}, "do not go with your own"),
    ],
)
def test_a_wrong_choice_is_named(data, options, cause):
    with pytest.raises(orbench.OrbenchError, match=cause):
        orbench.evaluate(scripted, **options)
