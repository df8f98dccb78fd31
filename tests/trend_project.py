"""A sound fictional trend project in either language, and the faults that can be planted in it."""

import json
import re

_TEXT = {
    "en": {
        "summary": "Executive Summary",
        "opening": "Together these forces point one way, because each needs the same data.",
        "dimensions": [
            "External Effects",
            "Digital Value Drivers",
            "New Horizons",
            "Digital Foundation",
        ],
        "themes": ["Leakage Control", "Smart Metering", "Cyber Security"],
        "elements": ["Why Change", "Why Now", "Why You", "Why Pay", "Next Steps"],
        "bridge": "This leads to",
        "change": [
            "Old pipes lose 23% of the supply",
            "Manual readings delay 41% of bills",
            "Attacks on plants rose by 48%",
        ],
        "now": [
            "The Flow Data Act requires registration by 2 August 2027",
            "Under the Flow Data Act, registration is due by August 2027",
            "The Flow Data Act requires audits by 1 March 2029",
        ],
        "you": "gives crews acoustic sensors with live analytics",
        "acting": [
            "An investment of €1.5 million pays for the sensors",
            "The rollout needs €4 million",
            "A budget of €600,000 covers monitoring",
        ],
        "waiting": [
            "Inaction risks fines of €2 million",
            "Each year of delay forgoes €900,000",
            "Doing nothing exposes €7 million in damage",
        ],
        "step": "Start a pilot in one district by March 2027.",
        "trend": "Drone Pipe Inspection",
        "registry": "Claims Registry",
    },
    "de": {
        "summary": "Zusammenfassung",
        "opening": (
            "Die Kräfte wirken zusammen, weil sie auf den gleichen Daten beruhen und nicht zu"
            " trennen sind."
        ),
        "dimensions": [
            "Externe Effekte",
            "Digitale Wertetreiber",
            "Neue Horizonte",
            "Digitales Fundament",
        ],
        "themes": ["Leckage-Kontrolle", "Intelligente Zähler", "Cyber-Sicherheit"],
        "elements": [
            "Warum Veränderung",
            "Warum jetzt",
            "Warum Sie",
            "Geschäftliche Auswirkungen",
            "Nächste Schritte",
        ],
        "bridge": "Das führt zu",
        "change": [
            "Alte Rohre verlieren 23 % der Menge",
            "Das Ablesen verzögert 41 % der Rechnungen",
            "Die Angriffe auf Werke stiegen um 48 %",
        ],
        "now": [
            "Das Flussdatengesetz verlangt die Registrierung bis zum 2. August 2027",
            "Nach dem Flussdatengesetz ist die Registrierung bis August 2027 fällig",
            "Das Flussdatengesetz verlangt Audits bis zum 1. März 2029",
        ],
        "you": "gibt den Trupps akustische Sensoren mit laufender Auswertung",
        "acting": [
            "Eine Investition von 1,5 Mio. € deckt die Sensoren",
            "Die Einführung braucht 4 Mio. €",
            "Ein Budget von 600.000 € deckt die Überwachung",
        ],
        "waiting": [
            "Bei Nichthandeln drohen 2 Mio. € Bußgeld",
            "Jedes Jahr Abwarten kostet 900.000 €",
            "Nichtstun riskiert 7 Mio. € Schaden",
        ],
        "step": "Ein Pilot in einem Bezirk startet bis März 2027.",
        "trend": "Drohnen-Rohrinspektion",
        "registry": "Quellenregister",
    },
}
_HOSTS = (
    "water.example.gov",
    "www.lab.example.edu",
    "www.reuters.com",
    "alpha.example",
    "beta.example",
)


def sound_report(language):
    text, links = _TEXT[language], iter(range(100))

    def cited(sentence):
        n = next(links)
        return f"{sentence} [Source 2025](https://{_HOSTS[n % 5]}/2025/page-{chr(97 + n)})."

    parts = [f"## {text['summary']}", f"{text['opening']} {'. '.join(text['themes'])}."]
    for number, name in enumerate(text["dimensions"]):
        parts += [
            f"## {name}",
            cited(text["trend"] if not number else name)
            + f" {text['bridge']} {text['themes'][number % 3]}.",
        ]
    for n, theme in enumerate(text["themes"]):
        bodies = [
            cited(text["change"][n]),
            cited(text["now"][n]),
            f"LeakLens {text['you']}.",
            f"{cited(text['acting'][n])} {cited(text['waiting'][n])}",
            f"1. {text['step']}",
        ]
        parts += [
            f"## {n + 1}. {theme}",
            *(
                f"### {label}\n\n{body}"
                for label, body in zip(text["elements"], bodies, strict=True)
            ),
        ]
    return (
        "\n\n".join([*parts, f"## {text['registry']}", "[x](https://alpha.example/a) " * 30]) + "\n"
    )


def write_project(folder, language, report):
    text = _TEXT[language]
    trends = [
        {"name": text["trend"], "dimension": "externe-effekte", "horizon": "act", "score": 0.9},
        {
            "name": "Quantum Pumps",
            "dimension": "neue-horizonte",
            "horizon": "act",
            "composite_score": 0.75,
        },
        {
            "name": "Orbital Reservoirs",
            "dimension": "neue-horizonte",
            "horizon": "observe",
            "score": 0.95,
        },
    ]
    (folder / ".metadata").mkdir(parents=True, exist_ok=True)
    for name, content in {
        "tips-project.json": {"language": "de"},
        "tips-value-model.json": {"investment_themes": [{"name": name} for name in text["themes"]]},
        ".metadata/trend-scout-output.json": {"tips_candidates": {"items": trends}},
        "portfolio-context.json": {
            "products": [{"name": "Suite", "features": [{"name": "LeakLens"}]}]
        },
    }.items():
        (folder / name).write_text(json.dumps(content), encoding="utf-8")
    (folder / "tips-trend-report.md").write_text(report, encoding="utf-8")


def _without_section(report, heading):
    return re.sub(rf"^## {heading}.*?(?=^## )", "", report, count=1, flags=re.S | re.M)


def _without_figures(report, text):
    head, rest = report.split("## 2. ")
    lines = [
        (
            line
            if line.startswith(("#", "1. "))
            else re.sub(r"(?<![/\w])(?<!Source )\d[\d.,]*", "", line)
        )
        for line in rest.split("\n")
    ]
    return head + "## 2. " + "\n".join(lines)


FAULTS = {
    "missing_theme": lambda report, text: _without_section(report, r"2\. "),
    "missing_summary": lambda report, text: _without_section(report, text["summary"]),
    "forcing_function_conflict": (
        lambda report, text: report.replace("2 August 2027", "2 August 2028").replace(
            "2. August 2027", "2. August 2028"
        )
    ),
    "duplicate_evidence": lambda report, text: report.replace(text["change"][2], text["change"][0]),
    "conflicting_numbers": lambda report, text: report.replace(
        text["change"][2], text["change"][0].replace("23", "37")
    ),
    "dominant_publisher": lambda report, text: report.replace(
        "//beta.example", "//news.alpha.example"
    ),
    "mostly_unquantified": _without_figures,
    "missing_trend": lambda report, text: report.replace(text["trend"], "Something"),
    "missing_contrast": lambda report, text: report.replace(text["waiting"][1], text["acting"][1]),
    "missing_portfolio_reference": lambda report, text: report.replace("LeakLens", "It", 1),
}


def planted(fault, language):
    return FAULTS[fault](sound_report(language), _TEXT[language])
