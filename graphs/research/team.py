"""Assembles the agents for one step. The engine is chosen here, and nowhere else."""

from functools import cached_property

import prompts
from agents.analyst import Analyst
from agents.analyst.comparers import KeylessComparer, ModelComparer
from agents.drafter import Drafter
from agents.drafter.answers import Answerer, ModelComposer, QuotingComposer
from agents.drafter.digest import DigestDrafter
from agents.drafter.model import ModelDrafter
from agents.drafter.review_outline import review_outline
from agents.drafter.trend_digest import TrendDigestDrafter
from agents.drafter.trend_outline import trend_outline
from agents.gatherer import Gatherer
from agents.gatherer.keyless import KeylessExtractor
from agents.gatherer.model import ModelExtractor
from agents.judge import Judge
from agents.navigator.questioner import KeylessAsker, ModelAsker, Questioner
from agents.planner import Planner
from agents.planner.keyless import KeylessPlanner
from agents.planner.model import ModelPlanner
from agents.planner.trends import KeylessScout, ModelScout, Scout, TrendPlanner
from agents.reviewer import Reviewer
from agents.reviewer.readers import ModelReader, ProxyReader
from agents.strategist import Strategist
from agents.strategist.screeners import KeylessScreener, ModelScreener
from agents.verifier import Verifier
from graphs.research.host import Host
from tools.budget import Meter
from tools.cache import DiskCache
from tools.claims.checker import ClaimChecker
from tools.claims.model_judge import ModelJudge
from tools.journal import Journal
from tools.library.corpus import CorpusReader
from tools.models.choice import cast
from tools.models.gateway import Gateway
from tools.net.http import Http
from tools.net.web import Web
from tools.ranking.relevance import Ranker
from tools.records.request import Request
from tools.runs.files import RunFiles
from tools.settings import Role
from tools.shelf import Shelf
from tools.storage import Store


class Team:
    def __init__(
        self, host: Host, request: Request, store: Store, journal: Journal, meter: Meter
    ) -> None:
        self.host, self.request, self.store, self.journal, self.meter = (
            host,
            request,
            store,
            journal,
            meter,
        )
        self.settings = settings = meter.settings
        self.model = host.model_for(request.model)
        self.shelf, self.files = Shelf(store), RunFiles(store)
        self.ranker = Ranker(host.embedder, journal)
        self.http = Http(settings, host.limiters, store, meter)
        can_search = settings.keys.tavily and not request.corpus_only
        self.web = Web(settings, host.limiters, store, meter) if can_search else None
        self.gateway = None
        if self.model != "none":
            roles = cast(self.model, settings)
            self.gateway = Gateway(
                roles, host.clients, prompts.render, settings, host.limiters, store, meter, journal
            )

    @classmethod
    async def assemble(cls, host: Host, request: Request, store: Store, journal: Journal) -> "Team":
        meter = await Meter.open(host.settings_for(request.max_cost), store, journal)
        return cls(host, request, store, journal, meter)

    def checker(self, role: Role) -> ClaimChecker:
        return ClaimChecker(
            self.store, ModelJudge(self.gateway, role) if self.gateway else self.host.entailment
        )

    @cached_property
    def corpus_reader(self) -> CorpusReader:
        cache = DiskCache(self.settings.cache_dir, "documents")
        return CorpusReader(
            cache, self.host.may_use, lambda name: self.journal.progress(f"opening {name}")
        )

    @cached_property
    def planner(self) -> Planner:
        if self.request.kind == "trend":
            return TrendPlanner()
        return ModelPlanner(self.gateway) if self.gateway else KeylessPlanner()

    @cached_property
    def strategist(self) -> Strategist:
        screener = (
            ModelScreener(self.gateway, self.settings.most_screened)
            if self.gateway
            else KeylessScreener(self.journal)
        )
        return Strategist(
            screener,
            self.ranker,
            self.corpus_reader,
            self.shelf,
            self.http,
            self.web,
            self.journal,
            self.settings,
        )

    @cached_property
    def gatherer(self) -> Gatherer:
        extractor = ModelExtractor(self.gateway) if self.gateway else KeylessExtractor(self.ranker)
        return Gatherer(extractor, self.shelf, self.journal, self.settings.reading_tokens)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.checker("judge"))

    @cached_property
    def analyst(self) -> Analyst:
        comparer = (
            ModelComparer(self.gateway, self.checker("analyst"))
            if self.gateway
            else KeylessComparer(self.ranker, self.checker("analyst"))
        )
        return Analyst(comparer, self.settings.complete_at)

    @cached_property
    def scout(self) -> Scout:
        return ModelScout(self.gateway, self.request) if self.gateway else KeylessScout(self.ranker)

    @cached_property
    def questioner(self) -> Questioner:
        return Questioner(ModelAsker(self.gateway) if self.gateway else KeylessAsker())

    @cached_property
    def drafter(self) -> Drafter:
        is_trend = self.request.kind == "trend"
        if self.gateway:
            return ModelDrafter(self.gateway, trend_outline if is_trend else review_outline)
        return TrendDigestDrafter() if is_trend else DigestDrafter(self.ranker)

    @cached_property
    def answerer(self) -> Answerer:
        composer = ModelComposer(self.gateway) if self.gateway else QuotingComposer()
        return Answerer(composer, self.ranker, self.checker("verifier"))

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.checker("verifier"), self.web, self.journal)

    @cached_property
    def reviewer(self) -> Reviewer:
        return Reviewer(ModelReader(self.gateway) if self.gateway else ProxyReader())
