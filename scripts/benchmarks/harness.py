"""Builds the peers, runs programs, and prints one row for each comparison."""

import csv
import functools
import os
import pathlib
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

TOP = pathlib.Path(__file__).resolve().parents[2]
SCRATCH = tempfile.TemporaryDirectory(prefix="sweep-bench-")
FOLDER = pathlib.Path(SCRATCH.name)
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Timed:
    seconds: float
    answers: list[float]


def joined(parts: Sequence[Timed]) -> Timed:
    return Timed(sum(part.seconds for part in parts),
                 [answer for part in parts for answer in part.answers])


def difference(first: Timed, second: Timed) -> float:
    """The largest between two lists of answers; infinite unless all are there and finite."""
    gaps = [abs(a - b) for a, b in zip(first.answers, second.answers)]
    is_whole = len(first.answers) == len(second.answers) > 0 and all(gap >= 0 for gap in gaps)
    return max(gaps) if is_whole else float("inf")


@functools.cache
def build_peer(name: str, *flags: str) -> pathlib.Path:
    program = pathlib.Path(tempfile.mkdtemp(dir=FOLDER)) / name
    subprocess.run(["cc", "-O3", "-march=native", TOP / "scripts" / "peers" / f"{name}.c",
                    "-o", program, *flags, "-lm"], check=True)
    return program


def run_peer(program: pathlib.Path, *arguments: object) -> Timed:
    """A peer prints its own seconds, without its start-up, and then its answer."""
    done = subprocess.run([program, *map(str, arguments)], env=ONE_THREAD, text=True,
                          capture_output=True, check=False)
    if done.returncode != 0:
        return Timed(float("inf"), [])
    seconds, *answers = map(float, done.stdout.split())
    return Timed(seconds, answers)


def run_sweep(study: str, *options: str, jobs: int | None = 1,
              columns: Sequence[str] = ("x", "y")) -> Timed:
    """Times the whole process, with nothing to reuse. The answers are in the order of runs.csv."""
    (FOLDER / "study.ini").write_text(study)
    shutil.rmtree(FOLDER / "results", ignore_errors=True)
    start = time.perf_counter()
    subprocess.run([TOP / "sweep", "study.ini", *options, *(["--jobs", str(jobs)] if jobs else [])],
                   cwd=FOLDER, capture_output=True, check=True)
    seconds = time.perf_counter() - start
    with open(FOLDER / "results" / "study" / "runs.csv", newline="") as file:
        return Timed(seconds, [float(row[column]) for row in csv.DictReader(file)
                               if row["role"] in ("run", "reference") for column in columns])


@dataclass
class Comparison:
    work: str
    against: str
    ours: Callable[[], Timed]
    theirs: Callable[[], Timed]
    target: float
    tolerance: float = 1e-7


def compare(comparison: Comparison) -> bool:
    """Takes turns for a few seconds and keeps the best of each. False if the answers differ."""
    ours: list[Timed] = []
    theirs: list[Timed] = []
    while len(theirs) < 15 and sum(timed.seconds for timed in theirs) < 5:
        theirs.append(comparison.theirs())
        ours += [comparison.ours() for _ in range(3 if comparison.target >= 10 else 1)]
    our_time = min(timed.seconds for timed in ours)
    their_time = min(timed.seconds for timed in theirs)
    gap = difference(ours[0], theirs[0])
    ratio = their_time / our_time
    is_equal = gap <= comparison.tolerance
    remark = "" if ratio >= comparison.target else " (missed)"
    print(f"| {comparison.work} | {comparison.against} | {our_time:.3g} | {their_time:.3g} "
          f"| {ratio:.3g} | {comparison.target:g}{remark} "
          f"| {gap:.0e}{'' if is_equal else ' (NOT EQUAL)'} |", flush=True)
    return is_equal


def print_header() -> None:
    print("| Work | Against | sweep (s) | Peer (s) | Ratio | Target | Answers differ by |")
    print("|---|---|---|---|---|---|---|")
