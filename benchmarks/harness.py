"""What the benchmarks share: their command line, their output, and running the product."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.doubles.environment import for_a_process
from tools.library.exports import read_export
from tools.tables import read_table

PDFS = "papers/climate_anxiety/pdf"
QUESTION = "What is associated with climate anxiety in young people, and what helps?"


def arguments(description, **options):
    """Parse --data and the given options, each with its default."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    for name, default in options.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    return parser.parse_args()


def table(head, rows):
    """Print a Markdown table."""
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def share(count, total):
    return f"{count / total:.1%} ({count}/{total})" if total else "none"


class Finished(NamedTuple):
    code: int
    data: dict
    stderr: str
    seconds: float
    megabytes: float


def environment(scratch, **more):
    """Every service at loopback and no key, but with the real embedding model."""
    variables = for_a_process(scratch / "cache", PYTHONPATH=str(Path(__file__).parent.parent))
    del variables["CITEBOUND_EMBEDDING_MODEL"]
    return variables | more


def with_gemini(server):
    return {"GOOGLE_API_KEY": "benchmark-key", "CITEBOUND_URLS__GEMINI": server.url}


def timed(command, variables, kill_after=None):
    """Run a command, and measure its time and its peak memory."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=variables
        )
        killer = threading.Timer(kill_after or 3600, process.kill)
        killer.start()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        killer.cancel()
        seconds = time.perf_counter() - started
        output.seek(0), errors.seek(0)
        text = output.read()
        data = (
            json.loads(text)
            if text.startswith("{") and text.rstrip().endswith("}")
            else {"text": text}
        )
        return Finished(process.returncode, data, errors.read(), seconds, usage.ru_maxrss / 1024)


def citebound(arguments, variables, kill_after=None):
    return timed(
        [sys.executable, "-m", "graphs.research", *arguments, "--json"], variables, kill_after
    )


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def on_the_papers(data, out, *flags, question=QUESTION):
    return [
        "run",
        question,
        "--corpus",
        data / PDFS,
        "--corpus-only",
        "--out",
        out,
        *flags,
    ]


def screening_sets(data):
    """Each review's question, file and works, with the label of each work."""
    for review in json.loads((data / "screening/reviews.json").read_text(encoding="utf-8")):
        path = data / "screening" / review["file"]
        labels = [
            cells["labelincluded"] == "1" for _, cells in read_table(path.read_bytes(), ["title"])
        ]
        yield review["question"], path, read_export(path.read_bytes(), path.name).works, labels
