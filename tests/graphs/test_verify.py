"""`verify`, on reports that other tools wrote."""

from pathlib import Path

import docx
import pytest

from tests.doubles import script
from tests.doubles.server import Response
from tests.samples import LIBRARY, ROOT, papers

SHADE = "Shade from street trees reduced pavement surface temperature by 11.4 °C at noon"
CANOPY = "Exampleson, A. (2024). Street tree canopy and summer heat in Exampleton (fictional)."


@pytest.fixture
def verify(cli):
    def invoke(text, *flags):
        Path("draft.md").write_text(text, encoding="utf-8")
        return cli("verify", "draft.md", "--out", "out", *flags)

    return invoke


def verdicts(run):
    return [claim["verdict"] for claim in run.data["claims"]]


def test_each_planted_fault_is_found_with_its_quote(cli, out):
    run = cli(
        "verify", ROOT / "examples/draft.md", "--corpus", LIBRARY, "--corpus-only", "--out", "out"
    )
    assert (run.code, run.data["status"]) == (1, "INVALID")
    assert verdicts(run) == [
        "supported",
        "contradicted",
        "unsupported",
        "contradicted",
        "unchecked",
    ]
    assert "to 88%" in run.data["claims"][1]["quote"]
    assert run.data["citations"]["unresolved"] == ["[4]"]
    assert (
        out("verification.md").splitlines()[2]
        == "**5 claims: 1 supported, 1 unsupported, 2 contradicted, 1 unchecked.**"
    )
    assert "to 98%. [2] **[CONTRADICTED]**" in out("annotated.md")
    assert "<mark>Weekly watering" in out("report.html")


@pytest.mark.parametrize(
    "text",
    [
        f"{SHADE} [1].\n\n## References\n\n[1] {CANOPY}",
        f"{SHADE}.[^a]\n\n[^a]: doi:10.5555/fictional.1",
        f"{SHADE} ([Exampleson, 2024](https://doi.org/10.5555/fictional.1)).",
        f"{SHADE} (Exampleson et al., 2024).\n\n## References\n\n{CANOPY}",
        f"{SHADE} (Exampleson et al., 2024, p. 3).",
        f"{SHADE} [@canopy, p. 2].",
        f"{SHADE}.1\n\n#### **Works cited**\n\n1. {CANOPY}",
        f"{SHADE}.\n\n## Quellen\n\n- https://doi.org/10.5555/fictional.1",
        f"{SHADE}。【1】\n\n参考文献：\n[1] {CANOPY}",
    ],
)
def test_every_citation_style_leads_to_the_source(verify, text):
    assert verdicts(verify(text, "--corpus", LIBRARY, "--corpus-only")) == ["supported"]


def test_a_word_document_is_read(cli):
    document = docx.Document()
    document.add_paragraph(f"{SHADE}.").add_run("1").font.superscript = True
    document.add_heading("References")
    document.add_paragraph(CANOPY, style="List Number")
    document.save("draft.docx")
    assert verdicts(cli("verify", "draft.docx", "--corpus", LIBRARY, "--corpus-only")) == [
        "supported"
    ]


def test_our_own_digest_verifies(research, cli):
    research()
    run = cli("verify", "out/report.md", "--corpus", LIBRARY, "--corpus-only")
    quotes = [claim for claim in run.data["claims"] if claim["text"].startswith("“")]
    assert len(quotes) > 10 and {claim["verdict"] for claim in quotes} == {"supported"}


def test_with_no_judge_a_paraphrase_is_unchecked_and_the_advice_says_what_would_help(verify):
    run = verify(
        f"Pavements under trees are much cooler at midday [1].\n\n## Sources\n\n1. {CANOPY}",
        "--corpus",
        LIBRARY,
        "--corpus-only",
    )
    assert verdicts(run) == ["unchecked"]
    assert "could not be checked" in run.data["advice"] and "GOOGLE_API_KEY" in run.data["advice"]


def test_a_judge_rules_on_paraphrase_and_disagreement_elsewhere_removes_nothing(models, verify):
    def judge(prompt):
        claims = script.tagged(prompt, "claim")
        return {
            "rulings": [
                {"claim": n, "verdict": "supported" if "Exampleson" in c else "contradicted"}
                for n, c in enumerate(claims, 1)
            ]
        }

    models.script["ClaimRulings"] = judge
    run = verify(
        f"Street trees lower the afternoon air temperature [1].\n\n## Sources\n\n1. {CANOPY}",
        "--corpus",
        LIBRARY,
        "--corpus-only",
    )
    assert verdicts(run) == ["supported"]
    assert [(step["where"], step["outcome"]) for step in run.data["trail"]] == [
        ("the other sources", "disputed")
    ]


def test_dead_links_false_dois_retractions_and_unused_references_are_found(services, site, verify):
    services.papers = good, retracted, other = papers(3)
    retracted.retracted = True
    site.pages = {
        "/page": Response(
            f"<html><body><article><p>{SHADE}. That is all.</p></article></body></html>"
        ),
        "/robots": Response("no", 403),
    }
    references = [
        f"{site.url}/page",
        f"{site.url}/dead",
        f"{site.url}/robots",
        "Nobody. A paper that was never written. doi:10.5555/none",
        f"{retracted.title}. doi:{retracted.doi}",
        f"Someone. Migration routes of arctic terns over open water. doi:{other.doi}",
        f"{good.title}. https://doi.org/{good.doi}",
    ]
    text = (
        "".join(f"{SHADE} [{n}]. " for n in range(1, 7))
        + "\n\n## References\n\n"
        + "".join(f"{n}. {each}\n" for n, each in enumerate(references, 1))
    )
    run = verify(text)
    assert [each["status"] for each in run.data["references"]] == [
        "ok",
        "broken",
        "unchecked",
        "broken",
        "retracted",
        "wrong DOI",
        "ok",
    ]
    assert verdicts(run) == ["supported"] + ["unchecked"] * 5
    assert run.data["utilisation"]["unused"] == ["7"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "holds no text"), (b"%PDF-1.4", "not Markdown or DOCX"), (b"PK\x03\x04junk", "damaged")],
)
def test_an_unreadable_draft_is_bad_input(cli, content, message):
    Path("draft.md").write_bytes(content)
    run = cli("verify", "draft.md")
    assert run.code == 2 and message in run.data["error"]
