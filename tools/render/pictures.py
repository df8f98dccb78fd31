"""The report's pictures, as SVG that takes its colour from the page around it."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

from tools.phrases import say
from tools.records.literature import Flow

_WIDTH = 720
_LINE = 18
_ACCENT = "#3b8fbd"


def _svg(height: float, description: str, shapes: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height:.0f}" role="img" '
        f'aria-label="{escape(description)}" font-family="system-ui, sans-serif" font-size="13" '
        f'fill="currentColor">{"".join(shapes)}</svg>'
    )


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _rect(
    x: float, y: float, width: float, height: float, opacity: float, outline: bool = False
) -> str:
    stroke = f' stroke="{_ACCENT}"' * outline
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" rx="3"'
        f' fill="{_ACCENT}" fill-opacity="{opacity:.2f}"{stroke}/>'
    )


def prisma(flow: Flow, language: str) -> str:
    words = partial(say, language)

    def count(label: str, number: int) -> str:
        return f"{label} (n = {number})"

    stages = [
        (
            words("Identification"),
            [
                count(words("Records identified"), sum(flow.identified.values())),
                *(f"· {count(*each)}" for each in flow.identified.items()),
            ],
            [
                count(words("Duplicates removed"), flow.duplicates),
                count(words("Not screened"), flow.unscreened),
            ],
        ),
        (
            words("Screening"),
            [count(words("Records screened"), flow.screened)],
            [count(words("Records excluded"), flow.excluded)],
        ),
        (
            "",
            [count(words("Reports sought for retrieval"), flow.sought)],
            [
                count(words("Not retrieved"), flow.not_retrieved),
                words("kept, and assessed on the record"),
            ],
        ),
        (
            "",
            [count(words("Reports assessed for eligibility"), flow.sought)],
            [count(words("Reports excluded"), flow.excluded_on_full_text)],
        ),
        (words("Included"), [count(words("Sources included"), flow.included)], []),
    ]
    shapes, y = [], 4.0
    for label, main, side in stages:
        height = max(len(main), len(side)) * _LINE + 18
        shapes += [_text(0, y + height / 2 + 4, label), _rect(110, y, 290, height, 0.14, True)]
        shapes += [_text(122, y + 23 + n * _LINE, line) for n, line in enumerate(main)]
        if side:
            shapes += [
                _rect(440, y, 276, height, 0, True),
                *(_text(452, y + 23 + n * _LINE, line) for n, line in enumerate(side)),
            ]
            arrows = f"M400 {y + height / 2}h38m-6 -4l6 4l-6 4M255 {y + height}v24m-4 -6l4 6l4 -6"
            shapes.append(f'<path d="{arrows}" fill="none" stroke="{_ACCENT}" stroke-width="1.5"/>')
        y += height + 26
    return _svg(y - 20, words("PRISMA 2020 flow"), shapes)


def bars(values: Mapping[str, float], description: str, unit: str = "") -> str:
    """Values from 0 to 100."""
    shapes = []
    for row, (label, value) in enumerate(values.items()):
        y = 6 + row * 30
        shapes += [
            _text(0, y + 15, label),
            _rect(110, y, 540, 20, 0.12),
            _rect(110, y, 5.4 * value, 20, 0.85),
            _text(660, y + 15, f"{value:.0f}{unit}"),
        ]
    return _svg(len(values) * 30 + 6, description, shapes)


def matrix(
    rows: Sequence[tuple[str, Sequence[int]]], columns: Sequence[str], description: str
) -> str:
    left = 230
    width = (_WIDTH - left) / max(len(columns), 1)
    # Past a few columns their names do not fit above them, and go into a key.
    heads = [
        (
            textwrap.wrap(name, int(width / 7), max_lines=4, placeholder="…")
            if len(columns) <= 4
            else [str(n)]
        )
        for n, name in enumerate(columns, 1)
    ]
    top = max(map(len, heads), default=0) * _LINE + 6
    shapes = [
        _text(left + (n + 0.5) * width, 14 + line * _LINE, text, "middle")
        for n, head in enumerate(heads)
        for line, text in enumerate(head)
    ]
    most = max((count for _, counts in rows for count in counts), default=0) or 1
    for row, (label, counts) in enumerate(rows):
        y = top + row * 24
        shapes.append(_text(0, y + 15, label[:33] + "…" * (len(label) > 33)))
        for column, count in enumerate(counts):
            shapes.append(
                _rect(
                    left + column * width + 1,
                    y,
                    width - 2,
                    22,
                    0.25 + 0.5 * count / most if count else 0.06,
                )
            )
            shapes += [_text(left + (column + 0.5) * width, y + 16, str(count), "middle")] * bool(
                count
            )
    key = [f"{n}: {name[:95]}" for n, name in enumerate(columns, 1) if len(columns) > 4]
    bottom = top + len(rows) * 24
    shapes += [_text(0, bottom + 22 + n * _LINE, line) for n, line in enumerate(key)]
    return _svg(bottom + 12 + len(key) * _LINE, description, shapes)
