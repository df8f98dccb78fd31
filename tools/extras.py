"""The optional parts of the installation."""

import importlib.util

from tools.errors import BadInput

EXTRAS = {
    "docx": (("docx",), "DOCX export"),
    "pdf": (("typst",), "PDF export"),
    "mcp": (("mcp",), "The MCP server"),
    "nli": (("torch", "transformers"), "Judging paraphrases with no key"),
    "studio": (("langgraph_cli",), "LangGraph Studio"),
}


def is_installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in EXTRAS[extra][0])


def how_to_get(extra: str) -> str:
    return (
        f'{EXTRAS[extra][1]} needs an extra. In Citebound\'s folder, run: pip install ".[{extra}]"'
    )


def require(extra: str) -> None:
    if not is_installed(extra):
        raise BadInput(how_to_get(extra))
