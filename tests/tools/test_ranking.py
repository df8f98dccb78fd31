import numpy as np
import pytest

from tools.journal import Journal
from tools.papers.findings import quotable
from tools.papers.profile import profile
from tools.papers.questions import clauses, concepts
from tools.ranking.embedding import Embedder
from tools.ranking.relevance import Ranker
from tools.ranking.themes import find_themes, word_vectors
from tools.reading.markdown import read_markdown

TEXTS = [
    "Bread is baked in an oven.",
    "A leafy canopy shades the pavement.",
    "The trees of the forest were felled.",
]


class Meanings:
    problem = ""

    def embed(self, texts):
        return np.array(
            [[1, 0] if "canopy" in text or "cool" in text else [0, 1] for text in texts], np.float32
        )


async def test_meaning_outranks_a_shared_word():
    ranking = await Ranker(Meanings(), Journal()).rank("Do the trees cool it?", TEXTS, TEXTS)
    assert list(np.argsort(-ranking.relevance)) == [1, 2, 0]


async def test_a_model_that_cannot_be_loaded_means_lexical_ranking_and_a_notice(tmp_path):
    journal = Journal()
    ranking = await Ranker(Embedder(str(tmp_path), tmp_path), journal).rank(
        "Do the trees cool it?", TEXTS, TEXTS
    )
    assert ranking.relevance.argmax() == 2
    assert "could not be loaded" in journal.notices[0]


async def test_other_languages_are_ranked_by_their_words():
    journal, texts = Journal(), ["面包在烤箱里烤制。", "行道树降低了街道的温度。"]
    ranking = await Ranker(Meanings(), journal).rank("行道树能降低温度吗？", texts, texts)
    assert ranking.relevance.argmax() == 1 and "not in English" in journal.notices[0]


def test_themes_are_named_by_what_their_members_share():
    texts = [
        "Trees lowered the air temperature.",
        "Parks were linked to air temperature.",
        "Wind had no effect on air temperature.",
        "Trees improved sleep quality.",
        "Noise was linked to sleep quality.",
    ]
    themes = find_themes(texts, word_vectors(texts), ["tree"], 2, 5)
    assert [(theme.name, theme.members) for theme in themes] == [
        ("Air temperature", (0, 1, 2)),
        ("Sleep quality", (3, 4)),
    ]


def test_a_question_is_taken_apart():
    assert clauses("What is associated with heat in cities, and what helps?") == [
        "What is associated with heat in cities?",
        "What helps?",
    ]
    assert concepts(
        "What does the literature say about street trees for asthma, stroke or sleep?"
    ) == (("street trees",), ("asthma", "stroke", "sleep"))


@pytest.mark.parametrize(
    "unwanted",
    [
        "Previous studies found that shade was associated with lower stress.",
        "Shade was associated with lower stress in adults [4].",
        "Stress was measured with a scale that showed higher scores.",
        "This association was significantly stronger in the girls.",
        "Stress was significantly lower, as Table 2 shows.",
        "Future research should test whether stress is lower in parks.",
    ],
)
def test_only_a_papers_own_standalone_findings_are_quotable(unwanted):
    document = read_markdown(
        "# T\n\n## Results\n\nHowever, shade was associated with lower stress in pupils."
        f" {unwanted}"
    )
    assert [document.quote(span) for span, _ in quotable(document).values()] == [
        "shade was associated with lower stress in pupils."
    ]


def test_the_sample_is_not_those_excluded_or_one_arm():
    methods = (
        "In this cohort study we excluded 62 students. The shade group had 46 students. We analysed"
        " 310 students."
    )
    assert [
        (aspect, phrase)
        for aspect, _, phrase in profile(read_markdown(f"# T\n\n## Methods\n\n{methods}"))
    ] == [("design", "cohort study"), ("sample", "310 students")]
