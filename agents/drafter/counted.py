"""The parts of a draft that code writes: the study table, and the count of sources."""

from collections.abc import Callable, Mapping

from agents.drafter.material import Material
from tools.records.draft import Cell, Sentence, Table, method
from tools.records.evidence import Aspect
from tools.records.work import Source


def study_table(
    material: Material, aspects: Mapping[str, Aspect], extra: Mapping[str, Callable[[Source], str]]
) -> Table:
    """A row for each source. Each cell of `aspects` is one fact, and cites it."""

    def cell(source: Source, aspect: Aspect) -> Cell:
        if not (fact := material.detail(source.id, aspect)):
            return (method(material.say("not found")),)
        return (Sentence(text=fact.statement, kind="cell", fact_ids=(fact.id,)),)

    rows = [
        (
            (method(source.work.label),),
            *(cell(source, aspect) for aspect in aspects.values()),
            *((method(describe(source)),) for describe in extra.values()),
        )
        for source in sorted(material.sources, key=lambda source: source.work.label)
    ]
    return Table(heads=tuple(map(material.say, ("Study", *aspects, *extra))), rows=tuple(rows))


def scope(material: Material) -> Sentence:
    used, read = len(material.sources), len(material.ledger.read)
    return method(
        material.say("{used} of the {read} sources read gave evidence.", used=used, read=read)
    )
