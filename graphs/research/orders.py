"""Turns what a user gives into an order for a run. This imports little, to answer at once."""

import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tools.errors import BadInput, explain
from tools.records.request import Request
from tools.runs.folder import Order


def make_request(fields: Mapping[str, Any]) -> Request:
    if unknown := fields.keys() - Request.model_fields.keys():
        raise BadInput(
            f"There is no option {', '.join(sorted(unknown))}. docs/python.md lists the options."
        )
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
    corpus = given.get("corpus", [])
    paths = [
        str(Path(each).expanduser().absolute())
        for each in ([corpus] if isinstance(corpus, str | Path) else corpus)
    ]
    added: list[str] = []
    if inherits:
        earlier = Order.of(inherits).request
        if given.get("question", earlier.question).split() != earlier.question.split():
            raise BadInput(
                f"The run in {inherits} asked another question. Leave the question out, or start afresh."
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
