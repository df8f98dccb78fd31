"""The checks that need no model. Only a faithful quotation passes on their word alone."""

import re

from tools.claims import wording
from tools.claims.comparison import Text, as_text, closeness, find_alteration, find_quotation
from tools.claims.figures import Figure, figures, restatements
from tools.ranking.lexical import terms
from tools.reading.sentences import split_sentences
from tools.records.claim import Claim, Ruling, Verdict

_SHORTEST_QUOTATION = 3
_CALCULATION = re.compile(r"([^()=:;]+?) ([×x*+−/÷-]) ([^()=:;]+?) [=≈] ([^()=:;]+)")


def apply_rules(claim: Claim) -> Ruling | None:
    """A ruling, or None for a claim that passes and is left to a judge."""
    if not claim.passages:
        return Ruling(verdict="unsupported", reason="it cites no passage")
    said = as_text(claim.text)
    passages = [as_text(passage.text) for passage in claim.passages]
    quoted = [r for n, each in enumerate(passages) if (r := _as_quotation(claim, said, each, n))]
    if quoted:
        return min(quoted, key=lambda ruling: ruling.verdict != "supported")
    sentences = [
        (number, as_text(sentence))
        for number, passage in enumerate(claim.passages)
        for sentence in split_sentences(passage.text)
    ]
    nearest, sentence = max(
        sentences, key=lambda each: closeness(said, each[1]), default=(0, passages[0])
    )
    missing = missing_figures(claim)
    if claim.kind == "statement" and (altered := find_alteration(said, sentence, missing)):
        contradicts, reason = altered
        verdict: Verdict = "contradicted" if contradicts else "unsupported"
        return Ruling(verdict=verdict, reason=reason, passage=nearest)
    if missing:
        return _on_missing_figure(missing[0], said, sentence, nearest)
    evidence = " ".join(passage.text for passage in claim.passages)
    if _turns_association_into_cause(said, sentence, evidence):
        return Ruling(
            verdict="unsupported",
            reason="the source reports an association, not a cause",
            passage=nearest,
        )
    return None


def missing_figures(claim: Claim) -> list[Figure]:
    """The claim's figures that neither its passages nor a calculation that it shows account for."""
    texts = [text for each in claim.passages for text in (as_text(each.text).raw, each.context)]
    known = [figure for text in texts for figure in (*figures(text), *restatements(text))]
    # PDF text loses minus signs, and prose gives a fall's size without one.
    known += [
        Figure(0, 0, "", tuple((abs(v), s) for v, s in k.readings), k.unit)
        for k in known
        if k.readings and k.readings[0][0] < 0
    ]
    text = as_text(claim.text).raw
    known += _calculated(text, known)
    # Where the passages have no date, a year has nothing to disagree with, and a judge decides.
    dated = any(figure.date for figure in known)
    return [
        figure
        for figure in figures(text)
        if not figure.incidental and (dated or not figure.is_bare_year)
        if not any(map(figure.agrees_with, known))
    ]


def _as_quotation(claim: Claim, said: Text, passage: Text, number: int) -> Ruling | None:
    quotation = find_quotation(said, passage)
    if not quotation:
        return None
    whole = not re.search(r"\w", quotation.before + quotation.after)
    if len(said.words) < _SHORTEST_QUOTATION and claim.kind != "phrase" and not whole:
        return None
    if quotation.wrong_figure:
        if len(said.words) <= _SHORTEST_QUOTATION:
            return None
        ours, theirs = quotation.wrong_figure
        reason = f'the source has "{theirs.text}", not "{ours.text}"'
        return Ruling(verdict="contradicted", reason=reason, passage=number)
    dropped = quotation.dropped_scope
    # Across a comma or a conjunction, the word may belong to another clause. A judge can tell.
    if dropped and not re.search(r"[,，]|\b(but|and)\b", quotation.before.rpartition(dropped)[2]):
        denies = dropped.lower() in wording.NEGATIONS and quotation.before.rstrip().endswith(
            dropped
        )
        reason = f'it leaves out the source\'s "{dropped}"'
        return Ruling(
            verdict="contradicted" if denies else "unsupported", reason=reason, passage=number
        )
    if claim.kind == "phrase" or (quotation.stands_alone and not dropped):
        return Ruling(verdict="supported", reason="it is a faithful quotation", passage=number)
    return None


def _on_missing_figure(figure: Figure, said: Text, sentence: Text, number: int) -> Ruling:
    """A sentence on the same subject with one other figure of that unit contradicts the claim."""
    rivals = [
        other
        for other in sentence.figures.values()
        if figure.unit and other.unit == figure.unit
        if not any(ours.agrees_with(other) for ours in said.figures.values())
    ]
    if len(rivals) == 1 and closeness(said, sentence) >= 0.6:
        reason = f'the source has "{rivals[0].text}", not "{figure.text}"'
        return Ruling(verdict="contradicted", reason=reason, passage=number)
    reason = f'"{figure.text}" is not in the cited text'
    return Ruling(verdict="unsupported", reason=reason, passage=number)


def _turns_association_into_cause(said: Text, sentence: Text, evidence: str) -> bool:
    ours = set(terms(said.raw))
    return bool(
        wording.STRONG_CAUSE.search(said.raw)
        and not (wording.SCOPE.search(said.raw) or "can" in said.words)
        and not wording.ASSOCIATION.search(said.raw)
        and wording.ASSOCIATION.search(sentence.raw)
        and not wording.ANY_CAUSE.search(evidence)
        and len(ours & set(terms(sentence.raw))) >= 0.4 * len(ours)
    )


def _calculated(text: str, known: list[Figure]) -> list[Figure]:
    """The results of shown calculations, "a × b = c", that are right and start from known
    figures.
    """
    results: list[Figure] = []
    for left, operator, right, result in _CALCULATION.findall(text):
        sides = (figures(left)[-1:], figures(right)[:1], figures(result)[:1])
        if not all(side and side[0].readings for side in sides):
            continue
        a, b, c = (side[0] for side in sides)
        x, y, z = (f.readings[0][0] / (100 if f.unit == "%" else 1) for f in (a, b, c))
        value = {"+": x + y, "−": x - y, "-": x - y, "/": x / (y or 1), "÷": x / (y or 1)}.get(
            operator, x * y
        )
        grounded = all(any(map(f.agrees_with, known + results)) for f in (a, b))
        if grounded and abs(value - z) <= 0.02 * abs(value):
            results.append(c)
    return results
