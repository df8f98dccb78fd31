"""A page as LaTeX, for XeLaTeX and Biber, citing the entries of a `.bib` file."""

import re
from collections.abc import Sequence

from tools.render.citations import pages_by_source
from tools.render.escaping import latex
from tools.render.page import Grid, Line, Page

_PACKAGES = {
    "numbered": r"\usepackage[style=numeric,sorting=none]{biblatex}",
    "apa": r"\usepackage[style=apa]{biblatex}",
    "chicago": r"\usepackage[authordate]{biblatex-chicago}",
    "mla": r"\usepackage[style=mla]{biblatex}",
    "ieee": r"\usepackage[style=ieee]{biblatex}",
    "vancouver": r"\usepackage[style=vancouver]{biblatex}",
}
_SECTIONS = {2: "section", 3: "subsection"}
# The default font has no Greek letters or mathematical signs, and would drop them silently.
_SYMBOLS = {
    **dict(
        zip(
            "αβγδεηθκλμπρστφχω",
            "alpha beta gamma delta epsilon eta theta kappa lambda mu pi rho sigma tau phi chi"
            " omega".split(),
            strict=True,
        )
    ),
    "Δ": "Delta",
    "∆": "Delta",
    "Σ": "Sigma",
    "Ω": "Omega",
    "≤": "leq",
    "≥": "geq",
    "≈": "approx",
    "∼": "sim",
}


def _text(text: str) -> str:
    return "".join(
        rf"\ensuremath{{\{_SYMBOLS[c]}}}" if c in _SYMBOLS else c
        for c in latex(text.replace("‐", "-"))
    )


def render_latex(page: Page, style: str, bib_file: str) -> str:
    """BibLaTeX cannot read a user's CSL file, so in that style the citations are set as text."""
    package = _PACKAGES.get(style)

    def sentences(lines: Sequence[Line]) -> str:
        return " ".join(_line(line, bool(package)) for line in lines)

    body = [
        rf"\noindent\colorbox{{yellow}}{{\textbf{{LOW CONFIDENCE.}}}} {_text(page.warning)}"
        * bool(page.warning),
        rf"\emph{{{_text(page.subtitle)}}}",
    ]
    for chapter in page.chapters:
        body.append(rf"\{_SECTIONS.get(chapter.level, 'subsubsection')}*{{{_text(chapter.title)}}}")
        for block in chapter.blocks:
            if isinstance(block, Grid):
                width = rf"\dimexpr\linewidth/{len(block.heads)}-2\tabcolsep"
                column = rf">{{\raggedright\arraybackslash}}p{{{width}}}"
                head = " & ".join(rf"\textbf{{{_text(each)}}}" for each in block.heads)
                rows = "".join(
                    "{}" + " & ".join(map(sentences, row)) + " \\\\\n" for row in block.rows
                )
                body.append(
                    f"{{\\footnotesize\\begin{{longtable}}{{{column * len(block.heads)}}}\n{head}"
                    f" \\\\ \\hline\\endhead\n{rows}\\end{{longtable}}}}"
                )
                continue
            text = rf"\textbf{{{_text(block.label)}}} " * bool(block.label) + sentences(block.lines)
            body.append(
                f"\\begin{{itemize}}\n\\item{{}} {text}\n\\end{{itemize}}" if block.item else text
            )
    if package:
        body.append(rf"\printbibliography[title={{{_text(page.references_title)}}}]")
    else:
        body += [
            rf"\section*{{{_text(page.references_title)}}}",
            *(_text(f"{e.text} {e.link or ''}") for e in page.references),
        ]
    content = "\n\n".join(filter(None, body)).replace("\\end{itemize}\n\n\\begin{itemize}\n", "")
    has_chinese = re.search(
        "[\u3400-\u9fff]", page.title + content + "".join(each.text for each in page.references)
    )
    preamble = [
        "% Compile with xelatex, then biber, then xelatex.",
        r"\documentclass[11pt]{article}",
        r"\usepackage[margin=2.4cm]{geometry}",
        r"\usepackage{fontspec,longtable,array,xcolor,parskip}",
        r"\usepackage{xeCJK}" * bool(has_chinese),
        *(
            [
                r"\usepackage[american]{babel}",
                r"\usepackage{csquotes}",
                package,
                rf"\addbibresource{{{bib_file}}}",
            ]
            if package
            else []
        ),
        r"\usepackage[hidelinks]{hyperref}",
        rf"\title{{{_text(page.title)}}}\author{{}}\date{{}}",
    ]
    return "\n".join(
        [
            *filter(None, preamble),
            r"\begin{document}",
            r"\maketitle",
            "",
            content,
            r"\end{document}",
            "",
        ]
    )


def _line(line: Line, cites: bool) -> str:
    keys = "".join(
        f"[{', '.join(map(str, pages))}]" * bool(pages) + f"{{{source}}}"
        for source, pages in pages_by_source(line.cited).items()
    )
    citation = rf"\parencites{keys}\relax{{}}" if cites and keys else _text(line.citation)
    wrappers = {
        "text": "{}",
        "aside": r"\emph{{{}}}",
        "mark": r"\colorbox{{yellow}}{{\textbf{{{}}}}}",
    }
    return " ".join(wrappers[style].format(text) for style, text in line.pieces(_text, citation))
