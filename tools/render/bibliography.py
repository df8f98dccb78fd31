"""The formats that a list of works is written in."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.errors import BadInput
from tools.files import write_atomically
from tools.records.work import Work
from tools.render.bibtex import render_bibtex
from tools.render.csl_json import csl_item
from tools.render.ris import render_ris


def render_csl_json(works: Mapping[str, Work]) -> str:
    return (
        json.dumps(
            [csl_item(key, work) for key, work in works.items()], ensure_ascii=False, indent=2
        )
        + "\n"
    )


WRITERS: dict[str, Callable[[Mapping[str, Work]], str]] = {
    ".bib": render_bibtex,
    ".ris": render_ris,
    ".json": render_csl_json,
}


def write_bibliography(path: Path, works: Mapping[str, Work]) -> None:
    if path.suffix.lower() not in WRITERS:
        raise BadInput(f"{path} names no format. End it with {', '.join(WRITERS)}.")
    if path.exists():
        raise BadInput(f"{path} exists, and may be part of your library. Choose another name.")
    write_atomically(path, WRITERS[path.suffix.lower()](works))
