"""How much of each paper's JATS body is found whole in the text read from its PDF."""

import json
import re
import time
import unicodedata

import pypdfium2

from benchmarks.harness import arguments, share, table
from tools.formats import parse_xml, text_of
from tools.reading.documents import read_document
from tools.reading.sentences import split_sentences


def squeeze(text):
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower())


def body_sentences(path):
    """The sentences of six words or more in the body's paragraphs, outside tables and figures."""
    body = parse_xml(path.read_text(encoding="utf-8")).find("body")
    for float_ in list(body.iter("table-wrap", "fig", "supplementary-material", "tex-math")):
        float_.clear(keep_tail=True)
    paragraphs = [text_of(p) for p in body.iter("p") if p.find(".//p") is None]
    return [s for p in paragraphs for s in split_sentences(p) if len(s.split()) >= 6]


def main():
    folder = arguments(__doc__).data / "papers/climate_anxiety"
    papers = json.loads((folder / "papers.json").read_text(encoding="utf-8"))
    rows, seconds = [], 0
    for paper in papers:
        data = (folder / f"pdf/{paper['pmcid']}.pdf").read_bytes()
        started = time.perf_counter()
        document = read_document(data)
        seconds += time.perf_counter() - started
        jats = folder / f"jats/{paper['pmcid']}.xml"
        truth = read_document(jats.read_bytes()).work
        wanted = [squeeze(sentence) for sentence in body_sentences(jats)]
        plain = squeeze(
            "".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(data))
        )
        ours, work = squeeze(document.text), document.work
        names = [[squeeze(a.given + a.family) for a in each.authors] for each in (work, truth)]
        rows.append(
            [
                paper["pmcid"],
                len(wanted),
                sum(s in ours for s in wanted),
                sum(s in plain for s in wanted),
                squeeze(work.title) == squeeze(paper["title"]),
                work.doi == paper["doi"].lower(),
                names[0] == names[1],
                work.year == truth.year,
            ]
        )
    table(
        ["Paper", "Sentences", "Found", "Plain pypdfium2", "Title", "DOI", "Authors", "Year"], rows
    )
    total, found, plain, *right = (sum(row[n] for row in rows) for n in range(1, 8))
    print(f"Found whole: {share(found, total)}; plain pypdfium2: {share(plain, total)}")
    print(f"Title, DOI, authors, year right: {right} of {len(rows)}; read in {seconds:.1f} s")


if __name__ == "__main__":
    main()
