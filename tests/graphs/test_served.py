"""A real `langgraph dev`, driven through its SDK, and the MCP server through the MCP client."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_client
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.doubles import environment
from tests.doubles.models import Models
from tests.samples import GEMINI_KEY, LIBRARY, QUESTION, ROOT
from tools.runs.audit import audit

LOCAL = {"question": QUESTION, "corpus": [str(LIBRARY)], "corpus_only": True}
pytestmark = pytest.mark.xdist_group("served")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(ROOT / "langgraph.json", folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        Path(sys.executable).with_name("langgraph"),
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
        "--n-jobs-per-worker",
        "4",
    ]
    with Models() as models, (folder / "log").open("w") as log:
        variables = {
            "GOOGLE_API_KEY": GEMINI_KEY,
            "CITEBOUND_URLS__GEMINI": models.url,
            "CITEBOUND_ALLOWED_FOLDERS": str(LIBRARY),
            "CITEBOUND_MAX_TOKENS": "500000",
        }
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=log,
            stderr=log,
            env=environment.for_a_process(folder / "cache", PYTHONPATH=str(ROOT), **variables),
        )
        try:
            for _ in range(600):
                assert process.poll() is None, (folder / "log").read_text()
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/ok").is_success:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.wait(30)


async def start(client, given, graph="research"):
    thread = (await client.threads.create())["thread_id"]
    return thread, await client.runs.wait(thread, graph, input=given)


async def test_the_form_needs_only_a_question_and_the_picture_has_labelled_routes(server):
    client = get_client(url=server)
    [assistant] = await client.assistants.search(graph_id="research")
    form = (await client.assistants.get_schemas(assistant["assistant_id"]))["input_schema"]
    assert form["required"] == ["question"] and all(
        field["description"] for field in form["properties"].values()
    )
    edges = (await client.assistants.get_graph(assistant["assistant_id"]))["edges"]
    assert {("trigger", "TRIGGER", "deep_review"), ("verifier", "INVALID", "questioner")} <= {
        (e["source"], e.get("data"), e["target"]) for e in edges
    }


async def test_two_runs_at_once_share_nothing_and_their_files_can_be_fetched(server, tmp_path):
    client = get_client(url=server)
    bread = {"name": "bread.md", "text": (LIBRARY / "sourdough.md").read_text(encoding="utf-8")}
    sent = {
        "question": "Does resting dough improve rye bread?",
        "documents": [bread],
        "corpus_only": True,
        "model": "none",
        "style": "apa",
    }
    (_, trees), (_, loaves) = await asyncio.gather(start(client, LOCAL), start(client, sent))
    assert (
        trees["run"]["engine"],
        trees["run"]["status"],
        loaves["run"]["usage"]["model_calls"],
    ) == ("model", "VALID", 0)
    assert (
        "Bakerfake" in loaves["report"]
        and "Bakerfake" not in trees["report"]
        and "Exampleson" not in loaves["report"]
    )
    for name in trees["files"]:
        (path := tmp_path / "fetched" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            (await client.store.get_item(trees["namespace"], name))["value"]["content"].encode()
        )
    assert audit(tmp_path / "fetched") == []


async def test_an_interrupt_is_answered(server):
    client = get_client(url=server)
    thread, paused = await start(client, LOCAL | {"interactive": True, "model": "none"})
    assert "Enter: approve" in paused["__interrupt__"][0]["value"]
    assert (
        "Decision: PROCEED"
        in (await client.runs.wait(thread, "research", command={"resume": "ok"}))["__interrupt__"][
            0
        ]["value"]
    )
    assert (await client.runs.wait(thread, "research", command={"resume": "ok"}))["run"][
        "status"
    ] == "VALID"


async def test_a_caller_cannot_leave_the_allowed_folders_or_change_the_operators_settings(server):
    client = get_client(url=server)

    async def reply(**options):
        given = {
            "messages": [{"role": "user", "content": QUESTION}],
            "options": {"corpus": [str(LIBRARY)], "corpus_only": True, **options},
        }
        return (await start(client, given, "chat"))[1]["messages"][-1]["content"]

    assert "outside the folders" in await reply(corpus=[str(LIBRARY / ".." / "trends")])
    assert "This server offers" in await reply(model="gemini:costly")
    assert "no option max_tokens, urls" in await reply(
        urls={"gemini": environment.NOWHERE}, max_tokens=10**9
    )
    assert "## References" in await reply(model="none")


@asynccontextmanager
async def assistant(allowed, **variables):
    parameters = StdioServerParameters(
        command=sys.executable,
        args=["-m", "graphs.research", "mcp", "--allow", str(allowed)],
        env=environment.for_a_process(allowed / "cache", **variables),
    )
    async with (
        stdio_client(parameters, sys.__stderr__) as streams,
        ClientSession(*streams) as session,
    ):
        await session.initialize()

        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else json.loads(result.content[0].text)

        yield call


async def test_mcp_research_outlives_the_call_and_can_be_cancelled_resumed_and_questioned(
    models, tmp_path
):
    library = str(shutil.copytree(LIBRARY, tmp_path / "allowed/library"))
    (tmp_path / "secret.md").write_text(
        "We found that street trees reduced summer heat by a secret amount."
    )
    (tmp_path / "allowed/library/link.md").symlink_to(tmp_path / "secret.md")
    models.delay = 60
    async with assistant(
        tmp_path / "allowed", GOOGLE_API_KEY=GEMINI_KEY, CITEBOUND_URLS__GEMINI=models.url
    ) as call:
        run = {
            "run_id": (
                await call("start_research", question=QUESTION, corpus=[library], corpus_only=True)
            )["run_id"]
        }
        assert (await call("research_status", **run, wait_seconds=1))["state"] == "running"
        assert "it is running" in await call("research_result", **run)
        assert (await call("cancel_research", **run))["state"] == "stopped"
        models.delay = 0
        await call("resume_research", **run)
        assert (await call("research_status", **run, wait_seconds=45))["status"] == "VALID"
        report = (await call("research_result", **run))["report"]
        assert "## References" in report and "secret" not in report
        found = await call(
            "find_evidence",
            **run,
            sentence="afternoon air temperatures 1.9 °C lower than streets with no trees",
        )
        assert (
            found["verdict"] == "supported"
            and found["evidence"][0]["source"]["doi"] == "10.5555/fictional.1"
        )
        checked = await call(
            "verify_report",
            text=(ROOT / "examples/draft.md").read_text(encoding="utf-8"),
            corpus=[library],
            corpus_only=True,
        )
        assert checked["counts"]["contradicted"] == 2
        assert "outside the folders" in await call(
            "verify_report", path=str(tmp_path / "secret.md")
        )
        assert "outside the folders" in await call(
            "start_research", question="Trees?", corpus=[str(tmp_path)]
        )
        assert "no run with that id" in await call("research_status", run_id="../..")


async def test_an_mcp_caller_cannot_raise_the_budget(models, tmp_path):
    async with assistant(
        tmp_path,
        GOOGLE_API_KEY=GEMINI_KEY,
        CITEBOUND_URLS__GEMINI=models.url,
        CITEBOUND_MAX_COST="0",
    ) as call:
        run_id = (await call("start_research", question=QUESTION, max_cost=100))["run_id"]
        assert (
            "budget of $0"
            in (await call("research_status", run_id=run_id, wait_seconds=45))["message"]
        )
    assert models.calls == []
