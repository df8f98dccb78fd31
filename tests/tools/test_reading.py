import io
import zipfile

import docx
import pytest

from tests.samples import pdf
from tools.errors import BadInput
from tools.files import decode
from tools.formats import parse_json, parse_yaml
from tools.reading.documents import read_document
from tools.reading.sentences import split_sentences

FILLER = "This is a line of the running text that was set to the full width of the page here."


def sentences(document):
    return {document.quote(span): span for span in document.spans}


def two_pages():
    def furniture(number):
        return [
            (f"Fictional Journal (2021) 3:14, page {number}", 7, 810),
            ("https://doi.org/10.5555/own.1", 7, 30),
        ]

    first = [
        ("A Study of Shade in Cities", 18),
        ("Ada Exampleson1, Bo van Placeholder2", 11),
        ("Results", 12),
        (FILLER, 10),
    ]
    first += [
        ("We found that the long-term temperature of the shaded streets fell by a consider-", 10)
    ]
    second = [
        ("able margin in summer.", 10),
        (FILLER, 10),
        ("References", 12),
        ("Other, A. (1999). Another title. doi:10.5555/other.9", 8),
    ]
    return [furniture(1) + first, furniture(2) + second]


def test_a_pdf_gives_its_identity_and_a_sentence_mended_across_a_page():
    document = read_document(pdf(two_pages()))
    work = document.work
    assert (work.title, work.year, work.doi) == (
        "A Study of Shade in Cities",
        2021,
        "10.5555/own.1",
    )
    assert [author.family for author in work.authors] == ["Exampleson", "van Placeholder"]
    span = sentences(document)[
        "We found that the long-term temperature of the shaded streets fell by a considerable"
        " margin in summer."
    ]
    assert (span.page, span.section, span.part) == (1, "Results", "results")
    assert "Fictional Journal" not in document.text and "Another title" not in document.text
    assert document.references == ("Other, A. (1999). Another title. doi:10.5555/other.9",)


def test_a_minus_sign_that_its_font_maps_to_a_control_code_is_kept():
    data = pdf([[("The two were related (r = \x03.19) in all of the streets.", 10)]])
    unmapped = "/Encoding<</Differences[3/minus]>>/ToUnicode 9 0 R"
    cmap = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <03> <0003>"
        " endbfchar endcmap"
    )
    data = data.replace(b"/Helvetica", f"/Helvetica{unmapped}".encode())
    data = data.replace(
        b"trailer",
        f"9 0 obj\n<</Length {len(cmap)}>>\nstream\n{cmap}\nendstream\nendobj\ntrailer".encode(),
    )
    assert "(r = −.19)" in read_document(data).text


def test_bad_pages_are_listed_and_good_ones_kept():
    gibberish = [("xq#zt kj$wv bn@rt pl%mk zx&cv qw*rt", 10)] * 8
    document = read_document(pdf([[(FILLER, 10)], [], gibberish]))
    assert document.text.strip() == FILLER
    assert document.problems == ("page 2: no text layer", "page 3: text layer is gibberish")


def zipped(name, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, "x")
        archive.getinfo(name).file_size = size
    return buffer.getvalue()


_ENCRYPTED = (
    "/Root 1 0 R/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P"
    f" -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
)


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (b"", "a.pdf", "empty"),
        (pdf([[]]), "a.pdf", "OCR"),
        (b"%PDF-1.4 and then nothing", "a.pdf", "damaged"),
        (pdf([[(FILLER, 10)]]).replace(b"/Root 1 0 R", _ENCRYPTED.encode()), "a.pdf", "encrypted"),
        (pdf([[]] * 3001), "a.pdf", "more than 3,000 pages"),
        (b"<html>Sign in</html>", "a.pdf", "login page"),
        (
            b'<!DOCTYPE a [<!ENTITY x "y">]><article><front>&x;</front></article>',
            "a.xml",
            "entities",
        ),
        (zipped("word/document.xml", 10**9), "a.docx", "unpacks to more than"),
        (b"\x89PNG\x00\x00", "a.png", "not one that is read"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_gives_its_reason(data, name, reason):
    with pytest.raises(BadInput, match=reason):
        read_document(data, name)


def test_runaway_yaml_and_json_are_refused():
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
    )
    with pytest.raises(BadInput, match="aliases expand"):
        parse_yaml(bomb)
    for depth in (150, 100_000):
        with pytest.raises(BadInput, match="nested"):
            parse_json("[" * depth + "]" * depth)
    assert parse_yaml("a: &x [1]\nb: *x") == {"a": [1], "b": [1]}


