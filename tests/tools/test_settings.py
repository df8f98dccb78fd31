import ast
import re
from pathlib import Path

import pytest

from tests.samples import ROOT
from tools.errors import BadInput
from tools.models.choice import cast
from tools.phrases import say
from tools.settings import load_settings


def test_flags_beat_the_environment_which_beats_the_files(monkeypatch):
    Path("citebound.toml").write_text(
        "attempts = 1\ntimeout = 1\nconcurrency = 1\nmax_cost = 1\n[trigger]\nreuse = 0.1\n"
    )
    Path(".env").write_text(
        "\ufeffCITEBOUND_TIMEOUT=2\r\nCITEBOUND_CONCURRENCY=2\r\nOTHER=x\r\nGEMINI_API_KEY=k\r\n",
        encoding="utf-8",
    )
    for name in ("CONCURRENCY", "MAX_COST", "TRIGGER__OPPORTUNITY"):
        monkeypatch.setenv(f"CITEBOUND_{name}", "3")
    settings = load_settings(max_cost=4, attempts=None)
    assert (settings.attempts, settings.timeout, settings.concurrency, settings.max_cost) == (
        1,
        2,
        3,
        4,
    )
    assert (
        settings.trigger.reuse,
        settings.trigger.opportunity,
        settings.keys.gemini.get_secret_value(),
    ) == (0.1, 3, "k")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_cots = 1", "max_cots"),
        ("timeout = 'soon'", "timeout"),
        ("a = ", "not valid TOML"),
        ("format = 2", "format"),
    ],
)
def test_a_wrong_setting_is_named(text, message):
    Path("citebound.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        load_settings()


def test_each_role_can_have_its_model_but_not_another_provider(monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "k")
    monkeypatch.setenv("CITEBOUND_MODELS__DRAFTER", "gemini:big")
    roles = cast("gemini:gemini-3.8-flash", load_settings())
    assert [roles[role].name for role in ("drafter", "judge", "strategist")] == [
        "big",
        "gemini-3.8-flash",
        "gemini-3.5-flash-lite",
    ]
    with pytest.raises(BadInput, match="one provider"):
        cast("openai:local", load_settings())


def test_every_fixed_phrase_has_its_german():
    calls = (
        node
        for package in ("agents", "graphs", "tools")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    )
    phrases = {
        argument.value
        for node in calls
        if isinstance(node, ast.Call) and re.search(r"(^|\W_?)(say|words)$", ast.unparse(node.func))
        for argument in node.args
        if isinstance(argument, ast.Constant)
    }
    assert len(phrases) > 50
    for phrase in phrases:
        assert say("de", phrase, **dict.fromkeys(re.findall(r"\{(\w+)", phrase), 1))
