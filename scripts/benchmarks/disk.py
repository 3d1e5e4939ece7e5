"""What a large study leaves on disk. Its row has megabytes in place of seconds."""

import csv
import subprocess
from collections.abc import Iterator

from harness import FOLDER, TOP, Comparison, Timed, run_sweep

RELEASED_MEGABYTES = 684
COLUMNS = "x", "energy_error"
STUDY = f"""
[study]
end_time = 10
[model]
type = pendulum
[sweep]
scheme = verlet, rk4
dt = auto
position = {", ".join(str(0.05 + 2.95 * i / 999) for i in range(1000))}
"""


def computed() -> Timed:
    return Timed(RELEASED_MEGABYTES, run_sweep(STUDY, "--no-figures", columns=COLUMNS).answers)


def read_back() -> Timed:
    """A second call works the energy errors out from the samples that the first one stored."""
    folder = FOLDER / "results" / "study"
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    done = subprocess.run([TOP / "sweep", "study.ini", "--no-figures"], cwd=FOLDER, text=True,
                          capture_output=True, check=True)
    with open(folder / "runs.csv", newline="") as file:
        answers = [float(row[column]) for row in csv.DictReader(file) for column in COLUMNS
                   if row["role"] == "run"]
    return Timed(size / 1e6, answers if "Runs: 0 computed" in done.stderr else [])


def angles() -> Iterator[Comparison]:
    yield Comparison("An order study over 1,000 angles: megabytes on disk", "Version 0.1.0",
                     read_back, computed, target=3, tolerance=0)
