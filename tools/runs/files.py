"""A run's files live in its store. Its folder is an export of them."""

import json
from collections.abc import Mapping

from tools.records.report import Report
from tools.render.bibtex import render_bibtex
from tools.render.compose import cited_sources, compose
from tools.render.html import render_html
from tools.render.markdown import render_markdown
from tools.runs.evidence_file import evidence_of, text_file
from tools.storage import Store

RUN_FILE = "run.json"
EVIDENCE_FILE = "evidence.json"
REPORT_DATA = ".metadata/report.json"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def report_files(report: Report, texts: Mapping[str, str]) -> dict[str, str]:
    """`texts` holds the text of each source that has an approved fact, by its id."""
    page = compose(report, texts)
    rendered = {
        REPORT_DATA: as_json(report.model_dump(mode="json")),
        "report.html": render_html(page),
        "report.md": render_markdown(page),
    }
    return {
        **{text_file(source_id): text for source_id, text in texts.items()},
        "references.bib": render_bibtex(
            {source.id: source.work for source in cited_sources(report)}
        ),
        **rendered,
        EVIDENCE_FILE: as_json(evidence_of(report, rendered).model_dump(mode="json")),
    }


class RunFiles:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def names(self) -> list[str]:
        return list((await self._store.get("run", "files") or {}).get("names", []))

    async def put(self, files: Mapping[str, str]) -> None:
        for name, content in files.items():
            await self._store.put("files", name, {"content": content})
        await self._store.put(
            "run", "files", {"names": list(dict.fromkeys([*await self.names(), *files]))}
        )

    async def get(self, name: str) -> str:
        return str((await self._store.get("files", name) or {}).get("content", ""))

    async def all(self) -> dict[str, str]:
        return {name: await self.get(name) for name in await self.names()}
