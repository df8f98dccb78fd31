"""Reads a trend project's folder into a dossier."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it.tree import SyntaxTreeNode
from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError
from rapidfuzz import fuzz

from agents.reviewer.dossier import Chapter, Citation, Dossier, Line, Part, chapters, label_of
from tools.errors import BadInput, explain
from tools.files import read_text
from tools.formats import parse_json
from tools.net.publishers import kind_of_publisher, publisher_of
from tools.papers.figure_origin import has_figure
from tools.ranking.lexical import language_of, overlap
from tools.reading.markdown import parse, plain
from tools.reading.sentences import sentence_spans
from tools.records.outlook import Trend
from tools.records.request import Product

REPORT = "tips-trend-report.md"
PROJECT = "tips-project.json"
VALUE_MODEL = "tips-value-model.json"
SCOUT = ".metadata/trend-scout-output.json"
PORTFOLIO = "portfolio-context.json"
_SUMMARY = re.compile(
    r"(executive|management) summary|^(summary|\w*zusammenfassung|kurzfassung)|^(überblick|"
    r"overview)$",
    re.I,
)
_REGISTRY = re.compile(
    r"quellenregister|claims? registry|(references|sources|quellen(verzeichnis)?|"
    r"about this report|über diesen bericht)$",
    re.I,
)
_DIMENSIONS = {
    "externe-effekte": r"externe.effekte|external effects",
    "digitale-wertetreiber": r"digitale.wertetreiber|digital value drivers",
    "neue-horizonte": r"neue.horizonte|new horizons",
    "digitales-fundament": r"digitales.fundament|digital foundation",
}
_LINK = "\ue000"


class _Named(BaseModel):
    name: str


class _ValueModel(BaseModel):
    themes: list[_Named] = Field(validation_alias=AliasChoices("investment_themes", "themes"))


class _Candidate(BaseModel):
    name: str
    dimension: str = ""
    horizon: str = ""
    score: float = Field(validation_alias=AliasChoices("composite_score", "score"))
    keywords: list[str] | None = None
    source_url: str | None = None


class _Candidates(BaseModel):
    items: list[_Candidate]


class _Scout(BaseModel):
    tips_candidates: _Candidates


class _Product(BaseModel):
    name: str
    description: str | None = None
    features: list[_Named | str] | None = None


class _Portfolio(BaseModel):
    products: list[_Product | str]


def load(path: Path, shape: Any) -> Any:
    text = read_text(path)
    try:
        return TypeAdapter(shape).validate_python(parse_json(text))
    except ValidationError as error:
        raise BadInput(f"{path} is malformed: {explain(error)}. Correct that key.") from error
    except BadInput as error:
        raise BadInput(f"{path} cannot be read: {error}. Correct it.") from error


def read_portfolio(path: Path) -> list[Product]:
    """The products and their features, from JSON or from a list with one to a line."""
    if path.suffix.lower() != ".json":
        lines = (
            line.strip("-* \t").partition(":")
            for line in read_text(path).splitlines()
            if not line.startswith("#")
        )
        return [
            Product(name=name.strip(), description=rest.strip()) for name, _, rest in lines if name
        ]
    listed = [
        _Product(name=each) if isinstance(each, str) else each
        for each in load(path, _Portfolio).products
    ]
    features = [
        Product(name=f if isinstance(f, str) else f.name, description=each.name)
        for each in listed
        for f in each.features or ()
    ]
    return [
        *(Product(name=each.name, description=each.description or "") for each in listed),
        *features,
    ]


def read_project(folder: Path, report: Path | None, language: str | None) -> Dossier:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give the folder of a trend project.")
    text = read_text(report or folder / REPORT)
    load(folder / PROJECT, dict[str, Any])  # It misstates the language too often to be asked.
    expected = [theme.name for theme in load(folder / VALUE_MODEL, _ValueModel).themes]
    scouted = (
        load(folder / SCOUT, _Scout).tips_candidates.items if (folder / SCOUT).is_file() else []
    )
    parts = list(_parts(text))
    if not any(part.lines for part in parts):
        raise BadInput(f"{report or folder / REPORT} has no text. Give the report with --report.")
    top = list(chapters(parts, 2))
    numbered = {
        int(found[1]): c
        for c in top
        if (found := re.match(r"(\d+)\.\s", c.parts[0].title)) and c.lines
    }
    themes, missing = _match(expected, numbered)
    spoken = language_of(" ".join(line.text for part in parts for line in part.lines[:3]))
    others = [
        c
        for level in (2, 3)
        for c in chapters(parts, level)
        if c.lines and not any(c.parts[0] is p for t in themes for p in t.parts)
    ]
    return Dossier(
        is_trend=True,
        is_digest=bool(re.search("no synthesis|keine Synthese", text[:1000])),
        language=language or (spoken if spoken in ("en", "de") else "de"),
        parts=parts,
        summary=next(
            (c for c in others if c.parts[0].level == 2 and _SUMMARY.search(c.name)), None
        ),
        themes=themes,
        missing_themes=[(name, "") for name in missing],
        dimensions={
            key: c
            for key, pattern in _DIMENSIONS.items()
            for c in reversed(others)
            if re.search(pattern, c.name, re.I)
        },
        trends=[
            Trend(
                name=c.name,
                dimension=c.dimension,
                horizon=c.horizon.lower(),
                score=c.score,
                keywords=tuple(c.keywords or ()),
                url=c.source_url or "",
            )
            for c in scouted
        ],
        products=(
            [product.name for product in read_portfolio(folder / PORTFOLIO)]
            if (folder / PORTFOLIO).is_file()
            else []
        ),
    )


def _match(expected: list[str], numbered: dict[int, Chapter]) -> tuple[list[Chapter], list[str]]:
    """By name, then by likeness of spelling across languages, and last by number."""
    free, unmatched = dict(numbered), dict(enumerate(expected, 1))
    for likeness, least in ((overlap, 0.6), (_spelling, 0.6)):
        pairs = sorted(
            (
                (likeness(name, c.name), want, have)
                for want, name in unmatched.items()
                for have, c in free.items()
            ),
            reverse=True,
        )
        for score, want, have in pairs:
            if score >= least and want in unmatched and have in free:
                del unmatched[want], free[have]
    by_number = [want for want in unmatched if want in free]
    rest = [name for want, name in unmatched.items() if want not in by_number]
    # With a theme gone and the others renumbered, translated names are left over on both sides.
    spare = [chapter for have, chapter in free.items() if have not in by_number]
    rest.sort(key=lambda name: max((_spelling(name, chapter.name) for chapter in spare), default=0))
    return list(numbered.values()), rest[: max(0, len(rest) - len(spare))]


def _spelling(first: str, second: str) -> float:
    return fuzz.token_sort_ratio(first.lower(), second.lower()) / 100


def _parts(text: str) -> Iterator[Part]:
    """The report's parts up to its closing list of sources. Front matter keeps its line count."""
    text = re.sub(
        r"\A\s*---\n.*?\n---\n", lambda found: "\n" * found[0].count("\n"), text, flags=re.S
    )
    part = Part("", 1, "the opening")
    chapter = ""
    for node in _leaves(parse(text)):
        line = node.map[0] + 1 if node.map else 0
        bold = (
            next((child for child in node.children[0].children if plain(child)), None)
            if node.type == "paragraph"
            else None
        )
        labelled = (
            bold
            and bold.type == "strong"
            and label_of(plain(bold)) not in ("", "solutions")
            and node.parent
            and node.parent.is_root
        )
        if node.type == "heading" or labelled:
            title = plain(bold if labelled and bold else node).strip()
            level = int(node.tag[1]) if node.type == "heading" else 3
            if level <= 2 and _REGISTRY.match(title):
                break
            yield part
            chapter = title if level <= 2 else chapter
            part = Part(title, level, f"“{chapter}”, line {line}")
        if node.type != "heading":
            part.lines += _lines(node, f"“{chapter}”, line {line}")
    yield part


