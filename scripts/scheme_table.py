#!/usr/bin/env python3
"""Renews the table in docs/schemes.md for `make manual`, which names the program."""

import pathlib
import re
import subprocess
import sys

SOURCE = pathlib.Path(__file__).resolve().parent.parent
PAGE = SOURCE / "docs/schemes.md"
HEADING = "| Name | Order | Family | Properties | Source |\n|---|---|---|---|---|\n"


def rows_of(listing: str) -> list[list[str]]:
    """Cuts each line where the words of the first one start."""
    heading, *lines = listing.splitlines()
    starts = [word.start() for word in re.finditer(r"\w+", heading)]
    return [[line[start:end].strip() for start, end in zip(starts, [*starts[1:], None])]
            for line in lines]


def renewed(page: str, listing: str) -> str:
    table = "".join(f"| `{name}` | {' | '.join(rest)} |\n" for name, *rest in rows_of(listing))
    before, after = page.split(HEADING)
    return before + HEADING + table + re.sub(r"\A(\|.*\n)*", "", after)


if __name__ == "__main__":
    printed = subprocess.check_output([sys.argv[1], "list", "schemes"], text=True)
    PAGE.write_text(renewed(PAGE.read_text(encoding="utf-8"), printed), encoding="utf-8")
