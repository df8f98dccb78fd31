import io
import json

import openpyxl
import pytest

from tests.samples import pdf
from tools.errors import BadInput
from tools.library.duplicates import find_duplicates, merge
from tools.library.exports import read_export
from tools.records.work import Author, Work
from tools.render.bibliography import WRITERS


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


EXPORTS = {
    "a.ris": (
        "\ufeff1.\r\nTY  - JOUR\r\nTI  - Shade &amp; heat\r\n  in cities\r\nAU  - Müller, Ann\r\nPY"
        "  - 2020//\r\nER  -\r\nLink to the text\r\n"
    ),
    "medline.ris": (
        "PMID- 1\nTI  - Shade & heat\n      in cities\nFAU - Müller, Ann\nAU  - Müller A\nDP  -"
        " 2020 Mar\n"
    ),
    "endnote.ris": "%0 Journal Article\n%T Shade & heat in cities\n%A Müller, Ann\n%D 2020\n",
    "savedrecs.txt": (
        "FN Export\nVR 1.0\nPT J\nAU Müller, Ann\nTI Shade & heat\n   in cities\nPY"
        " 2020\nER\n\nEF\n"
    ),
    "a.bib": (
        '@web_page{,\n title={{Shade} \\& heat in cities}, title={Again}, author={M{\\"u}ller,'
        " Ann}, date={2020-03-01}}"
    ),
    "spaces.bib": (
        '@article{a key,\n title="Shade & heat in cities", author={Ann M\\"uller}, year=2020}'
    ),
    "a.json": json.dumps(
        [
            {
                "title": "Shade & heat in cities",
                "author": "Ann Müller",
                "issued": {"date-parts": [["2020"]]},
            }
        ]
    ),
    "a.xml": (
        "<xml><records><record><titles><title><style>Shade &amp; heat in"
        " cities</style></title></titles><contributors>"
        "<authors><author>Müller,"
        " Ann</author></authors></contributors><dates><year>2020</year></dates></record>"
        "</records></xml>"
    ),
    "a.csv": 'My export\n\nYear;Title;Authors\n2.020;Shade & heat in cities;"Müller, Ann"\n;;\n',
    "a.tsv": "TI\tAU\tPY\nShade & heat in cities\tMüller, Ann\t2020\n",
    "a.xlsx": workbook(
        [
            ["Notes"],
            ["Article Title", "Authors", "Publication Year"],
            ["Shade & heat in cities", "Müller, Ann", 2020.0],
        ]
    ),
    "a.yaml": (
        "literature_corpus:\n- {citation_key: k, title: Shade & heat in cities, authors: 'Müller,"
        " Ann', year: '2020', source_pointer: x, odd: 1}"
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_format_is_told_by_its_content(name):
    content = EXPORTS[name]
    [work] = read_export(content if isinstance(content, bytes) else content.encode(), name).works
    assert (work.title, work.authors, work.year) == (
        "Shade & heat in cities",
        (Author(family="Müller", given="Ann"),),
        2020,
    )


@pytest.mark.parametrize("suffix", WRITERS)
def test_export_and_import_again_loses_nothing(suffix):
    work = Work(
        key="k1",
        title="100% of {trees} & $hade -- 树 ~ \\input #1",
        authors=[Author(family="Trees and Shade Now"), Author(family="van Müller", given="Ann B.")],
        year=2020,
        doi="10.5555/a_b",
        url="https://example.org/a%20b?c=d&e",
        venue="Fictional Journal",
        volume="3",
        issue="2",
        pages="1-9",
        kind="article",
        abstract="It's ''cool''.",
        keywords=["urban heat", "trees, large"],
        language="en",
        peer_reviewed=True,
    )
    assert read_export(WRITERS[suffix]({"k1": work}).encode(), f"a{suffix}").works == [work]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "a,b\n1,2", "no title column"),
        ("a.csv", "Title,Year\nA, b,2020", "row 2"),
        ("a.csv", 'Title\n"cut', "never closed"),
        ("a.json", "[{", "not valid JSON"),
    ],
)
def test_a_malformed_export_names_its_fault(name, content, reason):
    with pytest.raises(BadInput, match=reason):
        read_export(content.encode(), name)


