"""Reads the errors of several SDKs as the few outcomes that the gateway acts on."""

import json
import re
from collections.abc import Iterator

from tools.errors import BadInput, Stopped
from tools.models.choice import ModelChoice


class Unusable(Exception):
    """The model answered, but not with anything that can be used."""


class TooBig(Unusable):
    """The prompt or the reply did not fit, or was blocked. A smaller request may succeed."""


class Transient(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


_OVERFLOW = re.compile(
    r"context.{0,20}(length|window|size)|input token count|too many tokens", re.I
)


def classify(error: Exception, choice: ModelChoice) -> Exception:
    chain = list(_causes(error))
    names = {kind.__name__ for each in chain for kind in type(each).__mro__}
    text = " ".join(
        f"{each} {json.dumps(getattr(each, 'details', ''), default=str)}" for each in chain
    )
    codes = (getattr(each, name, None) for each in chain for name in ("status_code", "code"))
    status = next((code for code in codes if isinstance(code, int)), None)
    said = " ".join(str(getattr(chain[-1], "message", None) or error).split())[:300]

    if status in (401, 403) or "API_KEY_INVALID" in text or "ModelAuthenticationError" in names:
        variable = {"gemini": "GOOGLE_API_KEY", "openai": "OPENAI_API_KEY"}.get(
            choice.provider, "it"
        )
        return BadInput(f"The API key for {choice} was refused. Check {variable}.")
    if status == 404 or "ModelNotFoundError" in names:
        return BadInput(
            f"The server does not know the model {choice}. Check its name and base URL."
        )
    if status in (402, 429) or "ModelRateLimitError" in names:
        if status == 402 or re.search(r"PerDay|per day|insufficient_quota", text):
            return Stopped(f"The daily or paid quota for {choice} is spent. Wait for it to renew.")
        return Transient("rate limit (429)", _asked_wait(chain, text))
    if "ContextOverflowError" in names or (status in (400, 413, 500) and _OVERFLOW.search(text)):
        return TooBig("the request did not fit the model's context")
    if names & {"LengthFinishReasonError", "ContentFilterFinishReasonError", "ModelRefusalError"}:
        return TooBig("the reply was cut off or blocked")
    if status and 400 <= status < 500 and status not in (408, 409):
        return BadInput(
            f"{choice} refused the request ({status}: {said}). If the server lacks this way of "
            "structured output, change the `structured_output` setting."
        )
    return Transient(f"{status or type(chain[-1]).__name__}: {said}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _asked_wait(chain: list[BaseException], text: str) -> float | None:
    if found := re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", text):
        return float(found[1])
    for each in chain:
        headers = getattr(getattr(each, "response", None), "headers", None) or {}
        if (value := headers.get("retry-after", "")).replace(".", "", 1).isdecimal():
            return float(value)
    return None
