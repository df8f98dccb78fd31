"""The LangChain chat models behind the gateway."""

import threading
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from tools.models.choice import ModelChoice
from tools.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable


class Clients:
    """Builds each client once. Blocking: the first import of an SDK takes over a second."""

    def __init__(self, settings: Settings, callers_model: "BaseChatModel | None" = None) -> None:
        self._settings = settings
        self._callers_model = callers_model
        self._built: dict[ModelChoice, BaseChatModel] = {}
        self._lock = threading.Lock()

    def structured(self, choice: ModelChoice, schema: dict[str, Any]) -> "Runnable[Any, Any]":
        """A runnable whose output holds the raw message, which the gateway parses itself."""
        with self._lock:
            if choice not in self._built:
                self._built[choice] = self._callers_model or self._build(choice)
        defaults = {"gemini": "json_schema", "openai": "function_calling"}
        method = self._settings.structured_output or defaults.get(choice.provider)
        options = {"method": method} if method else {}
        return self._built[choice].with_structured_output(schema, include_raw=True, **options)

    def _build(self, choice: ModelChoice) -> "BaseChatModel":
        # The gateway owns retries and timeouts. Streaming would hide a reply's finish reason.
        settings = self._settings
        if choice.provider == "gemini":
            from langchain_google_genai import ChatGoogleGenerativeAI

            return ChatGoogleGenerativeAI(
                model=choice.name,
                api_key=settings.keys.gemini,
                base_url=settings.urls.gemini,
                vertexai=False,
                max_retries=1,
                max_output_tokens=choice.output_tokens,
                reasoning_effort=settings.reasoning_effort or "low",
                disable_streaming=True,
            )
        from langchain_openai import ChatOpenAI

        # Compatible servers know only the older name of the output limit, and OpenAI only the
        # newer.
        hosted = "//api.openai.com" in settings.urls.openai
        return ChatOpenAI(
            model=choice.name,
            api_key=settings.keys.openai or SecretStr("unused"),
            base_url=settings.urls.openai,
            max_retries=0,
            extra_body={"max_completion_tokens" if hosted else "max_tokens": choice.output_tokens},
            reasoning_effort=settings.reasoning_effort,
            use_responses_api=False,
            disable_streaming=True,
        )
