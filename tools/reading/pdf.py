"""PDF."""

from tools.reading import pdf_lines
from tools.reading.blocks import assemble
from tools.reading.pdf_identity import identify
from tools.reading.pdf_layout import Layout
from tools.records.document import Document


def read_pdf(data: bytes) -> Document:
    pdf = pdf_lines.load(data)
    return assemble(Layout(pdf).blocks(), identify(pdf), pdf.page_count, pdf.problems)
