"""How every command ends: its result on standard output, or its error with an exit code."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import typer

INTERRUPTED = 130


def printable(text: str) -> str:
    """A source's text must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def finish(as_json: bool, data: Mapping[str, Any], text: str, passed: bool = True) -> None:
    print(json.dumps(data, indent=2) if as_json else printable(text))
    if not passed:
        raise typer.Exit(1)


@contextmanager
def reporting_errors(as_json: bool) -> Iterator[dict[str, Any]]:
    """What is put into the dictionary joins the error in the JSON.

    Its `hint` follows the message.
    """
    from tools.errors import CiteboundError

    known: dict[str, Any] = {}
    try:
        yield known
    except (CiteboundError, KeyboardInterrupt) as error:
        code = error.exit_code if isinstance(error, CiteboundError) else INTERRUPTED
        hint = known.pop("hint", "")
        message = " ".join(filter(None, [str(error) or "Interrupted.", hint if code > 3 else ""]))
        tell(f"Error: {message}")
        if as_json:
            print(json.dumps({**known, "ok": False, "error": message, "exit_code": code}, indent=2))
        raise typer.Exit(code) from None
