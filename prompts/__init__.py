"""One template per task. Above the line of dashes is the system message; below it, the user's."""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined

_DIVIDER = "\n-----\n"


def _as_data(value: object) -> str:
    """Keep a value on one line, where it can neither close its tag nor pose as another item."""
    return re.sub(r"<(?=\s*/?[A-Za-z])", "‹", " ".join(str(value).split()))


# Read on import, because a server does not allow file access inside its event loop.
_TEMPLATES = {
    entry.name.removesuffix(".md"): entry.read_text(encoding="utf-8")
    for entry in files(__name__).iterdir()
    if entry.name.endswith(".md")
}
_ENVIRONMENT = Environment(
    loader=DictLoader(_TEMPLATES),
    undefined=StrictUndefined,
    finalize=_as_data,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(task: str, values: Mapping[str, Any]) -> tuple[str, str]:
    system, _, user = _ENVIRONMENT.get_template(task).render(values).partition(_DIVIDER)
    return system.strip(), user.rstrip()
