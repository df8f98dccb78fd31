"""The graph's steps. Each hands the state to an agent, and returns what changed."""

import asyncio
import time
from datetime import datetime
from functools import partial

from agents import trigger as evaluator
from agents.drafter.material import Material
from agents.navigator import dialogue, navigate
from agents.planner import dialogue as plan_dialogue
from agents.planner.trends import find_trends
from agents.reviewer import verdicts
from agents.reviewer.drafts import dossier_of
from agents.strategist import report as literature_report
from agents.strategist import why_nothing
from agents.strategist.brief import Brief
from agents.trigger.inputs import from_run
from agents.verifier.drafts import DraftVerifier, feedback_on
from graphs.research import keeping
from graphs.research.state import Checked, State
from graphs.research.steps import Update, ask
from graphs.research.team import Team
from tools.budget import DEEPENING_SHARE, READING_SHARE, REVISING_SHARE
from tools.errors import NoEvidence, Stopped
from tools.records.trigger import Baseline
from tools.runs.files import as_json


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def brief_of(state: State) -> Brief:
    return Brief.of(state, datetime.fromisoformat(state.started).year)


async def plan(state: State, team: Team) -> Update:
    """Turn the question into themes and questions."""
    await asyncio.to_thread(team.host.admit, state)
    if gateway := team.gateway:  # Planning is itself the test of the planner's model.
        await gateway.check(
            [
                role
                for role, model in gateway.roles.items()
                if state.kind == "trend" or model != gateway.roles["planner"]
            ]
        )
    inherited = await keeping.inheritance(team.store)
    planned = inherited.plan if inherited else await team.planner.plan(state)
    while state.interactive and (
        edited := ask(plan_dialogue.present(planned), partial(plan_dialogue.edit, plan=planned))
    ):
        planned = edited
    await keeping.keep_uploads(team.store, state.documents)
    return {"plan": planned, "model": team.model, "started": _now(), "documents": []}


async def strategist(state: State, team: Team) -> Update:
    """Find and screen sources."""
    brief, agent = brief_of(state), team.strategist
    if state.literature:
        derived = [
            question for question in state.plan.questions if question.depth == state.iteration
        ]
        literature = await agent.extend(
            state.plan, brief, await keeping.literature(team.store, state.literature), derived
        )
    elif inherited := await keeping.inheritance(team.store):
        earlier = await keeping.literature(team.store, inherited.literature)
        literature = await agent.amend(
            state.plan, brief, earlier, inherited.decisions, inherited.added
        )
    else:
        literature = await agent.survey(state.plan, brief, await keeping.uploads(team.store))
    key = await keeping.keep_literature(team.store, state.plan, literature)
    stamp = datetime.fromisoformat(state.started).strftime("%Y%m%dT%H%M%S")
    await team.files.put(
        await asyncio.to_thread(literature_report.files, literature, state.plan, brief, stamp)
    )
    if not literature.included:
        raise why_nothing(literature)
    return {"literature": key, "ledger": await agent.enter(literature, state.ledger)}


async def gather(state: State, team: Team) -> Update:
    """Read the sources, and take facts from them."""
    if not state.ledger.sources:
        raise why_nothing(await keeping.literature(team.store, state.literature))
    return {"ledger": await team.gatherer.gather(state.plan, state.ledger, state.iteration)}


async def judge(state: State, team: Team) -> Update:
    """Approve the facts that their quotes support."""
    return {"ledger": await team.judge.judge(state.ledger)}


async def analyse(state: State, team: Team) -> Update:
    """Measure coverage, and find patterns, disagreements and gaps."""
    return {"analysis": await team.analyst.analyse(state.plan, state.ledger)}


async def trigger(state: State, team: Team) -> Update:
    """Decide whether rereading pays. After a deep review, record what it gave."""
    inputs = from_run(state.plan, state.ledger, state.analysis)
    now = Baseline(
        facts=len(state.ledger.facts),
        completeness=state.analysis.mean_completeness,
        seconds=time.time(),
        cost_usd=team.meter.usage.cost_usd,
    )
    if state.baseline:
        evaluations = (
            *state.evaluations[:-1],
            evaluator.with_outcome(state.evaluations[-1], state.baseline, now, state.ledger),
        )
    else:
        veto = "The rest of the budget is kept for the report" * team.meter.past(DEEPENING_SHARE)
        evaluation = evaluator.evaluate(
            inputs, team.settings.trigger, _now(), state.deep_review, veto
        )
        evaluations = (*state.evaluations, evaluation.but(iteration=state.iteration))
    await team.files.put({evaluator.FILE: as_json(evaluator.metrics_file(evaluations, inputs))})
    begins = evaluations[-1].decision == "TRIGGER" and not state.baseline
    return {"evaluations": evaluations, "baseline": now if begins else None}


