"""The strategist against loopback indexes."""

import csv
from pathlib import Path

import pytest

from tests.doubles.server import Response
from tests.doubles.services import Paper
from tests.samples import LIBRARY, QUESTION, papers, pdf

JATS = (
    "<article><front><article-meta><title-group><article-title>{}</article-title>"
    "</title-group></article-meta></front><body><p>{}</p></body></article>"
)


def decisions(run):
    return {each["title"]: (each["decision"], each["reason"]) for each in run.data["screened"]}


def test_a_question_alone_reaches_a_report_with_one_index_down_and_one_over_quota(
    services, cli, out
):
    services.papers = papers()
    faults = {"/crossref": Response("down", 503), "/semanticscholar": Response({}, 429)}
    services.fault = lambda call: next(
        (reply for prefix, reply in faults.items() if call.path.startswith(prefix)), None
    )
    run = cli("run", QUESTION, "--out", "out")
    assert (run.code, run.data["status"]) == (0, "VALID")
    assert {source["basis"] for source in out("evidence.json")["sources"]} == {"abstract"}
    report = out("report.md")
    assert "Crossref answered 503" in report and "Semantic Scholar answered 429" in report
    assert "These full texts could not be had" in report
    assert len(services.calls_to("crossref")) == 3
    assert "Final included sources: 12" in out("literature.md")
    assert cli("audit", "out").code == 0


def test_empty_searches_exit_3_and_failed_ones_exit_4_and_resume(services, cli):
    empty = cli("run", QUESTION, "--out", "empty")
    assert empty.code == 3 and "searches in" in empty.data["error"]
    services.papers, services.fault = papers(), lambda call: Response("down", 500)
    failed = cli("run", QUESTION, "--out", "out")
    assert (
        failed.code == 4
        and "No search succeeded" in failed.data["error"]
        and "resume" in failed.data["error"]
    )
    services.fault = lambda call: None
    assert cli("resume", "out").data["status"] == "VALID"


