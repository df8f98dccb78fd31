"""A table of works, under the column names that databases and people use."""

import re

from tools.library.fields import Export, make_work, tidy
from tools.reading.markdown import split_authors
from tools.records.work import Work
from tools.tables import read_table

_COLUMNS = {
    name: aliases.split()
    for name, aliases in {
        "key": "key citationkey id recordid eid ut utuniquewosid pmid",
        "title": (
            "title articletitle documenttitle itemtitle primarytitle papertitle ti titel 标题 題名"
        ),
        "authors": "authorfullnames authors author af au autor autoren 作者",
        "year": "year publicationyear pubyear publishedyear py jahr date publicationdate 年份",
        "doi": "doi itemdoi di",
        "url": "url link",
        "venue": "journal publicationtitle sourcetitle journalbook venue so",
        "volume": "volume vl",
        "issue": "issue number is",
        "pages": "pages pagestart startpage bp",
        "type": "itemtype documenttype entrytype type dt",
        "abstract": "abstract abstractnote ab summary zusammenfassung 摘要",
        "keywords": "keywords authorkeywords manualtags de",
        "language": "language languageoforiginaldocument la",
        "attachments": "fileattachments file pdf",
    }.items()
}


def read_spreadsheet(data: bytes, delimited: bool) -> Export | None:
    """`delimited` says that the file is meant as a table, so that a title column alone will do."""
    known = [alias for aliases in _COLUMNS.values() for alias in aliases]
    rows = read_table(data, _COLUMNS["title"], known)
    if rows is None or not (
        delimited or any(len(set(cells) & set(known)) > 2 for _, cells in rows[:1])
    ):
        return None
    return Export([_work(cells) for _, cells in rows])


def _work(cells: dict[str, str]) -> Work:
    values = {
        name: next(filter(None, map(cells.get, aliases)), "") for name, aliases in _COLUMNS.items()
    }
    return make_work(
        authors=split_authors(
            re.sub(r" \(\d{6,}\)", "", tidy(values.pop("authors")))
        ),  # Scopus adds ids.
        keywords=values.pop("keywords").split(";"),
        attachments=[path.strip() for path in values.pop("attachments").split(";")],
        types=[values["type"]],
        ids={"pmid": cells.get("pubmedid") or cells.get("pmid")},
        **values,
    )