async def deep_review(state: State, team: Team) -> Update:
    """Reread the directed sources for their gaps."""
    return {
        "ledger": await team.gatherer.deep_review(
            state.plan, state.ledger, state.evaluations[-1].directions
        )
    }


async def navigator(state: State, team: Team) -> Update:
    """Decide whether to deepen the search."""
    iteration = navigate(
        state.plan,
        state.analysis,
        len(state.ledger.findings),
        state.iterations,
        state.depth,
        team.meter.past(DEEPENING_SHARE),
    )
    if state.interactive and iteration.decision == "PROCEED":
        iteration = ask(
            dialogue.present(state.plan, state.analysis, iteration, state.depth),
            partial(dialogue.on_proceed, iteration=iteration),
        )
    return {"iterations": (*state.iterations, iteration)}


async def questioner(state: State, team: Team) -> Update:
    """Derive follow-up questions from the gaps."""
    *earlier, last = state.iterations
    if state.path[-1] == "verifier":
        last = last.but(decision="DEEPEN", reason="the verifier found evidence missing")
    derived = await team.questioner.derive(
        state.plan, state.ledger, state.analysis, state.iteration + 1, state.depth
    )
    reason = "no new question could be derived"
    if derived and state.interactive:
        derived = ask(
            dialogue.present(state.plan, state.analysis, last, state.depth, derived),
            partial(dialogue.on_deepen, derived=derived),
        )
        reason = "you skipped the deepening"
    if not derived:
        return {
            "iterations": (*earlier, last.but(decision="PROCEED", reason=reason, ends_loop=True))
        }
    return {
        "plan": state.plan.but(questions=(*state.plan.questions, *derived)),
        "iteration": state.iteration + 1,
        "iterations": (*earlier, last),
    }


async def drafter(state: State, team: Team) -> Update:
    """Write the draft, or revise what was faulted."""
    ledger, outlook, today = (
        state.ledger,
        state.outlook,
        datetime.fromisoformat(state.started).date(),
    )
    if not ledger.findings:
        raise _why_no_findings(state, team)
    grown = not state.draft or any(f.question_id for f in ledger.facts[state.draft.facts_known :])
    if state.plan.is_trend and grown:
        outlook = await find_trends(team.scout, state.plan, ledger, today.year)
    material = Material(state, state.plan, ledger, state.analysis, outlook, today)
    if not state.draft:
        return {"draft": await team.drafter.draft(material), "outlook": outlook}
    draft = await team.drafter.revise(material, state.draft, state.feedback, state.revisions + 1)
    # A draft from before new evidence arrived would misstate what was and was not found.
    best = None if grown else state.best
    return {
        "draft": draft,
        "best": best,
        "outlook": outlook,
        "revisions": state.revisions + 1,
        "stalled": draft.wording() == state.draft.wording(),
    }


def _why_no_findings(state: State, team: Team) -> NoEvidence | Stopped:
    if not state.ledger.read and team.meter.past(READING_SHARE / 2):
        return Stopped("The budget left no room to read a source. Start a run with a larger one.")
    rejected = sum(fact.status == "rejected" for fact in state.ledger.facts)
    return NoEvidence(
        f"{len(state.ledger.read)} sources were read, and nothing in them answers the question"
        f" ({rejected} facts failed their check). Reword the question, or add sources."
        " literature.md says what was tried."
    )


async def verifier(state: State, team: Team) -> Update:
    """Check the citations, every claim, and the draft's quality."""
    assert state.draft
    verification, draft, ledger = await DraftVerifier(team.verifier, team.shelf).verify(
        state.plan, state.ledger, state.draft
    )
    key = await keeping.keep_verification(team.store, verification)
    failed = len(verification.claims) - verification.counts["supported"]
    checked = Checked(
        draft=draft, status=verification.status, score=verification.score, failed=failed, key=key
    )
    return {
        "draft": draft,
        "ledger": ledger,
        "latest": checked.but(draft=draft.but(sections=())),
        "best": checked if not state.best or checked.beats(state.best) else state.best,
        "scores": (*state.scores, verification.score),
        "feedback": list(feedback_on(verification, state.plan, ledger, draft)),
        "stalled": state.stalled or team.meter.past(REVISING_SHARE),
    }


async def reviewer(state: State, team: Team) -> Update:
    """Judge the best draft as a whole."""
    assert state.best
    draft, earlier = (
        state.best.draft,
        [issue.key for review in state.reviews for issue in review.issues],
    )
    dossier = dossier_of(draft, state.plan, state.ledger, state.outlook, state.products)
    review = await team.reviewer.review(dossier, len(state.reviews) + 1, earlier)
    await team.files.put(
        {verdicts.file_name(review.iteration): as_json(verdicts.verdict_file(review))}
    )
    return {
        "draft": draft,
        "reviews": (*state.reviews, review),
        "feedback": verdicts.feedback_on(review, draft),
    }
