"""What the benchmarks share: their command line and their output."""

import argparse
from pathlib import Path


def arguments(description, **options):
    """Parse --data and the given options, each with its default."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    for name, default in options.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    return parser.parse_args()


def table(head, rows):
    """Print a Markdown table."""
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def share(count, total):
    return f"{count / total:.1%} ({count}/{total})" if total else "none"
