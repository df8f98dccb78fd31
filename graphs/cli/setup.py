"""The commands around a run: other formats, a check of the installation, and the MCP server."""

from pathlib import Path
from typing import Annotated

import typer

from graphs.cli import options as o
from graphs.cli.output import finish, reporting_errors


def export(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    format: Annotated[
        str, o.flag("--format", "docx, pdf, latex, md, html, bibtex, ris, csl-json or csv.")
    ],
    style: o.Style = None,
    out: Annotated[
        Path | None,
        o.flag("--out", "The file to write. By default one in the run's exports/.", "FILE"),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Write a finished report in another format or citation style.

    \b
    citebound export runs/green-roofs --format docx --style apa
    citebound export runs/green-roofs --format csv --out evidence.csv
    """
    with reporting_errors(as_json):
        from tools.runs.export import export as write

        written = list(map(str, write(folder, format, style, out)))
        finish(as_json, {"files": written}, "\n".join(written))


def doctor(
    model: o.Model = None,
    offline: Annotated[bool, o.flag("--offline", "Contact no service.")] = False,
    as_json: o.Json = False,
) -> None:
    """Say which keys, models and services work, and what to do about the others.

    \b
    citebound doctor
    citebound doctor --model openai:llama3
    """
    with reporting_errors(as_json):
        import asyncio

        from graphs.diagnosis import diagnose
        from graphs.research.host import Host
        from tools.settings import load_settings

        checks = asyncio.run(diagnose(Host(load_settings(model=model)), offline))
        ok = all(check.state != "failed" for check in checks)
        text = "\n".join(
            f"{check.state:<7} {check.name:<18} {check.detail}".rstrip() for check in checks
        )
        finish(as_json, {"ok": ok, "checks": [check._asdict() for check in checks]}, text, ok)


def mcp(
    allow: Annotated[
        list[Path] | None, o.flag("--allow", "A folder that callers may use. Repeatable.", "DIR")
    ] = None,
) -> None:
    """Serve Citebound to a chat assistant, over standard input and output.

    \b
    citebound mcp --allow ~/research
    """
    with reporting_errors(as_json=False):
        from tools.extras import require
        from tools.settings import load_settings

        require("mcp")
        from graphs.mcp_server import serve

        serve(load_settings(allowed_folders=allow or None))
