"""Turns what a user gives into an order for a run. This imports little, to answer at once."""

import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tools.errors import BadInput, explain
from tools.records.request import Request
from tools.runs.folder import Order, claim


def _paths(corpus: Any) -> list[str]:
    """Absolute, so that a run can be resumed from any folder."""
    listed = [corpus] if isinstance(corpus, str | Path) else corpus
    return [str(Path(os.path.expanduser(each)).absolute()) for each in listed]  # noqa: PTH111 - it never raises


def make_request(fields: Mapping[str, Any]) -> Request:
    if unknown := fields.keys() - Request.model_fields.keys():
        raise BadInput(
            f"There is no option {', '.join(sorted(unknown))}. docs/python.md lists the options."
        )
    if corpus := fields.get("corpus"):
        fields = {**fields, "corpus": _paths(corpus)}
    if "question" not in fields:
        raise BadInput("No question was given. Put it in quotes after the command.")
    try:
        return Request.model_validate(fields)
    except ValidationError as error:
        raise BadInput(f"An option is wrong: {explain(error)}.") from error


def make_order(
    options: Mapping[str, Any],
    overrides: Mapping[str, Any] | None = None,
    inherits: Path | None = None,
    search_only: bool = False,
) -> Order:
    """Blocking. An option of None, or an empty one, was not given."""
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value not in ([], ())
    }
    paths = _paths(given.get("corpus", []))
    if "style" in given:
        from tools.render.csl import resolve_style

        given["style"] = resolve_style(given["style"])
    added: list[str] = []
    if inherits:
        earlier = Order.of(inherits).request
        if given.get("question", earlier.question).split() != earlier.question.split():
            raise BadInput(
                f"The run in {inherits} asked another question. Leave the question out, or start"
                " afresh."
            )
        added = [path for path in paths if path not in earlier.corpus]
        given = earlier.model_dump(exclude={"interactive"}) | given
        paths = [*(path for path in earlier.corpus if Path(path).exists()), *added] or [
            str(inherits.absolute())
        ]
    return Order(
        thread_id=uuid.uuid4().hex,
        request=make_request(given | {"corpus": paths}),
        search_only=search_only,
        overrides={name: value for name, value in (overrides or {}).items() if value is not None},
        inherits=str(inherits.absolute()) if inherits else None,
        added=tuple(added),
    )


def place(
    order: Order, default_model: str, out: Path | None, parent: Path = Path("runs")
) -> tuple[Path, Order]:
    """Claim a folder for the order.

    Its model is fixed now, so that a resume never changes engine.
    """
    order = order.but(request=order.request.but(model=order.request.model or default_model))
    order.save(folder := claim(out, order.request.question, parent))
    return folder, order
