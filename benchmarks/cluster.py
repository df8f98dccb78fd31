"""Twenty runs on two Aegra workers with Postgres and Redis, one worker being killed on the way.

Usage: python -m benchmarks.cluster BIN, where the folder BIN holds initdb, postgres, redis-server,
and a Python 3.12 with Citebound and its extra `aegra`.
"""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
from langgraph_sdk import get_client

from benchmarks.harness import environment, scratch_folder, table, with_gemini
from tests.doubles.models import Models
from tests.samples import LIBRARY, QUESTION, ROOT
from tools.files import write_atomically
from tools.runs.audit import audit

RUNS = 20


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def launch(stack, folder, command, port, **options):
    """Start a server in a folder of its own, and wait until it listens."""
    folder.mkdir(exist_ok=True)
    log = stack.enter_context((folder.parent / f"{folder.name}.log").open("w"))
    process = subprocess.Popen(
        list(map(str, command)), cwd=folder, stdout=log, stderr=log, **options
    )
    stack.callback(process.wait)
    stack.callback(process.terminate)
    for _ in range(600):
        assert process.poll() is None, Path(log.name).read_text()[-3000:]
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return process
        time.sleep(0.2)
    raise TimeoutError(command)


def start_databases(stack, scratch, programs):
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
    postgres, redis, data = free_port(), free_port(), scratch / "postgres"
    scratch.chmod(0o777)
    subprocess.run(
        [programs / "initdb", "-D", data, "-U", "postgres", "-E", "UTF8"],
        user=user,
        cwd=scratch,
        check=True,
        capture_output=True,
    )
    launch(
        stack,
        data,
        [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", postgres, "-k", data],
        postgres,
        user=user,
    )
    launch(
        stack,
        scratch / "redis",
        [programs / "redis-server", "--bind", "127.0.0.1", "--port", redis],
        redis,
    )
    return {
        "DATABASE_URL": f"postgresql://postgres@127.0.0.1:{postgres}/postgres",
        "REDIS_URL": f"redis://127.0.0.1:{redis}/0",
    }


async def exercise(url, victim, models, scratch):
    client, stranger = (
        get_client(url=url, api_key=None, headers={"Authorization": f"Bearer {token}"})
        for token in ("one", "two")
    )
    documents = [
        {"name": path.name, "text": path.read_text(encoding="utf-8")} for path in LIBRARY.iterdir()
    ]
    started, runs = time.perf_counter(), []
    for _ in range(RUNS):
        thread = (await client.threads.create())["thread_id"]
        run = await client.runs.create(
            thread,
            "research",
            input={"question": QUESTION, "documents": documents, "corpus_only": True},
        )
        runs.append((thread, run["run_id"]))
    while len(models.answered) < 120:  # noqa: ASYNC110 - the server is another thread
        await asyncio.sleep(0.1)
    victim.kill()
    counts = Counter()
    for thread, run in runs:
        while (status := (await client.runs.get(thread, run))["status"]) in ("pending", "running"):  # noqa: ASYNC110
            await asyncio.sleep(1)
        result = (await client.threads.get_state(thread))["values"]
        counts[status] += 1
        for name in result["files"]:
            write_atomically(
                scratch / thread / name,
                (await client.store.get_item(result["namespace"], name))["value"]["content"],
            )
        counts["pass audit"] += not audit(scratch / thread)
        counts["calls needed"] += result["run"]["usage"]["model_calls"]
    table(
        ["Runs", *counts, "Calls made", "Seconds"],
        [[RUNS, *counts.values(), len(models.calls), f"{time.perf_counter() - started:.0f}"]],
    )
    for attempt, request in {
        "no token": get_client(url=url, api_key=None).threads.get(thread),
        "another caller's file": stranger.store.get_item(result["namespace"], "report.md"),
        "writing to the store": client.store.put_item(result["namespace"], "report.md", {}),
    }.items():
        try:
            print(f"{attempt}: ALLOWED, {await request!r:.60}")
        except httpx.HTTPStatusError as error:
            print(f"{attempt}: refused with {error.response.status_code}")


def main(programs):
    with scratch_folder() as scratch, Models() as models, ExitStack() as stack:
        models.delay = 0.5
        shared = start_databases(stack, scratch, programs) | with_gemini(models)
        shared |= {
            "AEGRA_CONFIG": str(ROOT / "deploy/aegra.json"),
            "CALLER_TOKENS": "first:one,second:two",
            "REDIS_BROKER_ENABLED": "true",
        }
        shared |= {
            "WORKER_COUNT": "1",
            "N_JOBS_PER_WORKER": "4",
            "CITEBOUND_EMBEDDING_MODEL": "none",
        }
        workers = {}
        for name in ("a", "b"):
            port = free_port()
            command = [
                programs / "python",
                "-m",
                "uvicorn",
                "aegra_api.main:app",
                "--host",
                "127.0.0.1",
                "--port",
                port,
            ]
            workers[name] = (
                port,
                launch(
                    stack,
                    scratch / name,
                    command,
                    port,
                    env=environment(scratch / name, **shared, PYTHONPATH=""),
                ),
            )
        asyncio.run(
            exercise(f"http://127.0.0.1:{workers['a'][0]}", workers["b"][1], models, scratch)
        )
        print(
            "Runs taken over:",
            sum("Re-enqueued" in line for line in (scratch / "a.log").read_text().splitlines()),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
