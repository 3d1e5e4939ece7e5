"""Data travels one way: the includes of src/ keep to the table in docs/extending.md."""

import graphlib
import re

import pytest
from conftest import SOURCE

TEXTS = {str(path.relative_to(SOURCE / "src")): path.read_text(encoding="utf-8")
         for path in (SOURCE / "src").rglob("*.[ch]")}
INCLUDES = {name: re.findall(r'^#include "(.+/.+)"', text, re.M) for name, text in TEXTS.items()}
MAY_USE = {folder: re.findall("`(.+?)`", cell) for folder, cell in re.findall(
    r"^\| `(\w+/)` \|.*\|(.*)\|$", (SOURCE / "docs/extending.md").read_text(), re.M)}


def folder_of(name):
    return name[:name.index("/") + 1]


def allowed(folder):
    """A folder brings all that it may use itself, and a single header brings nothing."""
    return (folder, *(name for used in MAY_USE.get(folder, []) for name in allowed(used)))


def test_each_folder_includes_only_what_it_may_use():
    assert len(TEXTS) > 100
    assert [(name, header) for name, headers in INCLUDES.items() for header in headers
            if not header.startswith(allowed(folder_of(name)))] == []


def test_no_folder_and_no_header_depends_on_itself():
    for graph in MAY_USE, INCLUDES:
        assert list(graphlib.TopologicalSorter(graph).static_order())  # a cycle raises


@pytest.mark.parametrize("header, folder",
                         [("<hdf5.h>", "store/"), ('"report/gnuplot.h"', "report/")])
def test_one_folder_alone_calls(header, folder):
    assert {folder_of(name) for name, text in TEXTS.items() if header in text} == {folder}


@pytest.mark.parametrize("header", MAY_USE["report/"][1:])
def test_what_the_report_borrows_brings_nothing_else(header):
    assert all(name.startswith("base/") for name in INCLUDES[header])
