"""References and markers in other tools' reports, and the reviewer on real trend projects."""

import shutil

from benchmarks.harness import arguments, citebound, environment, scratch_folder, table
from tools.reports.parsing import parse_report


def main(data, scratch):
    rows = []
    for path in sorted((data / "reports").iterdir()):
        report = parse_report(path.read_text(encoding="utf-8"))
        cited = [
            each
            for heading in report.headings
            for passage in heading.passages
            for s in passage.sentences
            for each in s.citations
        ]
        urls = {reference.url for reference in report.references}
        rows.append(
            [
                path.name,
                len(report.references),
                len(urls),
                len(cited),
                len(set(cited)),
                len(report.unresolved),
            ]
        )
    table(
        [
            "Report",
            "References",
            "Distinct URLs",
            "Citations",
            "References cited",
            "Unresolved markers",
        ],
        rows,
    )
    for name in ("german", "english"):
        project = shutil.copytree(
            data / "trend_projects" / name, scratch / name, copy_function=shutil.copyfile
        )
        for folder in (project, project / ".metadata"):
            folder.chmod(0o755)
        print(name, citebound(["review", project], environment(scratch)).data)


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(arguments(__doc__).data, scratch)
