"""What lasts as long as the process: the operator's settings, the clients and the local models."""

from pathlib import Path
from typing import TYPE_CHECKING

from tools.claims.entailment import EntailmentJudge
from tools.concurrency import Limiters
from tools.errors import BadInput
from tools.extras import is_installed
from tools.library.corpus import check_paths
from tools.models.choice import default_model
from tools.models.clients import Clients
from tools.ranking.embedding import Embedder
from tools.records.request import Request
from tools.render.csl import NAMES
from tools.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class Host:
    """With `served`, requests come from callers who are not trusted.

    Without `has_folder`, many runs share one store, and each needs an id of its own.
    """

    def __init__(
        self,
        settings: Settings,
        served: bool = False,
        has_folder: bool = True,
        chat_model: "BaseChatModel | None" = None,
    ) -> None:
        self.settings = settings
        self.served = served
        self.has_folder = has_folder
        self.limiters = Limiters()
        self.clients = Clients(settings, chat_model)
        self.embedder = Embedder(settings.embedding_model, settings.cache_dir)
        self.entailment = (
            EntailmentJudge(settings.entailment_model)
            if settings.entailment and is_installed("nli")
            else None
        )
        self.model = default_model(settings)
        if chat_model is not None:
            name = getattr(chat_model, "model_name", None) or getattr(chat_model, "model", None)
            self.model = f"caller:{name or type(chat_model).__name__}"

    def may_use(self, path: Path) -> bool:
        """Blocking. Links are followed first, so that none leads out of an allowed folder."""
        folders = (folder.expanduser().resolve() for folder in self.settings.allowed_folders)
        return not self.served or (
            "\x00" not in str(path) and any(map(path.resolve().is_relative_to, folders))
        )

    def require(self, path: str | Path) -> Path:
        if not self.may_use(resolved := Path(path).expanduser()):
            raise BadInput(
                f"{path} is outside the folders that this server may use. Send the documents with "
                "the request, or ask the operator to add the folder to CITEBOUND_ALLOWED_FOLDERS."
            )
        return resolved.resolve()

    def admit(self, request: Request) -> None:
        """Blocking. Refuse at once what could not finish."""
        check_paths([str(self.require(path)) for path in request.corpus])
        if request.corpus_only and not (request.corpus or request.documents):
            raise BadInput("--corpus-only needs a corpus. Give one with --corpus PATH.")
        if request.since and request.until and request.since > request.until:
            raise BadInput(
                f"--since {request.since} is later than --until {request.until}. Swap them."
            )
        can_search = self.settings.keys.tavily and not request.corpus_only
        if request.kind == "trend" and not (request.corpus or request.documents or can_search):
            raise BadInput(
                "A trend report needs web search or a library. Set TAVILY_API_KEY, or give"
                " --corpus."
            )
        if request.style not in NAMES and (
            self.served or not request.style.lstrip().startswith("<")
        ):
            raise BadInput(f"That is not a citation style. Use one of: {', '.join(NAMES)}.")

    def model_for(self, asked: str | None) -> str:
        if self.served and asked not in (None, "", "none", self.model):
            raise BadInput(
                f"This server offers the model {self.model}, or none. Leave the model out."
            )
        if asked and asked.startswith("caller:") and asked != self.model:
            raise BadInput(
                f"This run was started with your own chat model ({asked}). Pass it again."
            )
        return asked or self.model

    def settings_for(self, max_cost: float | None) -> Settings:
        """A request can lower the operator's budget, and never raise it."""
        limits = [each for each in (max_cost, self.settings.max_cost) if each is not None]
        return self.settings.model_copy(update={"max_cost": min(limits, default=None)})
