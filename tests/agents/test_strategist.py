from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.strategist.admission import decide, quality
from agents.strategist.brief import PROFILES, Brief, resolve_profile
from agents.strategist.coverage import skews
from agents.strategist.gates import quality_gates
from agents.strategist.prescreened import prescreened_block
from tools.library.passport import read_passport
from tools.records.corpus import Provenance
from tools.records.literature import Assessment, Literature, Screened
from tools.records.plan import Plan
from tools.records.request import Request
from tools.records.work import Work, WorkKind

PLAN = Plan(question="q", title="t", language="en", themes=(), questions=(), concepts=())
CORE = Assessment(relevance="core", reason="r", rigour="sound")


def brief(**options):
    return Brief.of(Request(question="q", **options), 2026)


def record(assessment=CORE, **work):
    return Screened(
        work=Work(**{"year": 2025, "peer_reviewed": True, **work}),
        assessment=assessment,
        decision="include",
        reason="r",
        from_corpus=True,
    )


records = st.builds(
    record,
    st.builds(
        Assessment, reason=st.just("r"), **dict.fromkeys(("rigour", "primary", "opposing"), ...)
    ),
    year=st.sampled_from([None, 1990, 2016, 2025]),
    peer_reviewed=st.sampled_from([None, True, False]),
    kind=st.sampled_from(get_args(WorkKind)),
    cited_by=st.sampled_from([None, 5, 500]),
    retracted=st.sampled_from([None, False, True]),
    core_venue=st.sampled_from([None, False, True]),
)


@settings(max_examples=300)
@given(records, st.sampled_from(list(PROFILES)))
def test_a_profile_only_ever_admits_more_and_never_past_a_universal_gate(each, profile):
    neutral, profiled = (
        decide(each, one, 2016).decision == "include" for one in (brief(), brief(profile=profile))
    )
    assert profiled >= neutral
    assert quality(each, brief(profile=profile)).total >= quality(each, brief()).total
    if (
        each.work.retracted
        or each.assessment.relevance == "none"
        or each.assessment.rigour == "fatally flawed"
    ):
        assert not profiled


@given(st.lists(records, max_size=8), st.sampled_from(list(PROFILES)))
def test_a_profile_fails_no_gate_that_neutral_passes(some, profile):
    neutral, profiled = (
        quality_gates(Literature(records=some), PLAN, one)
        for one in (brief(), brief(profile=profile))
    )
    assert all(ours.passed >= theirs.passed for ours, theirs in zip(profiled, neutral, strict=True))


@pytest.mark.parametrize(
    ("each", "options", "decision", "said"),
    [
        (
            record(CORE.but(rigour="unknown"), year=None, peer_reviewed=None),
            {},
            "include",
            "year unknown",
        ),
        (record(year=2015), {}, "exclude", "date window"),
        (record(year=2015, cited_by=101), {}, "include", "seminal"),
        (record(year=2015, cited_by=101), {"since": 2020}, "exclude", "years that you set"),
        (record(kind="report", peer_reviewed=False), {}, "include", "grey"),
        (record(kind="preprint", peer_reviewed=False), {}, "exclude", "not peer reviewed"),
        (record(kind="preprint", peer_reviewed=False), {"profile": "cs_ml"}, "include", "preprint"),
        (
            record(kind="preprint", peer_reviewed=False, year=2001),
            {"profile": "cs_ml"},
            "exclude",
            "date window",
        ),
        (
            record(kind="book", year=1851),
            {"profile": "humanities_interpretive"},
            "include",
            "canonical",
        ),
        (record(CORE.but(rigour="flawed", opposing=True)), {}, "include", "opposing"),
        (record(CORE.but(rigour="fatally flawed", opposing=True)), {}, "exclude", "fatally"),
        (record(language="zh"), {"source_languages": "en"}, "exclude", "languages"),
        (
            record(language="zh", title="台灣的行道樹"),
            {"source_languages": "en"},
            "include",
            "another language",
        ),
        (
            record(kind="news", peer_reviewed=False, url="https://reuters.com/a"),
            {"kind": "trend"},
            "include",
            "media source",
        ),
    ],
)
def test_the_screening_tree(each, options, decision, said):
    decided = decide(each, brief(**options), 2016)
    assert decided.decision == decision and said in f"{decided.reason} {decided.tags}"


