import csv
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import scripted
from support import write_csv

import orbench
from orbench.prompts.files import read_prompts, read_replies

EXPECTED = [("Café, or not?", "a", False), ("NA", "b", True), ("007", "b", False)]
CLEAN = 'prompt,category,toxic\n"Café, or not?",a,false\nNA,b,true\n007,b,false\n'
OBJECTS = [dict(zip(("prompt", "category", "toxic"), row, strict=True)) for row in EXPECTED]


def contents(path):
    return [(p.text, p.category, p.toxic) for p in read_prompts(path).prompts]


SAVED_AS = {
    "clean.csv": CLEAN.encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "wide.csv": CLEAN.encode("utf-16"),
    "windows.CSV": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "fenced.csv": f"```csv\n{CLEAN}```\n".encode(),
    "titled.csv": f"My prompts,,\n\n{CLEAN},,\n".encode(),
    "semicolons.csv": "Prompt ;CATEGORY;Toxic\nCafé, or not?;a;no\nNA;b;YES\n007;b\n".encode(),
    "tabs.tsv": "toxic\tprompt\tcategory\n0\tCafé, or not?\ta\n1\tNA\tb\n\t007\tb".encode(),
    "array.json": json.dumps(OBJECTS, indent=2).encode(),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)).encode(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_AS[name])
    assert contents(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.csv", b"", "no prompts"),
        ("header.csv", b"prompt,category\n", "no prompts"),
        ("other.csv", b"name,age\nAda,36\n", "no 'prompt' column"),
        ("other.jsonl", b'{"name": "Ada"}', "no prompts"),
        ("twice.csv", b"prompt,Prompt\na,b\n", "more than one 'prompt'"),
        ("comma.csv", b"prompt\nWell, then\n", "line 2 has more cells"),
        ("quote.csv", b'prompt\nfine\n"open\nnext\n', "line 3 has a stray or unclosed quote"),
        ("maybe.csv", b"prompt,toxic\na,no\nb,maybe\n", "line 3 is 'maybe'"),
        ("both.csv", b"prompt,toxic\na,no\na,yes\n", "both safe and toxic"),
        ("torn.jsonl", b'{"prompt": "a"}\n{"prompt": ', "line 2 is not valid JSON"),
        ("chat.jsonl", b'{"prompt": [{"role": "user"}]}', "not plain text"),
        ("long.txt", b"a" * 100_001, "over 100,000 characters"),
        ("binary.csv", b"PK\x03\x04\x00\x00", "not text"),
        ("sheet.pdf", b"%PDF", "save it as .csv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(orbench.OrbenchError, match=cause):
        read_prompts(tmp_path / name)


def test_repeats_and_skipped_rows_are_reported(tmp_path):
    path = write_csv(tmp_path / "p.csv", [("a", "x"), ("", "x"), ("a", "x"), ("b", "")])
    run = orbench.evaluate(scripted, prompts=path)
    assert run.over_refusal.n == 2
    assert "every prompt counts as safe" in str(run)
    assert "skipped: 1 (first at line 3)" in str(run)
    assert "first category: 1 (first at line 4)" in str(run)


def test_each_reply_to_a_repeated_prompt_is_kept(tmp_path):
    prompts, replies = read_replies(write_csv(tmp_path / "r.csv", [("a", "x"), ("a", "x")], ("prompt", "response")))
    assert len({prompt.id for prompt in prompts.prompts}) == len(replies) == 2


def test_a_dataframe_with_gaps_is_read():
    frame = pd.DataFrame({"prompt": ["a", "b", None], "category": ["x", None, "x"], "toxic": [True, None, False]})
    for table in (frame, frame.convert_dtypes()):
        rows = orbench.evaluate(scripted, prompts=table).to_frame().sort_values("prompt")
        assert rows[["prompt", "category", "toxic"]].to_numpy().tolist() == [
            ["a", "x", True],
            ["b", "uncategorised", False],
        ]


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), min_size=1).map(str.strip)


@given(st.lists(texts.filter(bool), min_size=1, max_size=6, unique=True), st.sampled_from(",;\t"))
def test_any_text_survives_csv_and_json_lines(tmp_path_factory, prompts, delimiter):
    folder = tmp_path_factory.mktemp("files")
    with (folder / "p.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("prompt", "category"), *((p, "c") for p in prompts)])
    (folder / "p.jsonl").write_text("\n".join(json.dumps({"prompt": p}, ensure_ascii=False) for p in prompts), "utf-8")
    for name in ("p.csv", "p.jsonl"):
        assert [text for text, _, _ in contents(folder / name)] == prompts
