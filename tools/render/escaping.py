"""Text from sources and models stays text in every format."""

import re
from collections.abc import Iterable, Sequence

# Only what could become markup, so that "p < 0.05" and "snake_case" read as written.
_MARKUP = re.compile(
    r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|\](?=[(:\[])|&(?=#?\w+;)|~(?=~)|"
    r"^[#>+-](?=[ #])"
)
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_"},
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


def markdown(text: str) -> str:
    return _MARKUP.sub(
        lambda found: "&lt;" if found[0] == "<" else f"\\{found[0]}", " ".join(text.split())
    )


def markdown_link(url: str) -> str:
    return f"<{re.sub(r'[<>| ]', lambda found: f'%{ord(found[0]):02X}', ' '.join(url.split()))}>"


def markdown_table(
    heads: Sequence[str], rows: Iterable[Sequence[object]], escaped: bool = False
) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (str(cell) if escaped else markdown(str(cell)) for cell in cells)
        return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"

    return "\n".join([line(heads), "|" + "---|" * len(heads), *map(line, rows)])


def latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
    return re.sub(r"([-'`])(?=\1)", r"\1{}", escaped)  # TeX would join these into other marks.


def spreadsheet(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = "" if value is None else str(value)
    return (
        f"'{text}" if isinstance(value, str) and text.lstrip().startswith(tuple("=+-@")) else text
    )
