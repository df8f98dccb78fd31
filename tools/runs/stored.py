"""Opens a stored file, after checking its format number."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tools.errors import BadInput, explain
from tools.files import read_text
from tools.formats import parse_json
from tools.records.base import FORMAT

M = TypeVar("M", bound=BaseModel)


class NewerFormat(BadInput):
    """A later release wrote the file."""


def open_stored(folder: Path, name: str, shape: type[M]) -> M:
    path = folder / name
    if not path.is_file():
        raise BadInput(f"{folder} has no {name}. Give the folder of a run that has written one.")
    text = read_text(path)
    try:
        data = parse_json(text)
    except BadInput as error:
        raise BadInput(f"{path} is damaged: {error}. Restore it from a copy.") from error
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise NewerFormat(
            f"{path} has format {data['format']}, and this release reads {FORMAT}. Upgrade"
            " Citebound."
        )
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{path} is damaged: {explain(error)}. Restore it from a copy.") from error
