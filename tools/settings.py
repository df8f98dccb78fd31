"""Settings. Flags beat the environment, which beats `.env`, which beats `citebound.toml`."""

import difflib
import logging
import os
import tomllib
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from dotenv import dotenv_values
from platformdirs import user_cache_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from tools.errors import BadInput, explain
from tools.files import read_text
from tools.records.trigger import TriggerSettings

log = logging.getLogger(__name__)

Role = Literal[
    "planner", "strategist", "gatherer", "judge", "analyst", "navigator", "drafter", "verifier",
    "reviewer",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
Url = Annotated[str, Field(pattern=r"^https?://\S+$")]

# The names that each service's own tools use. Of two names for one setting, the later wins.
_SERVICE_VARIABLES = {
    "GEMINI_API_KEY": "keys__gemini",
    "GOOGLE_API_KEY": "keys__gemini",
    "OPENAI_API_KEY": "keys__openai",
    "TAVILY_API_KEY": "keys__tavily",
    "OPENALEX_API_KEY": "keys__openalex",
    "SEMANTIC_SCHOLAR_API_KEY": "keys__semanticscholar",
    "GOOGLE_GEMINI_BASE_URL": "urls__gemini",
    "OPENAI_BASE_URL": "urls__openai",
    "TAVILY_BASE_URL": "urls__tavily",
}


class Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Keys(Group):
    gemini: SecretStr | None = None
    openai: SecretStr | None = None
    tavily: SecretStr | None = None
    openalex: SecretStr | None = None
    semanticscholar: SecretStr | None = None

    def redact(self, text: str) -> str:
        """Services echo a wrong key in their errors."""
        for _, key in self:
            if key and len(key.get_secret_value()) > 5:
                text = text.replace(key.get_secret_value(), "[key]")
        return text


class Urls(Group):
    gemini: Url = "https://generativelanguage.googleapis.com"
    openai: Url = "https://api.openai.com/v1"
    tavily: Url = "https://api.tavily.com"
    openalex: Url = "https://api.openalex.org"
    europepmc: Url = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    arxiv: Url = "https://export.arxiv.org/api"
    semanticscholar: Url = "https://api.semanticscholar.org/graph/v1"
    crossref: Url = "https://api.crossref.org"
    eric: Url = "https://api.ies.ed.gov/eric"
    unpaywall: Url = "https://api.unpaywall.org/v2"
    doi: Url = "https://doi.org"


class Settings(Group):
    """What the operator decides. `docs/settings.md` describes each one."""

    format: Literal[1] = 1
    model: str | None = None
    models: dict[Role, str] = {}
    context_tokens: int | None = Field(None, ge=2048)
    structured_output: Literal["json_schema", "function_calling"] | None = None
    reasoning_effort: Literal["minimal", "low", "medium", "high"] | None = None
    concurrency: int = Field(20, ge=1)
    requests_per_minute: float | None = Field(None, gt=0)
    free_tier: bool = False
    timeout: float = Field(180, gt=0)
    attempts: int = Field(5, ge=1)
    retry_wait: float = Field(1, ge=0)
    pace: float = Field(1, ge=0)
    max_cost: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, ge=0)
    max_searches: int | None = Field(None, ge=0)
    max_sources: int = Field(60, ge=1)
    reading_tokens: int = Field(3000, ge=300)
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    entailment_model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    entailment: bool = True
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("citebound"))
    contact_email: str | None = None
    check_retractions: bool = True
    allow_private_addresses: bool = False
    allowed_private_hosts: tuple[str, ...] = ()
    most_screened: int = Field(300, ge=1)
    allowed_folders: tuple[Path, ...] = ()
    complete_at: int = Field(5, ge=1)
    trigger: TriggerSettings = TriggerSettings()
    keys: Keys = Keys()
    urls: Urls = Urls()

    @field_validator("allowed_private_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("allowed_folders", mode="before")
    @classmethod
    def _split_like_path(cls, value: object) -> object:
        return (
            [part for part in value.split(os.pathsep) if part] if isinstance(value, str) else value
        )


def load_settings(**flags: object) -> Settings:
    """The settings in force in the current folder. A flag of None is one that was not given."""
    values = _from_file(Path("citebound.toml"))
    if Path(".env").is_file():
        _merge_variables(values, dotenv_values(stream=StringIO(read_text(Path(".env")))))
    _merge_variables(values, os.environ)
    values.update({name: value for name, value in flags.items() if value is not None})
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise BadInput(
            f"A setting is wrong: {explain(error)}. Correct the flag, the CITEBOUND_ variable or "
            "citebound.toml; docs/settings.md lists the settings."
        ) from None  # The cause would carry the values, keys among them.


def _from_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}. Correct that line.") from error


def _merge_variables(values: dict[str, Any], variables: Mapping[str, str | None]) -> None:
    names = _SERVICE_VARIABLES | {
        name: name.removeprefix("CITEBOUND_").lower()
        for name in variables
        if name.startswith("CITEBOUND_")
    }
    for name, setting in names.items():
        if not (value := (variables.get(name) or "").strip()):
            continue
        group, _, member = setting.partition("__")
        if group not in Settings.model_fields:
            near = difflib.get_close_matches(group, Settings.model_fields, 1)
            hint = f" Did you mean CITEBOUND_{near[0].upper()}?" if near else ""
            log.warning("%s is not a setting, and has no effect.%s", name, hint)
        elif not member:
            values[group] = value
        elif isinstance(values.setdefault(group, {}), dict):
            values[group][member] = value