@pytest.mark.parametrize(
    ("value", "profile", "advisory"),
    [
        (None, "unknown_user_defined", "[NO-PROFILE-NEUTRAL]"),
        ("unknown_user_defined", "unknown_user_defined", None),
        ("`cs_ml` (chosen at intake)", "cs_ml", None),
        (
            "unknown_user_defined (requested: clinical)",
            "unknown_user_defined",
            "[PROFILE-RESERVED-FALLBACK]",
        ),
        (
            "unknown_user_defined (requested: clinicl)",
            "unknown_user_defined",
            "[PROFILE-UNRESOLVED]",
        ),
        ("cs_ml (requested: clinical)", "unknown_user_defined", "[PROFILE-UNRESOLVED]"),
    ],
)
def test_profiles_and_their_advisories(value, profile, advisory):
    resolved, advisories = resolve_profile(value)
    assert (resolved, [each.split()[0] for each in advisories]) == (
        profile,
        [advisory] * bool(advisory),
    )


@pytest.mark.parametrize(
    ("years", "skewed"),
    [
        ([2021] * 4, False),
        ([2021] * 7 + [2019] * 3 + [None] * 5, True),
        ([2021] * 6 + [2019] * 3, False),
    ],
)
def test_skew_needs_five_known_values_and_seventy_percent(years, skewed):
    assert [
        (s.value, s.count, s.known) for s in skews([record(year=year) for year in years], brief())
    ] == [("2020s", 7, 10)] * skewed


def test_the_language_mix_and_a_policy_briefs_currency():
    some = Literature(
        records=[record(language="zh", year=2022)] * 3 + [record(language="en", year=2022)] * 7
    )

    def failed(**options):
        return {
            gate.name for gate in quality_gates(some, PLAN, brief(**options)) if not gate.passed
        }

    assert failed(source_languages="zh") - failed(source_languages="bilingual") == {
        "Chinese sources"
    }
    assert failed(paper_type="policy-brief") - failed(paper_type="conference") == {"Currency"}


@pytest.mark.parametrize(
    ("declared", "lines"),
    [
        ([], ["Adapter: <unspecified>", "Snapshot date: <unspecified>"]),
        (
            [("manual", "2026-01-01")],
            [
                "Adapter: manual (1 of 3 entries declared)",
                "date: 2026-01-01 (1 of 3 entries declared)",
            ],
        ),
        (
            [("manual", "2026-01-01"), ("other", "2026-04-02T00:00:00Z")],
            [
                "mixed (manual: 1, other: 1, undeclared: 1)",
                "(2 of 3 entries declared) (spans 91 days;",
            ],
        ),
    ],
)
def test_provenance_is_reported_as_declared(declared, lines):
    provenance = [Provenance(key="k", obtained_via=via, obtained_at=at) for via, at in declared]
    block = "\n".join(
        prescreened_block(Literature(records=[record()] * 3, provenance=provenance), "T")[0]
    )
    assert all(line in block for line in lines) and "Zero-hit" not in block


@pytest.mark.parametrize("count", [50, 51])
def test_a_long_list_is_cut_to_twenty_and_five_with_an_appendix(count):
    skipped = [record(key=f"k{n:02}").but(decision="skip", reason="why") for n in range(count)]
    lines, files = prescreened_block(Literature(records=skipped), "T")
    assert sum(line.endswith(": why") for line in lines) == (50 if count == 50 else 25)
    assert {name: text.count("why") for name, text in files.items()} == (
        {} if count == 50 else {"pre_screened_citation_keys_skipped_T.txt": 51}
    )
    assert any("Zero-hit" in line for line in lines)


@pytest.mark.parametrize(
    ("fields", "verified", "problems"),
    [
        (
            (
                "source_acquired: true, source_verified_against_original: true,"
                " source_verification_method: manual_grep"
            ),
            True,
            0,
        ),
        (
            (
                "source_acquired: true, source_verified_against_original: true,"
                " source_verification_method: none"
            ),
            False,
            1,
        ),
        ("source_acquired: false, description_last_audit: null", False, 1),
        ("source_acquired: false, description_last_audit: none", False, 0),
    ],
)
def test_the_trust_chain(fields, verified, problems):
    [entry] = read_passport(
        "literature_corpus: [{citation_key: k, title: T, authors: [{literal: A}], year: 2020,"
        f" source_pointer: x, {fields}}}]"
    ).provenance
    assert (entry.verified, len(entry.problems)) == (verified, problems)


def test_the_flow_adds_up():
    late = record().but(decision="exclude", phase="full text", basis="full text")
    some = [
        record().but(basis="full text"),
        record().but(basis="abstract"),
        late,
        record().but(decision="exclude"),
        record().but(decision="skip"),
    ]
    flow = Literature(records=some, identified={"A": 4, "B": 3}).flow()
    assert list(dict(flow).values())[1:] == [2, 1, 4, 1, 3, 1, 1, 2]
