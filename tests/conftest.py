"""Runs the built program as a user would, and reports each test to `make check` as TAP."""

import csv
import os
import pathlib
import subprocess

import pytest

SOURCE = pathlib.Path(__file__).resolve().parent.parent
PROGRAM = pathlib.Path(os.environ.get("SWEEP", SOURCE / "sweep")).resolve()

# Public meshes and series that may not be redistributed; tests that read them skip without them.
PUBLIC = SOURCE.parent / "shared"

long_running = pytest.mark.skipif("SWEEP_QUICK" in os.environ, reason="too slow under sanitizers")


class Sweep:
    """The program, started in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, code=0, **options):
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True, timeout=300, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def study(self, text, *arguments, figures=False, **options):
        """Writes study.ini and runs it into out/."""
        (self.folder / "study.ini").write_text(text, encoding="utf-8")
        drawing = [] if figures else ["--no-figures"]
        return self("study.ini", "--out", "out", *drawing, *arguments, **options)

    def rows(self, table, out="out", **wanted):
        """The rows of a CSV file whose cells equal `wanted`; numbers come back as floats."""
        with open(self.folder / out / f"{table}.csv", encoding="utf-8", newline="") as file:
            rows = [{name: parse(cell) for name, cell in row.items()}
                    for row in csv.DictReader(file)]
        return [row for row in rows if all(row[name] == wanted[name] for name in wanted)]

    def row(self, table, out="out", **wanted):
        (row,) = self.rows(table, out, **wanted)
        return row


def parse(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture
def sweep(tmp_path):
    return Sweep(tmp_path)


class TapReporter:
    def __init__(self):
        self.count = 0

    def emit(self, report):
        self.count += 1
        name = report.nodeid.replace("#", "")
        verdict = "not ok" if report.failed else "ok"
        print(f"{verdict} {self.count} - {name}{' # SKIP' if report.skipped else ''}")
        if report.failed:
            print("\n".join("# " + line for line in report.longreprtext.splitlines()))

    def pytest_collectreport(self, report):
        if not report.passed:
            self.emit(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.emit(report)

    def pytest_report_teststatus(self, report):
        return report.outcome, "", ""  # pytest's progress letters would break the lines

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


def pytest_configure(config):
    if "SWEEP_TAP" in os.environ:
        config.pluginmanager.register(TapReporter())
