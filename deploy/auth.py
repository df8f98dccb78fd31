"""Bearer tokens for Aegra. CALLER_TOKENS holds `name:token` pairs, separated by commas."""

import hmac
import os
from collections.abc import Mapping
from typing import Any

from langgraph_sdk import Auth

auth = Auth()
_CALLERS = [pair.strip().partition(":") for pair in os.environ.get("CALLER_TOKENS", "").split(",")]


@auth.authenticate
async def authenticate(headers: Mapping[Any, Any]) -> Auth.types.MinimalUserDict:
    given = headers.get("authorization") or headers.get(b"authorization") or ""
    for name, _, token in _CALLERS:
        if token and hmac.compare_digest(
            given.encode() if isinstance(given, str) else given, f"Bearer {token}".encode()
        ):
            return {"identity": name}
    raise Auth.exceptions.HTTPException(401, "Send the header Authorization: Bearer TOKEN.")


@auth.on.store
async def only_read(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """The store also holds a run's spending and verdicts, which its caller must not change."""
    return ctx.action in ("get", "search", "list_namespaces")