def _leaves(parent: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    for node in parent.children:
        yield from [node] if node.type in ("heading", "paragraph", "tr") else _leaves(node)


def _lines(node: SyntaxTreeNode, where: str) -> Iterator[Line]:
    links: list[str] = []

    def flatten(each: SyntaxTreeNode) -> str:
        if each.type == "link":
            links.append(str(each.attrs["href"]))
            # A label such as "IEA 2026" is the citation's, but a figure that is linked is the
            # text's.
            return (
                plain(each)
                if has_figure(plain(each)) and not plain(each).startswith("http")
                else ""
            ) + _LINK
        inner = "".join(map(flatten, each.children)) if each.children else plain(each)
        return inner + " " * (each.type in ("td", "th"))

    text = re.sub(r"https?://\S+", "", flatten(node))
    text = re.sub(
        rf"([.!?][”\"]?)((?:[\s;,]*{_LINK})+)", r"\2\1", text
    )  # A citation after the full stop.
    addresses = iter(links)
    for start, end in sentence_spans(text):
        cited = [next(addresses) for _ in range(text.count(_LINK, start, end))]
        citations = tuple(
            (
                Citation(url, publisher_of(url), kind_of_publisher(url))
                if "://" in url
                else Citation(url, url, "other")
            )
            for url in (each.partition("#")[0] for each in cited)
            if url
        )
        yield Line(
            " ".join(re.sub(rf"\s*{_LINK}", "", text[start:end]).split()),
            where,
            citations=citations,
        )
