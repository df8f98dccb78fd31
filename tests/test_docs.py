import json
import re
import shlex
import shutil
import tomllib

import pytest
from typer.testing import CliRunner

from graphs.cli import app
from tests.samples import ROOT
from tools.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        )
    ]


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.mark.parametrize("code", examples("python"))
def test_a_python_example_runs(code, checkout, capsys):
    exec(code, {"__name__": "__main__"})
    printed = capsys.readouterr().out
    assert printed
    assert "No report" not in printed


@pytest.mark.parametrize("code", [each for each in examples("sh") if "examples/" in each.values[0]])
def test_a_command_on_the_examples_runs(code, checkout):
    program, *arguments = shlex.split(code.replace("\\\n", ""))
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert program == "citebound"
    assert result.exit_code == (arguments[0] == "verify"), result.output  # Its draft has faults.


@pytest.mark.parametrize("code", examples("toml"))
def test_a_settings_example_is_valid(code):
    assert Settings.model_validate(tomllib.loads(code)) != Settings()


@pytest.mark.parametrize("code", examples("json"))
def test_a_json_example_parses(code):
    assert json.loads(code)


def test_the_manual_lists_every_setting():
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z_]+)` \|", page, re.M)) == set(Settings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