def test_corpus_only_contacts_nothing(services, research, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-secret")
    assert research().code == 0
    assert services.calls == []


@pytest.mark.parametrize("openalex_is_down", [False, True])
def test_chaining_finds_an_old_foundation_and_tracks_it_forward(
    services, cli, out, openalex_is_down
):
    foundation = Paper(
        100,
        "Shade of street trees and summer heat",
        "Street trees reduced summer heat and kept cooling.",
        1991,
        searchable=False,
    )
    follower = Paper(
        101,
        "Street trees revisited for summer heat",
        "Street trees reduced summer heat and kept cooling.",
        cites=(100,),
        searchable=False,
    )
    services.papers = [*papers(), foundation, follower]
    for paper in services.papers[:12]:
        paper.cites = (100,)
    services.fault = lambda call: (
        Response("", 503) if openalex_is_down and call.path.startswith("/openalex") else None
    )
    run = cli("literature", QUESTION, "--out", "out")
    found = {each["title"]: each for each in run.data["screened"]}
    assert {"seminal work", "must include"} <= set(found[foundation.title]["tags"])
    assert found[follower.title]["decision"] == "include"
    assert all(
        f"| {layer} |" in out("literature.md")
        for layer in ("Boolean", "backward chaining", "forward tracking", "semantic")
    )
    assert not Path("out/report.md").exists()


def test_few_hits_relax_the_query_and_many_tighten_it(services, cli, out):
    services.papers = papers(3)
    cli("literature", QUESTION, "--exclude-term", "palm", "--out", "out")
    first, second = [call.query["query"] for call in services.calls_to("europepmc")[:2]]
    assert 'TITLE_ABS:"street trees"' in first and 'NOT TITLE_ABS:"palm"' in first
    assert "palm" not in second and 'TITLE_ABS:"street" AND' in second
    assert "Source count: searched more indexes" in out("literature.md") and services.calls_to(
        "eric"
    )
    services.papers = papers(520)
    cli("literature", QUESTION, "--discipline", "medicine", "--out", "many")
    tightened = [
        call.query
        for call in services.calls_to("europepmc")
        if 'TITLE:"street trees"' in call.query.get("query", "")
    ]
    assert [query["cursorMark"] for query in tightened][:2] == ["*", "100"]


def test_a_retracted_work_is_excluded_even_from_the_corpus(services, cli, tmp_path):
    services.papers = papers()
    bad = services.papers[0]
    bad.retracted, bad.searchable = True, False
    (tmp_path / "mine.ris").write_text(
        f"TY  - JOUR\nTI  - {bad.title}\nAB  - {bad.abstract}\nDO  - {bad.doi}\nER  - \n"
    )
    assert decisions(cli("literature", QUESTION, "--corpus", "mine.ris"))[bad.title] == (
        "exclude",
        "retracted",
    )
    services.fault = lambda call: Response("", 503) if call.path.startswith("/openalex") else None
    assert decisions(cli("literature", QUESTION, "--corpus", "mine.ris"))[bad.title] == (
        "exclude",
        "retracted",
    )


def test_open_full_texts_are_read_and_a_landing_page_is_not(services, site, cli, out):
    services.papers = first, second, third, *_ = papers(5)
    first.jats = JATS.format(
        first.title, "Street trees reduced summer heat by 71% in the full text. " * 30
    )
    second.open_url, third.open_url = f"{site.url}/paper.pdf", f"{site.url}/login"
    site.pages = {
        "/paper.pdf": Response(
            pdf(
                [
                    [
                        (second.title, 16),
                        ("We found that street trees reduced summer heat by 72% in the PDF.", 10),
                    ]
                ]
            )
        ),
        "/login": Response(
            "<html><body><p>Please sign in to read on, as this content is for"
            " members.</p></body></html>"
        ),
    }
    cli("run", QUESTION, "--out", "out")
    rows = {
        row["title"]: row["text"]
        for row in csv.DictReader(out("screening.csv").lstrip("\ufeff").splitlines())
    }
    assert [rows[paper.title] for paper in (first, second, third)] == [
        "full text",
        "full text",
        "abstract",
    ]
    assert "by 72% in the PDF" in out("report.md")


def test_tavily_gives_grey_literature_and_independent_checks(
    models, services, cli, out, monkeypatch
):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-secret")
    text = (
        "Street trees reduced summer heat by 15% across the county. Watering helped street trees to"
        " keep cooling, and improved survival by 9%."
    )
    services.web = {
        "https://trees.example.gov/report": ("County tree report", text),
        "https://someone.medium.com/trees": ("My trees", text + " So there."),
    }
    run = cli("run", QUESTION + " And why? " + "Consider the shade of trees. " * 30, "--out", "out")
    assert run.code == 0
    assert [(s["url"], s["basis"]) for s in out("evidence.json")["sources"]][:1] == [
        ("https://trees.example.gov/report", "web page")
    ]
    assert "grey literature" in out("literature.md") and "not peer reviewed (news)" in out(
        "screening.csv"
    )
    queries = [call.body["query"] for call in services.calls_to("tavily/search")]
    assert max(map(len, queries)) <= 400
    assert 1 <= run.data["usage"]["by_agent"]["verifier"]["searches"] <= 5
    assert "| web search |" in out("verification.md")


def test_the_search_budget_is_kept(services, cli):
    services.papers = papers()
    assert cli("literature", QUESTION, "--max-searches", "2").data["usage"]["searches"] == 2
    assert (
        len(
            [
                call
                for call in services.calls
                if "doi:" not in call.path
                and "DOI:" not in call.path
                and "/works/" not in call.path
            ]
        )
        == 2
    )


def test_the_researcher_has_the_last_word_and_finished_work_is_reused(
    models, research, cli, out, tmp_path
):
    research()
    table = (
        out("screening.csv")
        .replace("drought,include", "drought,Exclude")
        .replace("sourdough,exclude", "sourdough,include")
    )
    Path("out/screening.csv").write_text(table, encoding="utf-8")
    Path("out/added").mkdir()
    Path("out/added/late.md").write_text(
        "# Street trees and summer heat at schools\n\nWe found that street trees reduced summer"
        " heat in playgrounds by 33%."
    )
    models.calls.clear()
    assert cli("run", "--from", "out", "--out", "second").code == 0
    report = Path("second/report.md").read_text(encoding="utf-8")
    assert "Pretendt" not in report and "Bakerfake" in report and "by 33%" in report
    assert (len(models.prompts("ResearchPlan")), len(models.prompts("Extraction"))) == (0, 2)
    assert out("screening.csv") == table
    Path("out/screening.csv").write_text(
        table.replace("drought,Exclude", "drought,perhaps"), encoding="utf-8"
    )
    assert "“perhaps” is not a decision" in cli("run", "--from", "out").data["error"]


def test_a_supplied_full_text_replaces_an_abstract(services, cli, tmp_path):
    services.papers = first, *_ = papers(4)
    cli("literature", QUESTION, "--out", "out")
    (tmp_path / "found.md").write_text(
        f"# {first.title}\n\nDOI: {first.doi}\n\nWe found that street trees reduced summer heat by"
        " 44% indoors."
    )
    searches = len(services.calls_to("europepmc"))
    assert (
        cli("run", "--from", "out", "--corpus", "found.md", "--depth", "1", "--out", "second").code
        == 0
    )
    assert "44% indoors" in Path("second/report.md").read_text(encoding="utf-8")
    assert len(services.calls_to("europepmc")) == searches


def test_a_broken_passport_hands_over_to_search_unless_that_is_forbidden(
    services, cli, research, tmp_path
):
    services.papers = papers()
    (tmp_path / "passport.yaml").write_text(
        "literature_corpus:\n  - citation_key: a\n    title: T\n"
    )
    assert cli("literature", QUESTION, "--corpus", "passport.yaml", "--out", "searched").code == 0
    assert "[CORPUS PARSE FAILURE: passport.yaml: entry 1" in Path(
        "searched/literature.md"
    ).read_text(encoding="utf-8")
    refused = research(corpus="passport.yaml")
    assert refused.code == 2 and "has no source_pointer" in refused.data["error"]


@pytest.mark.parametrize(
    ("question", "flags", "case"),
    [
        (QUESTION, ["--corpus-only"], "B"),
        (QUESTION, [], "C"),
        (
            "Do street trees reduce summer heat, and which wasps nest there?",
            ["--corpus-only"],
            "B'",
        ),
        ("Do street trees reduce summer heat, and which wasps nest there?", [], "A"),
    ],
)
def test_the_corpus_first_cases(services, cli, out, question, flags, case):
    cli("literature", question, "--corpus", LIBRARY, "--out", "out", *flags)
    report = out("literature.md")
    assert f"Case {case}:" in report
    assert report.index("PRE-SCREENED FROM USER CORPUS") < report.index("Databases:")
    assert ("Your own library has nothing on it" in report) == (case in ("A", "B'"))
    if case == "A":
        assert "wasps" in services.calls_to("europepmc")[0].query["query"]


def test_a_model_screens_the_best_first_and_the_tail_is_reported(models, cli, out, monkeypatch):
    monkeypatch.setenv("CITEBOUND_MOST_SCREENED", "6")
    run = cli(
        "literature",
        QUESTION,
        "--corpus",
        LIBRARY,
        "--corpus-only",
        "--criterion",
        "Field studies only",
        "--out",
        "out",
    )
    assert [each["key"] for each in run.data["screened"] if each["decision"] == "skip"] == [
        "sourdough"
    ]
    assert "Field studies only" in models.prompts("Screening")[0]
    assert "Not screened: 1" in out("literature.md")


def test_the_brief_comes_from_a_configuration_record(services, cli, out, tmp_path):
    services.papers = papers(8)
    rows = {
        "Research Question": QUESTION,
        "Discipline": "Education",
        "Paper Type": "`Conference` (short)",
        "Domain Evidence Profile": "`cs_ml` — chosen at intake",
    }
    (tmp_path / "brief.md").write_text(
        "| Parameter | Value |\n|---|---|\n"
        + "".join(f"| **{k}** | {v} |\n" for k, v in rows.items()),
        encoding="utf-8",
    )
    cli("literature", "--brief", "brief.md", "--out", "out")
    report = out("literature.md")
    assert (
        "[PROFILE-DISCIPLINE-MISMATCH]" in report
        and "8 of at least 10, which a conference paper may have" in report
    )
    assert services.calls_to("eric") and "Education Source, JSTOR" in report
    assert report.count("- Dimension: time distribution") == 1
