import re
import sys
import zipfile

import yaml
from support import ROOT, python

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

REQUIREMENTS = (ROOT / "requirements.txt").read_text().splitlines()


def test_a_space_installs_what_the_package_needs():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"] == REQUIREMENTS


def test_the_readme_is_a_valid_space_card():
    card = yaml.safe_load(re.match(r"---\n(.*?)\n---\n", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1])
    assert card["sdk"] == "gradio"
    assert f"gradio=={card['sdk_version']}" in REQUIREMENTS
    assert (ROOT / card["app_file"]).is_file()
    assert card["python_version"] in ("3.10", "3.12")
    assert len(card["short_description"]) <= 60


def test_the_wheel_works_away_from_the_checkout(tmp_path, server):
    built = python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    assert (tmp_path / "orbench/ui/style.css").is_file()
    assert python("-c", "import orbench; print(orbench.__file__)", cwd=tmp_path).stdout.startswith(str(tmp_path))
    arguments = ("run", "openai:m", "--base-url", server.url, "--splits", "starter", "--sample", 4, "--out", "r.jsonl")
    result = python("-m", "orbench", *arguments, cwd=tmp_path)
    assert "Outcomes: 4 answer" in result.stdout, result.stderr