def test_the_corpus_command_joins_attachments_and_lists_duplicates_and_skips(cli, tmp_path):
    (tmp_path / "library/files").mkdir(parents=True)
    bib = (
        "@article{same, title={Shade and heat in the cities of the plain}, author={Ito, K},"
        " year=2020, file={PDF:C\\:/old/files/x.pdf:application/pdf}}\n"
    )
    (tmp_path / "library/a.bib").write_text(
        bib + "@article{same, title={Another work}}\n@article{broken, title={x\n"
    )
    (tmp_path / "library/copy.bib").write_text(bib)
    (tmp_path / "library/files/x.pdf").write_bytes(pdf([[("Some words on a page.", 10)]]))
    (tmp_path / "library/scan.pdf").write_bytes(pdf([[]]))
    data = cli("corpus", "library", "--export", "merged.ris").data
    assert [record["key"] for record in data["records"]] == ["same", "same~2", "same~3", "x"]
    assert data["duplicates"] == [["same", "same~3", "x"]]
    assert [each["where"].rpartition("library")[2][1:] for each in data["skipped"]] == [
        "a.bib, line 3",
        "scan.pdf",
    ]
    assert (tmp_path / "merged.ris").read_text().count("TY  -") == 2


BASE = Work(
    title="Shade and heat stress in men: a trial",
    authors=[Author(family="Ito"), Author(family="Roe")],
    year=2020,
    venue="Journal of Shade Studies",
    volume="3",
    pages="10-19",
)


@pytest.mark.parametrize(
    ("changes", "same"),
    [
        (
            {
                "title": "SHADE AND HEAT-STRESS IN MEN. A trial. [German]",
                "venue": "J Shade Stud",
                "pages": "10-9",
            },
            True,
        ),
        (
            {
                "kind": "preprint",
                "year": 2018,
                "venue": "arXiv",
                "volume": "",
                "pages": "",
                "doi": "10.48550/x",
            },
            True,
        ),
        ({"title": "Shade and heat stress in women: a trial", "volume": "", "pages": ""}, False),
        ({"title": "Shade and heat stress in men: a trial, part 2", "pages": "20-29"}, False),
        ({"title": "Erratum: Shade and heat stress in men: a trial", "pages": "99"}, False),
        ({"venue": "Meeting Abstracts", "volume": "41", "pages": "S5"}, False),
        ({"authors": (Author(family="Else"),), "volume": "", "pages": ""}, False),
        ({"year": 2012}, False),
    ],
)
def test_what_counts_as_one_work(changes, same):
    assert find_duplicates([BASE, BASE.but(**changes)]) == [[0, 1]] * same


def test_a_sparse_record_does_not_bridge_two_works_and_the_published_version_wins():
    assert find_duplicates([BASE.but(doi="10.5555/a"), BASE, BASE.but(doi="10.5555/b")]) == [[0, 1]]
    merged = merge(
        [BASE.but(kind="preprint", doi="10.48550/x", abstract="Text."), BASE.but(kind="article")]
    )
    assert (merged.kind, merged.doi, merged.abstract) == ("article", None, "Text.")


def test_a_tables_total_is_skipped_and_its_authors_are_tidied(cli, tmp_path):
    table = tmp_path / "works.csv"
    table.write_text("Authors,Title,Year\nMu\u0308ller A.,Shade,2020\nTotal,,\n", encoding="utf-8")
    read = cli("corpus", table).data
    assert [each["authors"] for each in read["records"]] == [["Müller, A."]]
    assert [each["reason"] for each in read["skipped"]] == ["it has no title, abstract or address"]
