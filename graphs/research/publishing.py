"""The last step: the best draft becomes the run's files, in the store."""

import asyncio

from agents.reviewer.project_files import project_files
from agents.strategist.report import limits_of
from agents.verifier import report as verification_report
from graphs.research import keeping
from graphs.research.nodes import brief_of
from graphs.research.state import State
from graphs.research.steps import Update
from graphs.research.store import RunStore
from graphs.research.team import Team
from tools.errors import NoEvidence
from tools.records.report import Report
from tools.records.summary import ReviewSummary, Summary
from tools.render.compose import cited_sources, compose
from tools.render.markdown import with_inline_links
from tools.runs.evidence_file import text_file
from tools.runs.files import RUN_FILE, as_json, report_files

_MAIN_POINTS = 5


async def publish(state: State, team: Team) -> Update:
    """Remove contradicted sentences, mark the other failed ones, and write the files."""
    best, ledger = state.best, state.ledger
    assert best and isinstance(team.store, RunStore)
    literature = await keeping.literature(team.store, state.literature)
    draft = best.draft.edited(lambda claim: None if claim.verdict == "contradicted" else claim)
    if not any(draft.claims()):
        raise NoEvidence(
            "No sentence of the draft survived its check. Try again with a stronger model."
        )
    report = Report(
        question=state.question,
        model=team.model,
        draft=draft,
        ledger=ledger,
        status=best.status,
        score=best.score,
        scores=state.scores,
        revisions=state.revisions,
        iterations=state.iterations,
        derived=tuple(question for question in state.plan.questions if question.depth > 1),
        flow=literature.flow(),
        removed=tuple(claim for _, claim in best.draft.claims() if claim.verdict == "contradicted"),
        open_issues=tuple(map(str, state.reviews[-1].issues)),
        notices=(
            *state.notices,
            *limits_of(literature, brief_of(state), team.settings.check_retractions),
        ),
        style=state.style,
    )
    used = dict.fromkeys(fact.source_id for fact in ledger.approved)
    texts = {each: (await team.shelf.get(ledger.source(each))).text for each in used}
    files = await asyncio.to_thread(_files, state, report, texts)
    files["verification.md"] = verification_report.render(
        await keeping.verification(team.store, best.key)
    )
    summary = _summary(state, report).but(usage=team.meter.usage)
    await team.files.put(files | {RUN_FILE: as_json(summary.model_dump(mode="json"))})
    return {
        "report": files["report.md"],
        "run": summary,
        "files": await team.files.names(),
        "namespace": [*team.store.namespace, "files"],
    }


def _files(state: State, report: Report, texts: dict[str, str]) -> dict[str, str]:
    files = report_files(report, texts)
    if not state.plan.is_trend:
        return files
    links = {
        s.id: (s.work.venue or s.work.label, s.work.link or text_file(s.id))
        for s in cited_sources(report)
    }
    linked = with_inline_links(compose(report, texts), links)
    return files | project_files(state, state.plan.language, state.outlook, linked)


def _summary(state: State, report: Report) -> Summary:
    review = state.reviews[-1]
    opening = [claim for section, claim in report.draft.claims() if section.role == "summary"] or [
        c for _, c in report.draft.claims()
    ]
    return Summary(
        state="finished",
        question=state.question,
        kind=state.kind,
        engine="keyless" if report.model == "none" else "model",
        model=report.model,
        status=report.status,
        score=report.score,
        low_confidence=report.low_confidence,
        review=ReviewSummary(
            verdict=review.verdict,
            score=review.score,
            final=review.final,
            open_issues=report.open_issues,
        ),
        revisions=state.revisions,
        iterations=len(state.iterations),
        path=(*state.path, "publish"),
        main_points=tuple(claim.text for claim in opening if claim.verdict == "supported")[
            :_MAIN_POINTS
        ],
        sources_cited=len(cited_sources(report)),
        share_read=round(report.ledger.share_read, 3),
        notices=report.notices,
    )
