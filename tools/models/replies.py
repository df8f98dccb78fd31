"""The schemas that models answer in, and the parsing of their answers."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tools.errors import explain
from tools.models.failures import TooBig, Unusable


class Reply(BaseModel):
    """A model's answer. Its docstring and field descriptions are sent to the model."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)


R = TypeVar("R", bound=Reply)
_CUT_OFF = ("max_tokens", "length")
_BLOCKED = ("safety", "recitation", "content_filter", "prohibited_content", "blocklist", "spii")


def schema_of(reply: type[Reply]) -> dict[str, Any]:
    """The JSON schema with its definitions in place, as small servers need, and no spare titles."""
    schema = reply.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(definitions[node["$ref"].rpartition("/")[2]])
        return {k: inline(v) for k, v in node.items() if not (k == "title" and isinstance(v, str))}

    return {"description": "The answer.", **inline(schema), "title": reply.__name__}


def parse(message: Any, reply: type[R]) -> R:
    """Validate a LangChain message. The SDKs' own parsers would repair a cut-off reply."""
    about = message.response_metadata
    finish = str(about.get("finish_reason") or about.get("stop_reason") or "").lower()
    if finish in _CUT_OFF:
        raise TooBig("the reply was cut off by the output limit")
    if finish in _BLOCKED or (about.get("prompt_feedback") or {}).get("block_reason"):
        raise TooBig(f"the reply was blocked ({finish.upper() or 'SAFETY'})")
    texts = [call["args"] or "" for call in message.invalid_tool_calls] + [str(message.text)]
    candidates = [call["args"] for call in message.tool_calls]
    candidates += [value for text in texts for value in _objects(text)]
    problem = "it held no JSON object"
    for candidate in candidates:
        try:
            return reply.model_validate(candidate)
        except ValidationError as error:
            problem = explain(error)
    raise Unusable(problem)


def _objects(text: str) -> Iterator[Any]:
    """The JSON objects in a text that may have prose or a code fence around them."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in list(re.finditer(r"\{", text))[:20]:
        if opening.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue  # A brace in the prose. If no object follows, the caller asks again.
        yield value
