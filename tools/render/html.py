"""A page as one HTML file that needs no network."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from tools.phrases import say
from tools.render.page import Grid, Line, Page, Prose

# Read on import, because a server does not allow file access inside its event loop.
_STYLE, _SCRIPT, _SOURCE = (
    files("tools.render").joinpath("assets", name).read_text(encoding="utf-8")
    for name in ("report.css", "report.js", "report.html")
)
_TEMPLATE = Environment(
    autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
).from_string(_SOURCE)


def render_html(page: Page) -> str:
    claims = [
        line
        for chapter in page.chapters
        for block in chapter.blocks
        for line in _lines(block)
        if line.verdict
    ]
    return _TEMPLATE.render(
        page=page,
        claims=claims,
        numbers={id(line): number for number, line in enumerate(claims, 1)},
        identity=id,
        say=lambda english: say(page.language, english),
        style=_STYLE,
        script=_SCRIPT,
        # The page's policy lets this one script run, and nothing load.
        script_hash=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )


def _lines(block: Prose | Grid) -> list[Line]:
    if isinstance(block, Prose):
        return list(block.lines)
    return [line for row in block.rows for cell in row for line in cell]
