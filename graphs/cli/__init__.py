"""The command line. Commands import their work late, so that `--help` answers at once."""

import io
import logging
import sys

import typer

from graphs.cli import checking, research, setup

app = typer.Typer(
    help="Research reports in which every factual sentence is checked against its source.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    research.run,
    research.resume,
    research.literature,
    checking.audit,
    checking.verify,
    checking.review,
    checking.trigger,
    checking.corpus,
    setup.export,
    setup.doctor,
    setup.mcp,
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A legacy console cannot show every character.
            stream.reconfigure(errors="replace")
    logging.getLogger("tools").addHandler(logging.StreamHandler())
    app(prog_name="citebound")
