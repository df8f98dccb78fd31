"""What an interactive run shows of its plan, and the edits that it takes."""

import re

from tools.errors import BadInput
from tools.papers.questions import answer_words
from tools.records.plan import Plan, Question, Theme

_HELP = "Enter: approve.  *add:QUESTION  *edit:Q1:QUESTION  *drop:Q1,Q2  *terms:a|synonym; b"


def present(plan: Plan) -> str:
    lines = [f"Plan: {plan.title}"]
    for theme in plan.themes:
        asked = [question for question in plan.questions if question.theme_id == theme.id]
        lines += [theme.name] * ([question.text for question in asked] != [theme.name])
        lines += [f"  {question.id}  {question.text}" for question in asked]
    return "\n".join(
        [*lines, f"Search terms: {'; '.join('|'.join(each) for each in plan.concepts)}", _HELP]
    )


def edit(answer: str, plan: Plan) -> Plan | None:
    """The edited plan, or None if it is approved as it is."""
    if not answer:
        return None
    command, _, rest = (part.strip() for part in answer.partition(":"))
    edits = {"*add": _add, "*edit": _reword, "*drop": _drop, "*terms": _search_for}
    if command.lower() not in edits or not re.search(r"\w", rest):
        raise BadInput(f"“{answer}” is not an answer here.")
    return edits[command.lower()](plan, rest)


def _add(plan: Plan, text: str) -> Plan:
    number = max(int(each[1:]) for q in plan.questions for each in (q.id, q.theme_id)) + 1
    question = Question(
        id=f"Q{number}", text=text, theme_id=f"T{number}", search_hints=tuple(answer_words(text))
    )
    return plan.but(
        themes=(*plan.themes, Theme(id=question.theme_id, name=text)),
        questions=(*plan.questions, question),
    )


def _reword(plan: Plan, rest: str) -> Plan:
    name, _, text = (part.strip() for part in rest.partition(":"))
    old = _named(plan, name)
    if not text:
        raise BadInput(f"Give the new wording, as in *edit:{old.id}:What helps?")
    new = old.but(text=text, search_hints=tuple(answer_words(text)))
    return plan.but(
        themes=tuple(
            theme.but(name=text) if theme.name == old.text else theme for theme in plan.themes
        ),
        questions=tuple(new if question is old else question for question in plan.questions),
    )


def _drop(plan: Plan, names: str) -> Plan:
    gone = {_named(plan, name).id for name in re.findall(r"\w+", names)}
    kept = [
        q.but(depends_on=tuple(d for d in q.depends_on if d not in gone))
        for q in plan.questions
        if q.id not in gone
    ]
    if not kept:
        raise BadInput("At least one question must remain.")
    return plan.but(
        questions=tuple(kept),
        themes=tuple(t for t in plan.themes if any(q.theme_id == t.id for q in kept)),
    )


def _search_for(plan: Plan, text: str) -> Plan:
    concepts = (tuple(filter(None, map(str.strip, each.split("|")))) for each in text.split(";"))
    return plan.but(concepts=tuple(filter(None, concepts)))


def _named(plan: Plan, name: str) -> Question:
    if not (found := [question for question in plan.questions if question.id == name.upper()]):
        raise BadInput(f"There is no question {name}.")
    return found[0]
