"""Reads the user's files and folders into records. Nothing in them is ever changed."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from tools import limits
from tools.cache import DiskCache
from tools.errors import BadInput
from tools.files import read_bytes
from tools.library.duplicates import find_duplicates, merge
from tools.library.exports import read_export
from tools.library.fields import Export
from tools.library.passport import PassportFailure
from tools.reading.documents import read_cached
from tools.records.corpus import Provenance, Skipped
from tools.records.document import Document
from tools.records.work import Work, find_doi


@dataclass
class Corpus:
    records: list[Work] = field(default_factory=list)
    """Every record, before merging. Keys are unique."""
    documents: dict[str, Document] = field(default_factory=dict)
    duplicates: list[list[str]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    provenance: list[Provenance] = field(default_factory=list)
    passport_failures: list[str] = field(default_factory=list)

    def distinct(self) -> Iterator[tuple[Work, Document | None]]:
        """Each work once, with its full text if the library has it."""
        by_key = {work.key: work for work in self.records}
        groups = {key: group for group in self.duplicates for key in group}
        for work in self.records:
            group = groups.get(work.key, [work.key])
            if work.key == group[0]:
                # A reference manager's record is better than what a file says of itself.
                ordered = sorted(group, key=lambda key: key in self.documents)
                texts = [self.documents[key] for key in group if key in self.documents]
                best = max(
                    texts,
                    key=lambda each: (each.work.kind != "preprint", each.page_count is not None),
                    default=None,
                )
                yield merge([by_key[key] for key in ordered]), best


@dataclass
class CorpusReader:
    cache: DiskCache
    may_read: Callable[[Path], bool] = lambda path: True
    on_file: Callable[[str], None] = lambda name: None

    def read(self, paths: Sequence[str], uploads: Iterable[tuple[str, bytes]] = ()) -> Corpus:
        self._corpus = Corpus()
        self._keys: set[str] = set()
        self._read: dict[Path, str | None] = {}
        attached: list[tuple[Work, Path]] = []
        for path in [file for each in paths for file in _files(Path(each).expanduser())]:
            attached += [(work, path.parent) for work in self._add_file(path) if work.attachments]
        for name, data in uploads:
            self._add(name, name, data)
        by_name = {path.name: path for path in self._read}
        joined = [
            (work.key, key)
            for work, folder in attached
            for each in work.attachments
            if (key := self._attachment(work, each, folder, by_name))
        ]
        corpus = self._corpus
        place = {work.key: number for number, work in enumerate(corpus.records)}
        groups = find_duplicates(corpus.records, [(place[a], place[b]) for a, b in joined])
        corpus.duplicates = [[corpus.records[n].key for n in group] for group in groups]
        return corpus

    def _add_file(self, path: Path) -> list[Work]:
        self._read.setdefault(path.resolve(), None)
        if not self.may_read(path):
            self._skip(str(path), "it leads outside the folders that this server may read")
            return []
        works = self._add(str(path), path.name, path)
        if works and works[0].key in self._corpus.documents:
            self._read[path.resolve()] = works[0].key
        return works

    def _add(self, where: str, name: str, content: Path | bytes) -> list[Work]:
        where, name = (text.encode(errors="replace").decode() for text in (where, name))
        self.on_file(name)
        try:
            data = read_bytes(content) if isinstance(content, Path) else content
            export = read_export(data, name)
            return (
                self._add_export(where, name, export)
                if export
                else [self._add_document(where, name, data)]
            )
        except PassportFailure as error:
            self._corpus.passport_failures.append(f"{name}: {error}")
            self._skip(where, f"[CORPUS PARSE FAILURE: {error}]")
        except BadInput as error:
            self._skip(where, str(error))
        return []

    def _add_export(self, where: str, name: str, export: Export) -> list[Work]:
        if len(self._corpus.records) + len(export.works) > limits.RECORDS:
            raise BadInput(f"with it the library has more than {limits.RECORDS:,} records")
        self._corpus.provenance += export.provenance
        for each in export.skipped:
            self._skip(f"{where}, {each.where}", each.reason)
        if not export.works and not export.skipped:
            self._skip(where, "it lists no records")
        works = []
        for number, work in enumerate(export.works, 1):
            # A table's closing "Total" lands in its first column, which is often the authors.
            cited = work.authors and (work.year or work.venue)
            if work.title or work.doi or work.abstract or work.url or cited:
                works.append(self._keep(work, work.key or f"{Path(name).stem}:{number}", name))
            else:
                self._skip(f"{where}, record {number}", "it has no title, abstract or address")
        return works

    def _add_document(self, where: str, name: str, data: bytes) -> Work:
        document = read_cached(data, name, self.cache)
        for problem in document.problems:
            self._skip(where, problem)
        stem = Path(name).stem
        cited = tuple(filter(None, map(find_doi, document.references)))
        work = self._keep(
            document.work.but(title=document.work.title or stem, references=cited), stem, name
        )
        self._corpus.documents[work.key] = document
        return work

    def _keep(self, work: Work, key: str, origin: str) -> Work:
        unique, number = key, 1
        while unique in self._keys:
            unique = f"{key}~{(number := number + 1)}"
        self._keys.add(unique)
        self._corpus.records.append(work.but(key=unique, origin=origin))
        return self._corpus.records[-1]

    def _attachment(
        self, work: Work, written: str, folder: Path, by_name: dict[str, Path]
    ) -> str | None:
        """The key of an attached PDF. Libraries move, so it is also looked for by name."""
        text = re.sub(r"^(?:file:/*(?=/|[A-Z]:)|internal-pdf://)", "", unquote(written)).replace(
            "\\:", ":"
        )
        parts = PureWindowsPath(text).parts
        if not text.lower().endswith(".pdf"):
            return None
        # A network share is never contacted on a file's say-so.
        places = [] if re.match(r"[\\/]{2}", text) else [folder / text.replace("\\", "/")]
        places += [folder.joinpath(*parts[-n:]) for n in (3, 2, 1) if n < len(parts)]
        places += [by_name[parts[-1]]] if parts[-1] in by_name else []
        path = next((each for each in places if self.may_read(each) and os.path.isfile(each)), None)  # noqa: PTH113 - it never raises
        if not path:
            self._skip(
                f"{work.origin}, attachment of {work.key}",
                f"{parts[-1]} was not found; put it beside the export",
            )
            return None
        if path.resolve() not in self._read:
            self._add_file(path)
        return self._read[path.resolve()]

    def _skip(self, where: str, reason: str) -> None:
        self._corpus.skipped.append(Skipped(where=where, reason=reason))


def check_paths(paths: Sequence[str]) -> None:
    for each in paths:
        if not os.path.exists(Path(each).expanduser()):  # noqa: PTH110 - it never raises
            raise BadInput(f"The corpus {each} does not exist. Check the path.")


def _files(path: Path) -> list[Path]:
    """A folder's files, without hidden ones and without the folders of earlier runs."""
    check_paths([str(path)])
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for folder, folders, names in os.walk(path):
        is_run = "run.json" in names and ".metadata" in folders
        folders[:] = (
            [] if is_run else sorted(f for f in folders if not f.startswith((".", "__MACOSX")))
        )
        listed = [] if is_run else [Path(folder, name) for name in sorted(names)]
        found += [f for f in listed if not f.name.startswith((".", "~$")) and not f.is_fifo()]
    return found
