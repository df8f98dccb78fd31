"""The pool of candidates: merging new records in, screening them, and deciding on all."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agents.strategist.admission import decide
from agents.strategist.brief import Brief
from agents.strategist.screeners import Screener
from tools.library.duplicates import find_duplicates, merge
from tools.ranking.lexical import Scores, terms
from tools.ranking.relevance import Ranker, Ranking
from tools.records.literature import Literature, Screened
from tools.records.plan import Plan

UNSCREENED = "not screened: it ranked too low, or the model gave no judgement"


@dataclass
class Pool:
    screener: Screener
    ranker: Ranker
    plan: Plan
    brief: Brief

    async def add(
        self, literature: Literature, new: Sequence[Screened], distinct: bool = False
    ) -> Literature:
        """Add records, which are unscreened. `distinct` says that they hold no duplicates."""
        every = [*literature.records, *new]
        compared = new and not (distinct and not literature.records)
        groups = (
            await asyncio.to_thread(find_duplicates, [each.work for each in every])
            if compared
            else []
        )
        merged = dict(enumerate(every))
        for group in groups:
            merged[group[0]] = _merged([every[number] for number in group])
            for number in group[1:]:
                del merged[number]
        seen: Counter[str] = Counter()
        records = []
        for record in merged.values():
            seen[key := record.work.key] += 1
            records.append(
                record
                if seen[key] == 1
                else record.but(work=record.work.but(key=f"{key}~{seen[key]}"))
            )
        identified = Counter(literature.identified) + Counter(
            each.work.origin for each in new if not each.from_corpus
        )
        return literature.but(records=tuple(records), identified=dict(identified))

    async def screen(self, literature: Literature, focus: str = "") -> Literature:
        """Rank the whole pool, and screen the records that have no assessment, best first."""
        records = list(literature.records)
        works = [each.work for each in records]
        if not (
            waiting := [
                n
                for n, e in enumerate(records)
                if not e.assessment and (e.work.title or e.work.abstract)
            ]
        ):
            return self.decided(literature)
        ranking = await self.ranker.rank(
            self.plan.question, [w.title for w in works], [w.summary for w in works]
        )
        priority = ranking.relevance + (0 if not focus else _scaled(ranking, focus))
        assessments = await self.screener.screen(
            self.plan, self.brief, works, ranking, sorted(waiting, key=lambda n: -priority[n])
        )
        for number, record in enumerate(records):
            assessment = record.assessment or assessments.get(number)
            records[number] = record.but(
                relevance=round(float(ranking.relevance[number]), 5), assessment=assessment
            )
        return self.decided(literature.but(records=tuple(records)))

    def decided(self, literature: Literature) -> Literature:
        def one(record: Screened) -> Screened:
            if not record.assessment:
                screenable = record.work.title or record.work.abstract
                record = record.but(
                    reason=UNSCREENED if screenable else "it has no title or abstract to screen"
                )
            return decide(record, self.brief, literature.since, literature.admits_preprints)

        return literature.but(records=tuple(map(one, literature.records)))


def _merged(group: Sequence[Screened]) -> Screened:
    """The earliest record keeps its key and its assessment, and gains what the others know."""
    first = group[0]
    work = merge([each.work for each in group]).but(key=first.work.key)
    text = next((each for each in group if each.basis == "full text"), first)
    return first.but(
        work=work,
        from_corpus=any(each.from_corpus for each in group),
        outdated=any(each.outdated for each in group),
        cited_by_core=max(each.cited_by_core for each in group),
        assessment=first.assessment if first.work.abstract or not work.abstract else None,
        text_sha256=text.text_sha256,
        basis=text.basis,
        missing_text=text.missing_text,
        phase=first.phase if text is first else "title and abstract",
    )


def _scaled(ranking: Ranking, focus: str) -> Scores:
    scores = ranking.index.scores(terms(focus))
    return scores / (scores.max() or 1)
