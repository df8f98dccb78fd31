"""Which model plays which role, and what is assumed of its provider."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from tools.errors import BadInput
from tools.settings import ROLES, Role, Settings

DEFAULT_MODEL = "gemini:gemini-3.8-flash"
DEFAULT_SCREENING_MODEL = "gemini:gemini-3.5-flash-lite"
FREE_TIER_REQUESTS_PER_MINUTE = 5
_PROVIDERS = {"gemini": "gemini", "google": "gemini", "google_genai": "gemini", "openai": "openai"}
_MOST_OUTPUT_TOKENS = 8192


@dataclass(frozen=True)
class ModelChoice:
    provider: str
    """ "gemini", "openai", or "caller" for a chat model passed to the Python API."""
    name: str
    context_tokens: int

    @property
    def output_tokens(self) -> int:
        return min(_MOST_OUTPUT_TOKENS, self.context_tokens // 4)

    @property
    def input_tokens(self) -> int:
        return self.context_tokens - self.output_tokens

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"


def default_model(settings: Settings) -> str:
    return settings.model or (DEFAULT_MODEL if settings.keys.gemini else "none")


def cast(model: str, settings: Settings) -> dict[Role, ModelChoice]:
    """A model for each role. Only the default model brings its cheaper companion."""
    if model.startswith("caller:"):
        choice = ModelChoice("caller", model.partition(":")[2], settings.context_tokens or 32_768)
        return dict.fromkeys(ROLES, choice)
    names = dict.fromkeys(ROLES, model)
    if model == DEFAULT_MODEL:
        names["strategist"] = DEFAULT_SCREENING_MODEL
    roles = {role: _parse(name, settings) for role, name in (names | settings.models).items()}
    if len({choice.provider for choice in roles.values()} | {_parse(model, settings).provider}) > 1:
        raise BadInput(
            f"The model is {model}, but the `models` setting names another provider. One run "
            "talks to one provider, so that local texts stay local. Change or remove that setting."
        )
    return roles


def _parse(model: str, settings: Settings) -> ModelChoice:
    prefix, _, name = model.partition(":")
    provider = _PROVIDERS.get(prefix.lower())
    if not provider or not name:
        raise BadInput(
            f"'{model}' does not name a model. Use gemini:NAME, openai:NAME (with OPENAI_BASE_URL "
            "for a compatible server) or none."
        )
    hosted = provider == "gemini" or urlsplit(settings.urls.openai).hostname == "api.openai.com"
    if hosted and not getattr(settings.keys, provider):
        variable = "GOOGLE_API_KEY" if provider == "gemini" else "OPENAI_API_KEY or OPENAI_BASE_URL"
        raise BadInput(f"{model} needs {variable}. Set it, or use --model none.")
    # Some local servers cut a long prompt without a word, so assume a small window for them.
    return ModelChoice(provider, name, settings.context_tokens or (128_000 if hosted else 8192))
