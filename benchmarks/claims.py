"""The claim checker on SciFact and ExpertQA, and on tampered sentences of real papers.

--model is "nli" for the entailment model, "none" for the rules alone, or a chat model's name.
"""

import asyncio
import json
import random
import re
from collections import Counter

from benchmarks.harness import arguments, share, table
from graphs.research.host import Host
from graphs.research.team import Team
from tools.claims.retrieval import Retriever
from tools.claims.rules import apply_rules
from tools.claims.wording import without_citations
from tools.journal import Journal
from tools.papers.findings import quotable
from tools.reading.documents import read_document
from tools.records.claim import Claim, Passage
from tools.records.request import Request
from tools.settings import load_settings
from tools.storage import MemoryStore

OPPOSITES = (
    "higher lower|increased decreased|positively negatively|positive negative|more less|greater"
    " smaller|stronger weaker|younger older"
)


def lines(path):
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def scifact(data):
    """The abstracts with an even id calibrate. Those with an odd id are held out."""
    for pair in lines(data / "claims/scifact/pairs_train.jsonl"):
        claim = Claim(
            text=pair["claim"], passages=[Passage(text=each.strip()) for each in pair["abstract"]]
        )
        yield (
            f"SciFact, {'held out' if pair['doc_id'] % 2 else 'calibration'}",
            claim,
            pair["label"] == "SUPPORT",
        )


def expertqa(data):
    """The claims that come with their passages and have a rating of support."""
    for question in lines(data / "claims/expertqa/rand_test.jsonl"):
        for each in (
            claim for answer in question["answers"].values() for claim in answer["claims"]
        ):
            passages = [
                Passage(text=" ".join(text.split()[2:]))
                for text in each["evidence"]
                if "\n" in text
            ]
            if passages and each["support"] != "N/A":
                yield (
                    "ExpertQA",
                    Claim(text=without_citations(each["claim_string"]), passages=passages),
                    each["support"] == "Complete",
                )


async def labelled(data, model):
    settings = load_settings(entailment=model == "nli")
    request = Request(question="benchmark", model="none" if model == "nli" else model)
    checker = (await Team.assemble(Host(settings), request, MemoryStore(), Journal())).checker(
        "verifier"
    )
    if model == "nli" and not checker.judge:
        raise SystemExit('The extra is missing: pip install ".[nli]"')
    cases = [*scifact(data), *expertqa(data)]
    rulings = await checker.check([claim for _, claim, _ in cases])
    rows = []
    for name in sorted({name for name, _, _ in cases}):
        own = [
            (claim, truth, ruling.verdict == "supported")
            for (n, claim, truth), ruling in zip(cases, rulings, strict=True)
            if n == name
        ]
        good, bad = (
            [accepted for _, truth, accepted in own if truth is side] for side in (True, False)
        )
        vetoed = sum(
            truth and bool(ruling := apply_rules(claim)) and ruling.verdict != "supported"
            for claim, truth, _ in own
        )
        balanced = (sum(good) / len(good) + 1 - sum(bad) / len(bad)) / 2
        rows.append(
            [
                name,
                share(sum(good), len(good)),
                share(sum(bad), len(bad)),
                f"{balanced:.3f}",
                share(vetoed, len(good)),
            ]
        )
    table(
        [
            "Set",
            "Supported, accepted",
            "Others, accepted",
            "Balanced accuracy",
            "Supported, vetoed by rules",
        ],
        rows,
    )


def tamperings(sentence, dice):
    yield "untouched", sentence
    if numbers := list(re.finditer(r"(?<![\w-])\d+(?:\.\d+)?", sentence)):
        found = dice.choice(numbers)
        place = dice.choice([n for n in range(*found.span()) if sentence[n].isdigit()])
        yield (
            "figure changed",
            sentence[:place]
            + str((int(sentence[place]) + dice.randint(1, 9)) % 10)
            + sentence[place + 1 :],
        )
    swaps = {a: b for pair in OPPOSITES.split("|") for a, b in (pair.split(), pair.split()[::-1])}
    if found := re.search(rf"\b({'|'.join(swaps)})\b", sentence):
        yield (
            "direction flipped",
            sentence[: found.start()] + swaps[found[0]] + sentence[found.end() :],
        )
    if re.search(r" (not|no) ", sentence):
        yield "negation dropped", re.sub(r" (not|no) ", " ", sentence, count=1)
    elif re.search(r" (was|were|is|are) ", sentence):
        yield "negation added", re.sub(r" (was|were|is|are) ", r" \1 not ", sentence, count=1)


def tampering(data):
    """Sentences come from the JATS.

    They are checked against the PDF, by retrieval, with no judge.
    """
    folder, dice = data / "papers/climate_anxiety", random.Random(0)
    paths = sorted((folder / "pdf").glob("*.pdf"))
    sources = [Retriever(read_document(path.read_bytes())) for path in paths]
    counts = {}
    for number, path in enumerate(paths):
        paper = read_document((folder / f"jats/{path.stem}.xml").read_bytes())
        for sentence in (
            paper.quote(span) for span, score in quotable(paper).values() if score >= 2
        ):
            cases = [(kind, text, sources[number]) for kind, text in tamperings(sentence, dice)]
            for kind, text, source in [*cases, ("wrong paper", sentence, sources[number - 1])]:
                passages = [
                    Passage(text=source.document.quote(span)) for _, span in source.nearest(text)
                ]
                ruling = apply_rules(Claim(text=text, passages=passages))
                counts.setdefault(kind, Counter())[ruling.verdict if ruling else "unchecked"] += 1
    table(
        ["Sentence", "Accepted", "Contradicted"],
        [
            [kind, share(c["supported"], c.total()), share(c["contradicted"], c.total())]
            for kind, c in counts.items()
        ],
    )


if __name__ == "__main__":
    options = arguments(__doc__, model="nli")
    tampering(options.data)
    asyncio.run(labelled(options.data, options.model))
