"""The ways that work can end early. Each has its exit code, and a message for the user."""

from pathlib import Path

from pydantic import ValidationError


class CiteboundError(Exception):
    """An expected failure, whose message names the cause and the fix."""

    exit_code = 2
    folder: Path | None = None
    """The run's folder, if it had one."""


class BadInput(CiteboundError):
    """A file, an option or a setting cannot be used as given."""


class NoEvidence(CiteboundError):
    """Nothing that was read answers the question, so there is no report."""

    exit_code = 3


class Stopped(CiteboundError):
    """A budget, a quota or an outage ended the work. It can be resumed."""

    exit_code = 4


def explain(error: ValidationError, most: int = 3) -> str:
    """Name the keys at fault, without echoing their values, which may be secrets."""
    faults = [
        f"{' > '.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ").replace(
            "Value error, ", ""
        )
        for fault in error.errors()
    ]
    more = f" (and {len(faults) - most} more)" if len(faults) > most else ""
    return "; ".join(faults[:most]) + more