def test_jats_gives_sections_rows_and_no_identity_from_its_references():
    document = read_document(
        b"""<article><front><article-meta><title-group><article-title>Shade</article-title></title-group>
        <contrib-group><contrib><name><surname>Ito</surname><given-names>Ken</given-names></name></contrib></contrib-group>
        <pub-date><year>2020</year></pub-date></article-meta></front><body><sec><title>Results</title><sec><title>Heat</title>
        <p>It <italic>fell</italic>.<table-wrap><label>Table 1</label><table>
        <thead><tr><th>Site</th><th>Mean</th></tr></thead>
        <tr><td rowspan="2">Park</td><td>21</td></tr><tr><td>22</td></tr>
        </table></table-wrap></p></sec></sec></body>
        <back><ref-list><ref><pub-id pub-id-type="doi">10.5555/other</pub-id>
        </ref></ref-list></back></article>"""
    )
    found = sentences(document)
    assert (document.work.label, document.work.doi) == ("Ito (2020)", None)
    assert (found["It fell."].section, found["It fell."].part) == ("Heat", "results")
    assert (found["Site: Park; Mean: 22"].kind, found["Site: Park; Mean: 22"].context) == (
        "row",
        "Table 1",
    )


def test_html_docx_and_text_are_read_alike():
    body = "Streets with trees were cooler in the afternoon than streets without them."
    word = docx.Document()
    word.add_heading("Shade", 0)
    for paragraph in ("Authors: Ken Ito, Ann Roe", "Year: 2020", "Results", body):
        word.add_paragraph(paragraph)
    word.save(buffer := io.BytesIO())
    metas = (
        {"citation_title": "Shade", "citation_date": "2020/1/2"}.items(),
        [("citation_author", "Ito, Ken"), ("citation_author", "Roe, Ann")],
    )
    head = "".join(
        f'<meta name="{name}" content="{value}">' for group in metas for name, value in group
    )
    for data in (
        buffer.getvalue(),
        f"<!doctype html><html><head>{head}</head><body><nav><a"
        f" href=/>Menu</a></nav><article><h2>Results</h2><p>{body}"
        f" {FILLER * 4}</p></article></body></html>".encode(),
        f"Shade\r\n\r\nAuthors: Ito, Ken; Roe, Ann\r\nYear: 2020\r\n\r\nRESULTS\r\n{body}".encode(
            "utf-16"
        ),
    ):
        document = read_document(data)
        assert (document.work.title, document.work.label) == ("Shade", "Ito and Roe (2020)")
        assert sentences(document)[body].part == "results"
        assert "Menu" not in document.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_is_decoded_however_it_was_saved(encoding):
    assert decode("Müller’s café\r\nnaïve".encode(encoding)) == "Müller’s café\nnaïve"


@pytest.mark.parametrize(
    "expected",
    [
        ["Ito et al. (2020) found it (p < 0.05).", "See Fig. 2 for more."],
        ["It was cooler.12,14", "The trees were old."],
        ["Ab dem 2. August 2026 gelten 1,5 Mio. € Strafe.", "Das ist viel."],
        ["树很高。", "街道很凉。"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert split_sentences(" ".join(expected)) == expected
