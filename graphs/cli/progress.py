"""Progress on standard error: one live line on a terminal, and plain lines elsewhere."""

import sys
from typing import TYPE_CHECKING, Self

from graphs.cli.output import printable, tell
from tools.records.progress import Progress
from tools.records.usage import Spend

if TYPE_CHECKING:
    from rich.status import Status


def spending(usage: Spend) -> str:
    cost = "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.2f}"
    return (
        f"{cost}; {usage.model_calls} model calls, {usage.tokens:,} tokens, {usage.searches}"
        " searches"
    )


class Display:
    def __init__(self) -> None:
        self._step = ""
        self._detail = ""
        self._status: Status | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console

            self._status = Console(stderr=True).status("starting")
            self._status.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._status:
            self._status.stop()

    def show(self, event: Progress) -> None:
        is_new = event.step != self._step
        self._step, self._detail = event.step, event.detail or ("" if is_new else self._detail)
        line = (
            f"{event.step:<11} {event.sources} sources, {event.findings} findings;"
            f" {spending(event.usage)}"
        )
        if self._status:
            from rich.text import Text

            self._status.update(
                Text(printable(f"{line}  {self._detail}"), no_wrap=True, overflow="ellipsis")
            )
        elif is_new or event.detail.startswith("waiting"):
            tell(f"{line}  {event.detail}".rstrip())
