"""A report's fixed text, in English and German. Other languages get the English."""

_GERMAN = {
    "Executive Summary": "Zusammenfassung",
    "Introduction": "Einleitung",
    "Overview": "Überblick",
    "Comparative Analysis": "Vergleichende Analyse",
    "Gaps and Future Directions": "Lücken und künftige Forschung",
    "Conclusion": "Fazit",
    "Studies": "Studien",
    "Coverage": "Abdeckung",
    "References": "Quellen",
    "About this report": "Über diesen Bericht",
    "Limits of this run": "Grenzen dieses Durchlaufs",
    "Removed sentences": "Entfernte Sätze",
    "Open issues": "Offene Punkte",
    "Study": "Studie",
    "Design": "Design",
    "Sample": "Stichprobe",
    "Population": "Population",
    "Measure": "Messinstrument",
    "Effect": "Effekt",
    "Text": "Text",
    "Themes": "Themen",
    "Question": "Frage",
    "Sources": "Quellen",
    "Findings": "Befunde",
    "Other findings": "Weitere Befunde",
    "not found": "nicht gefunden",
    "full text": "Volltext",
    "abstract": "Abstract",
    "web page": "Webseite",
    "p.": "S.",
    "Inference": "Folgerung",
    "Disputed": "Umstritten",
    "supported": "belegt",
    "unsupported": "nicht belegt",
    "unchecked": "ungeprüft",
    "contradicted": "widerlegt",
    "Contents": "Inhalt",
    "Evidence": "Belege",
    "Close": "Schließen",
    "Back to the sentence": "Zurück zum Satz",
    "The run in pictures": "Der Durchlauf in Bildern",
    "Select a sentence to see the passage that it rests on.": (
        "Wählen Sie einen Satz, um die Textstelle zu sehen, auf der er beruht."
    ),
    "Evidence digest": "Evidenzübersicht",
    "Quotations verified; no synthesis.": "Zitate geprüft; keine Synthese.",
    "Question: {question}": "Frage: {question}",
    "{used} of the {read} sources read gave evidence.": (
        "{used} der {read} gelesenen Quellen lieferten Belege."
    ),
    "Each quotation is a source's own sentence, chosen by ranking and grouped by wording.": (
        "Jedes Zitat ist ein Satz aus der Quelle, per Ranking gewählt und nach Wortlaut gruppiert."
    ),
    "The themes are: {themes}.": "Die Themen: {themes}.",
    "Evidence on “{question}” was not found in the {read} sources read.": (
        "Belege zu „{question}“ wurden in den {read} gelesenen Quellen nicht gefunden."
    ),
    "{share:.0%} of the available text was read, chosen by relevance.": (
        "{share:.0%} des verfügbaren Textes wurden gelesen, ausgewählt nach Relevanz."
    ),
    "{count} sources could be read only as abstracts.": "{count} Quellen lagen nur als Abstract vor.",
    "{supported} of {total} claims are supported by the passage that they cite.": (
        "{supported} von {total} Aussagen sind durch die zitierte Textstelle belegt."
    ),
    "“Supported” means that the source says so, not that it is true.": (
        "„Belegt“ heißt, dass die Quelle es sagt, nicht, dass es wahr ist."
    ),
    "Verification: {status}, {score:.0f} of 100, after {revisions} revisions.": (
        "Prüfung: {status}, {score:.0f} von 100, nach {revisions} Überarbeitungen."
    ),
    "Written with {model}.": "Geschrieben mit {model}.",
    "This report did not pass verification. Check each marked sentence before you use it.": (
        "Dieser Bericht hat die Prüfung nicht bestanden. Prüfen Sie jeden markierten Satz."
    ),
    "Their sources contradict these sentences, so they were taken out.": (
        "Diese Sätze widersprechen ihren Quellen und wurden entfernt."
    ),
}


def say(language: str, english: str, **values: object) -> str:
    return (_GERMAN[english] if language.startswith("de") else english).format(**values)
