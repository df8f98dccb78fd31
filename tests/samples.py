"""Fictional material that several tests use."""

from pathlib import Path

from tests.doubles.services import Paper

ROOT = Path(__file__).parent.parent
LIBRARY = ROOT / "examples/library"
TRENDS = ROOT / "examples/trends"
QUESTION = "How much do street trees reduce summer heat, and what helps them to keep cooling?"
TREND_QUESTION = "Digital trends for water utilities"
GEMINI_KEY = "secret-gemini-key-123"
_PLACES = "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Ironwood Juniper Katsura Larch".split()


def papers(count=12):
    """Distinct papers on the question."""
    return [
        Paper(
            n + 1,
            f"Street trees and summer heat in {_PLACES[n % 12]}town, ward {n + 1}",
            f"We measured {20 + n} streets. In {_PLACES[n % 12]}town, street trees reduced summer"
            f" heat by {n + 2}% under {_PLACES[(n + 5) % 12].lower()} crowns. Watering helped"
            f" street trees to keep cooling, and improved survival by {n + 30}%.",
            authors=(f"Ada {_PLACES[n % 12]}son",),
        )
        for n in range(count)
    ]


def pdf(pages):
    """A PDF from pages of (text, size) lines, or (text, size, y) to place one."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        y, stream = 720, ""
        for text, size, *place in lines:
            y = y if place else y - size * 1.3
            escaped = text.replace("(", r"\(").replace(")", r"\)")
            stream += f"BT /F1 {size} Tf 72 {place[0] if place else y} Td ({escaped}) Tj ET\n"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}endstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0"
            f" R>>>>/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("latin-1")
