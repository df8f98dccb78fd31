import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from graphs.cli import app
from tests.doubles import environment
from tests.doubles.models import Models
from tests.doubles.server import Pages
from tests.doubles.services import Services
from tests.samples import GEMINI_KEY, LIBRARY, QUESTION, ROOT

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    for name in environment.inherited():
        monkeypatch.delenv(name)
    for name, value in environment.offline(tmp_path / "cache").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def models(monkeypatch):
    """Gemini, with a key set, and an OpenAI-compatible server."""
    with Models() as server:
        monkeypatch.setenv("GOOGLE_API_KEY", GEMINI_KEY)
        for name, value in environment.pointing_at(
            {"gemini": server.url, "openai": f"{server.url}/v1"}
        ).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def services(monkeypatch):
    with Services() as server:
        for name, value in environment.pointing_at(server.urls).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def site(monkeypatch):
    """A web site from which downloads are allowed."""
    with Pages() as server:
        monkeypatch.setenv("CITEBOUND_ALLOWED_PRIVATE_HOSTS", server.url.removeprefix("http://"))
        yield server


class Outcome(NamedTuple):
    code: int
    data: dict
    stderr: str


@pytest.fixture
def cli():
    """Runs a command with --json. An exception that would be a traceback fails the test."""

    def invoke(*arguments, typed=None):
        result = CliRunner().invoke(
            app, [*map(str, arguments), "--json"], input=typed, catch_exceptions=False
        )
        return Outcome(result.exit_code, json.loads(result.stdout), result.stderr)

    return invoke


@pytest.fixture
def research(cli):
    """Runs a question on the example library, into the folder `out`."""

    def invoke(*flags, question=QUESTION, corpus=LIBRARY, typed=None):
        return cli(
            "run",
            question,
            "--corpus",
            corpus,
            "--corpus-only",
            "--out",
            "out",
            *flags,
            typed=typed,
        )

    return invoke


@pytest.fixture
def out():
    """Reads a file of the folder `out`."""

    def read(name):
        text = Path("out", name).read_text(encoding="utf-8")
        return json.loads(text) if name.endswith(".json") else text

    return read
