import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.claims.checker import ClaimChecker
from tools.claims.entailment import EntailmentJudge
from tools.claims.figures import figures
from tools.claims.rules import apply_rules
from tools.records.claim import Claim, Passage, Ruling
from tools.storage import MemoryStore

SOURCE = (
    "Among 1,200 pupils, shade was associated with lower stress in 12.4% of classes (r = −.31, p <"
    " .05)."
)


def claim(text, *sources, kind="statement"):
    return Claim(
        text=text, passages=[Passage(text=each) for each in sources or [SOURCE]], kind=kind
    )


def verdict(text, *sources, kind="statement"):
    ruling = apply_rules(claim(text, *sources, kind=kind))
    return ruling and ruling.verdict


@pytest.mark.parametrize(
    ("said", "stated", "agrees"),
    [
        ("1,200", "1.200", True),
        ("1200", "1,200", True),
        ("12 percent", "12%", True),
        ("12%", "12.4 per cent", True),
        ("13%", "12.4%", False),
        ("12.4%", "12%", False),
        ("12%", "12 percentage points", False),
        ("about 600", "608", True),
        ("600", "608", False),
        ("more than 600", "590", False),
        ("1,5 Mio. €", "€1.5 million", True),
        ("€1.5 million", "$1.5 million", False),
        ("$1.5bn", "USD 1,5 Mrd.", True),
        ("3万", "30,000", True),
        ("twenty-one", "21", True),
        ("500 mg", "0.5 g", True),
        ("5 mg", "5 g", False),
        ("0.31", "−0.31", False),
        ("2. August 2026", "August 2026", True),
        ("August 2, 2026", "2026-08-02", True),
        ("2026年8月", "02.08.2026", True),
        ("3 August 2026", "2 August 2026", False),
        ("2020", "2021", False),
    ],
)
def test_figures_agree_however_they_are_spelled(said, stated, agrees):
    [ours], [theirs] = figures(said), figures(stated)
    assert ours.agrees_with(theirs) is agrees


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", "supported"),
        ("1,200", "1.200", "supported"),
        ("12.4%", "12 percent", "supported"),
        (" (r = −.31, p < .05)", "", "supported"),
        ("12.4%", "14.2%", "contradicted"),
        ("−.31", ".31", "contradicted"),
        ("lower", "higher", "contradicted"),
        ("p <", "p >", "contradicted"),
        ("was associated", "was not associated", "contradicted"),
        ("was associated with", "caused", "unsupported"),
        ("pupils", "teachers", None),
        ("Among 1,200 pupils, shade", "Shade", None),
    ],
)
def test_an_edit_to_a_quotation(old, new, expected):
    assert verdict(SOURCE.replace(old, new)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "There is no evidence that shade improves test scores.",
        "We hypothesised that shade improves test scores.",
        "It is unclear whether shade improves test scores.",
        "Shade improves test scores only in June.",
        "Shade improves test scores in mice.",
        "If the model is right, shade improves test scores.",
    ],
)
def test_a_fragment_that_drops_its_scope_is_not_faithful(source):
    assert verdict("Shade improves test scores.", source) != "supported"
    assert (
        verdict("Shade improves test scores.", "We found that shade improves test scores.")
        == "supported"
    )


def test_honest_paraphrase_is_left_to_the_judge():
    assert (
        verdict("Pupils in shaded classes tended to be less stressed, in about 12% of cases.")
        is None
    )
    assert (
        verdict("Stress was lower in women than in men.", "Stress was higher in men than in women.")
        is None
    )
    assert verdict("Half of the trees died.", "Of 60 trees, 50% did not survive.") is None


def test_a_figure_in_an_inference_needs_a_fact_or_a_right_calculation():
    premises = ("A meter costs €120.", "The town has 5,000 homes.")
    assert verdict("That comes to €120 × 5,000 = €600,000.", *premises, kind="inference") is None
    assert (
        verdict("That comes to €120 × 5,000 = €900,000.", *premises, kind="inference")
        == "unsupported"
    )
    assert verdict("That comes to €600,000.", *premises, kind="inference") == "unsupported"


@given(st.text(max_size=80), st.text(alphabet="0123456789.,%€- abM#", max_size=40))
def test_the_rules_take_any_text(said, stated):
    assert verdict(said, stated or "x") in (None, "supported", "unsupported", "contradicted")
    assert verdict(f"It was {stated} here.", f"It was {stated} here.") == "supported"


async def test_a_judge_cannot_overrule_the_rules_and_is_never_asked_twice():
    class Lenient:
        name, asked = "lenient", ()

        async def rule(self, claims):
            self.asked += tuple(claims)
            return [Ruling(verdict="supported", reason="", passage=0)] * len(claims)

    judge, claims = (
        Lenient(),
        [claim("Some 99% of teachers agreed."), claim("Shaded pupils were calmer.")],
    )
    checker = ClaimChecker(MemoryStore(), judge)
    for _ in range(2):
        assert [ruling.verdict for ruling in await checker.check(claims)] == [
            "unsupported",
            "supported",
        ]
    assert judge.asked == (claims[1],)
    assert (await ClaimChecker(MemoryStore(), None).check(claims))[1].verdict == "unchecked"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("Shade lowers pupils' stress.", (3, -4), "supported"),
        ("Shade lowers pupils' stress.", (-5, -5), "unsupported"),
        ("Shade lowers pupils' stress.", (-6, 5), "contradicted"),
        ("Volcanoes heat the ocean floor.", (3, -4), "unsupported"),
    ],
)
async def test_the_entailment_judge_needs_both_the_model_and_the_words(text, odds, expected):
    judge = EntailmentJudge("any")
    judge.odds = lambda premise, hypothesis: odds
    assert (await judge.rule([claim(text)]))[0].verdict == expected
