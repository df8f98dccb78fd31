"""CSL-JSON."""

import re
from typing import Any

from tools.errors import BadInput
from tools.formats import parse_json
from tools.library.fields import Export, as_list, make_work, person
from tools.records.corpus import Skipped
from tools.records.work import Work


def read_csl_json(text: str) -> Export | None:
    if not re.match(r"\s*(\[\s*[{\]]|\{\s*[\"}])", text):
        return None
    lines = [line for line in text.split("\n") if line.strip()]
    is_json_lines = len(lines) > 1 and all(
        line.startswith("{") and line.rstrip().endswith("}") for line in lines
    )
    data = [parse_json(line) for line in lines] if is_json_lines else parse_json(text)
    if isinstance(data, dict):
        data = data.get("items") or data.get("references") or [data]
    items = as_list(data)
    if not any(isinstance(item, dict) and ("title" in item or "DOI" in item) for item in items):
        raise BadInput("it is JSON, but holds no CSL items with a title")
    return Export(
        [from_csl(item) for item in items if isinstance(item, dict)],
        [
            Skipped(where=f"item {n}", reason="it is not an object")
            for n, item in enumerate(items, 1)
            if not isinstance(item, dict)
        ],
    )


def from_csl(item: dict[str, Any], **more: Any) -> Work:
    """Crossref's records have this shape too, with lists where CSL has strings."""

    def text(*names: str) -> str:
        return next(
            (
                str(value)
                for name in names
                for value in as_list(item.get(name))
                if value is not None
            ),
            "",
        )

    return make_work(
        key=text("id", "citation-key"),
        title=text("title"),
        authors=map(person, as_list(item.get("author") or item.get("editor"))),
        year=item.get("issued") or item.get("year"),
        doi=text("DOI", "doi"),
        url=text("URL", "url"),
        venue=text("container-title", "publisher"),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("page"),
        type="preprint"
        if text("type") == "article" and not text("container-title")
        else text("type"),
        abstract=text("abstract"),
        keywords=re.split(";" if ";" in text("keyword") else ",", text("keyword")),
        language=text("language"),
        **more,
    )
