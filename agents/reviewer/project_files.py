"""The files that make a trend run's folder a project that `review` reads."""

from agents.reviewer import project
from tools.records.base import FORMAT
from tools.records.outlook import Outlook
from tools.records.request import Request
from tools.runs.files import as_json


def project_files(request: Request, language: str, outlook: Outlook, report: str) -> dict[str, str]:
    """`report` is the Markdown with inline links."""
    references: dict[int, str] = {}
    for trend in outlook.trends:
        stem = f"{trend.dimension}/{trend.horizon}/"
        references[id(trend)] = (
            f"{stem}{sum(each.startswith(stem) for each in references.values()) + 1}"
        )
    themes = [
        {
            "name": theme.name,
            "value_chains": [
                {
                    "members": [
                        {"candidate_ref": references[id(t)], "name": t.name} for t in theme.trends
                    ]
                }
            ],
        }
        for theme in outlook.themes
    ]
    items = [
        trend.model_dump(include={"name", "dimension", "horizon", "score", "fact_ids"})
        for trend in outlook.trends
    ]
    data: dict[str, dict[str, object]] = {
        project.PROJECT: {
            "language": language,
            "industry": {"primary": request.industry},
            "region": request.region,
            "research_topic": request.question,
        },
        project.VALUE_MODEL: {"investment_themes": themes},
        project.SCOUT: {"tips_candidates": {"items": items}},
    }
    if request.products:
        data[project.PORTFOLIO] = {
            "products": [product.model_dump() for product in request.products]
        }
    return {project.REPORT: report} | {
        name: as_json({"format": FORMAT, **content}) for name, content in data.items()
    }
