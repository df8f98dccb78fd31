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
    "PRISMA 2020 flow": "PRISMA-2020-Flussdiagramm",
    "Identification": "Identifikation",
    "Screening": "Vorauswahl",
    "Included": "Eingeschlossen",
    "Records identified": "Gefundene Einträge",
    "Duplicates removed": "Entfernte Duplikate",
    "Not screened": "Nicht gesichtet",
    "Records screened": "Gesichtete Einträge",
    "Records excluded": "Ausgeschlossene Einträge",
    "Reports sought for retrieval": "Gesuchte Volltexte",
    "Not retrieved": "Nicht beschafft",
    "kept, and assessed on the record": "behalten, anhand des Eintrags geprüft",
    "Reports assessed for eligibility": "Auf Eignung geprüft",
    "Reports excluded": "Ausgeschlossene Berichte",
    "Sources included": "Eingeschlossene Quellen",
    "State of the Evidence": "Stand der Evidenz",
    "Well supported": "Gut belegt",
    "Unknown": "Unbekannt",
    "Independent sources": "Unabhängige Quellen",
    "Completeness": "Vollständigkeit",
    "Confidence": "Vertrauen",
    "high": "hoch",
    "medium": "mittel",
    "low": "niedrig",
    "Against this:": "Dagegen:",
    "(Similar wording in {sources}.)": "(Ähnlich in {sources}.)",
    "Whether the sources disagree was not assessed.": (
        "Ob sich die Quellen widersprechen, wurde nicht geprüft."
    ),
    "No disagreement between sources was found.": "Kein Widerspruch zwischen Quellen gefunden.",
    "Reported by {count} independent sources, of the {total} that gave evidence.": (
        "Berichtet von {count} unabhängigen Quellen; {total} lieferten Belege."
    ),
    "“{question}” rests on a single source.": "„{question}“ stützt sich auf eine einzige Quelle.",
    "Trend report": "Trendbericht",
    "External Effects": "Externe Effekte",
    "Digital Value Drivers": "Digitale Wertetreiber",
    "New Horizons": "Neue Horizonte",
    "Digital Foundation": "Digitales Fundament",
    "Which regulation, market shifts and other outside forces bear on {subject}?": (
        "Welche Regulierung und welche Marktkräfte wirken auf {subject}?"
    ),
    "Which digital technologies create value for {subject}, at what cost and return?": (
        "Welche digitalen Technologien schaffen Wert für {subject}, zu welchen Kosten?"
    ),
    "Which new business models and markets are opening for {subject}?": (
        "Welche neuen Geschäftsmodelle und Märkte entstehen für {subject}?"
    ),
    "Which data, security, infrastructure and skills are needed for {subject}?": (
        "Welche Daten, Sicherheit und Kompetenzen sind nötig für {subject}?"
    ),
    "Why Change": "Warum Veränderung",
    "Why Now": "Warum jetzt",
    "Why You": "Warum Sie",
    "Why Pay": "Geschäftliche Auswirkungen",
    "Cost of acting": "Kosten des Handelns",
    "Cost of not acting": "Kosten des Nichthandelns",
    "Next Steps": "Nächste Schritte",
    "Trend": "Trend",
    "Horizon": "Horizont",
    "Score": "Wert",
    "Theme": "Thema",
    "forecast": "Prognose",
    "reported": "berichtet",
    "undated": "undatiert",
    "By {quarter}:": "Bis {quarter}:",
    "For: {audience}.": "Für: {audience}.",
    "Trends: {trends}.": "Trends: {trends}.",
    "These trends lead to: {themes}.": "Diese Trends führen zu: {themes}.",
    "No trend in this dimension was found in the {read} sources read.": (
        "In den {read} gelesenen Quellen wurde kein Trend dieser Dimension gefunden."
    ),
    "This theme's evidence has nothing on this.": (
        "Die Belege zu diesem Thema enthalten dazu nichts."
    ),
    "This theme's evidence has no figure for this cost.": (
        "Die Belege zu diesem Thema beziffern diese Kosten nicht."
    ),
    "A digest gives no advice. Why Now has any dates in the evidence.": (
        "Eine Übersicht gibt keinen Rat. Belegte Termine stehen unter „Warum jetzt“."
    ),
    "Deepening": "Vertiefung",
    "Iteration": "Iteration",
    "Questions": "Fragen",
    "Gaps filled": "Geschlossene Lücken",
    "Decision": "Entscheidung",
    "Total": "Gesamt",
    "Open gaps: {count}": "Offene Lücken: {count}",
    "Draft": "Entwurf",
    "Findings by source and theme": "Befunde nach Quelle und Thema",
    "Coverage by iteration": "Abdeckung je Iteration",
    "Verification score by revision": "Prüfwert je Überarbeitung",
    "The evidence of this run does not cover that. To research it, begin with {command}.": (
        "Die Belege dieses Durchlaufs decken das nicht ab. Neue Recherche: mit {command} beginnen."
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
    "{count} sources could be read only as abstracts.": (
        "{count} Quellen lagen nur als Abstract vor."
    ),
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
