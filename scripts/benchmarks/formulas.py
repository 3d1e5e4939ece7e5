"""Formulas against the same steps written in C, and against heyoka's Taylor method.

heyoka is optional: HEYOKA_PYTHON names a Python that has conda-forge's heyoka.py."""

import functools
import math
import os
import pathlib
import resource
from collections.abc import Iterator

from harness import TOP, Comparison, Timed, build_peer, run_peer, run_sweep

COUNT = 1000
FORMULA = "type = formula\ncoordinates = "
HENON_HEILES = FORMULA + "x, y\npotential = (x^2 + y^2)/2 + x^2*y - y^3/3\n"
HENON = HENON_HEILES + "position = 0, 0.1\nvelocity = sqrt(0.24 + 0.002/3), 0"
HENONS = HENON_HEILES + "position = 0, start\nvelocity = 0.3, 0"
KEPLER = FORMULA + "x, y\npotential = -1/sqrt(x^2 + y^2)\nposition = 0.4, 0\nvelocity = 0, 2"
PENDULUMS = FORMULA + "x\npotential = 9.81*(1 - cos(x))\nposition = start"
BUILT_IN_PENDULUMS = "type = pendulum\nposition = start"


def chain() -> str:
    names = [f"q{i}" for i in range(1, COUNT + 1)]
    stretches = [f"({right} - {left})" for left, right in zip(["0", *names], [*names, "0"])]
    return (FORMULA + ", ".join(names)
            + "\npotential = " + " + ".join(f"{d}^2/2 + {d}^4/4" for d in stretches)
            + "\nposition = " + ", ".join(f"2*sin({i + 1}*pi/{COUNT + 1})" for i in range(COUNT)))


def starts(first: float, last: float) -> str:
    values = (first + (last - first) * i / (COUNT - 1) for i in range(COUNT))
    return f"\nstart = {', '.join(map(repr, values))}\n[constants]\nstart = {first}"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(model: str, runs: str, end_time: float, is_whole: bool, *columns: str) -> Timed:
    """The CPU time of the whole call, with its start and its files; or of the runs alone."""
    study = (f"[study]\nend_time = {end_time!r}\n[model]\n{model}\n[reference]\nscheme = none\n"
             f"[sweep]\n{runs}\n")
    before = children_seconds()
    timed = run_sweep(study, "--no-figures", columns=("seconds", *columns))
    width = len(columns) + 1
    return Timed(children_seconds() - before if is_whole else sum(timed.answers[::width]),
                 [answer for i, answer in enumerate(timed.answers) if i % width])


def compiled() -> Iterator[Comparison]:
    program = build_peer("compiled", "-ffast-math", "-lmvec")
    for work, name, model, more, steps, end_time, is_whole, target in [
            ("Henon-Heiles", "henon", HENON, "", 5_000_000, 10_000, False, 1 / 1.5),
            ("Henon-Heiles", "henon", HENON, "", 5_000_000, 10_000, True, 1 / 1.5),
            ("a chain of 1,000", "chain", chain(), "", 50_000, 1000, False, 1 / 3),
            ("a chain of 1,000", "chain", chain(), "", 50_000, 1000, True, 1 / 3),
            ("1,000 Henon-Heiles runs", "henons", HENONS, starts(0, 0.2), 20_000, 100, False,
             1 / 3),
            ("1,000 pendulums", "pendulums", PENDULUMS, starts(0.05, 3), 20_000, 100, False,
             1 / 3)]:
        runs = f"scheme = verlet\nsteps = {steps}{more}"
        yield Comparison(
            f"`verlet`, {work} as a formula, {steps:,} steps" + ", the whole call" * is_whole,
            "Compiled C", functools.partial(ours, model, runs, end_time, is_whole, "x"),
            functools.partial(run_peer, program, name, steps, end_time), round(target, 2), 1e-7)


def heyoka(python: str, is_whole: bool, *arguments: object) -> Timed:
    timed = run_peer(pathlib.Path(python), TOP / "scripts/peers/heyoka_orbits.py", *arguments)
    integrating, *ends = timed.answers or [math.inf]
    return Timed(integrating + (timed.seconds if is_whole else 0), ends)


def taylor() -> Iterator[Comparison]:
    python = os.environ.get("HEYOKA_PYTHON")
    if not python:
        return
    # Each row has our tolerance and heyoka's, and ends with how far the answers may differ.
    for work, name, model, end_time, own, other, is_whole, within in [
            ("Henon-Heiles to t = 10,000", "henon", HENON, 1e4, 1e-13, 1e-13, False, 2e-9),
            ("Henon-Heiles to t = 300,000", "henon", HENON, 3e5, 1e-15, 1e-15, False, 1e-6),
            ("1,000 Kepler orbits", "kepler", KEPLER, 2e3 * math.pi, 1e-14, 1e-14, False, 2e-8),
            ("1,000 Kepler orbits", "kepler", KEPLER, 2e3 * math.pi, 1e-14, 1e-14, True, 2e-8),
            ("30,000 Kepler orbits", "kepler", KEPLER, 6e4 * math.pi, 1e-15, 1e-15, False, 1e-5)]:
        runs = f"scheme = taylor\ntolerance = {own}"
        yield Comparison(
            f"`taylor`, {work}" + ", the whole call" * is_whole,
            "heyoka" + ", compiling included" * is_whole,
            functools.partial(ours, model, runs, end_time, is_whole, "x", "y"),
            functools.partial(heyoka, python, is_whole, name, end_time, other), 1, within)
    runs = "scheme = blanes_casas8\nsteps = 1000" + starts(0.05, 3)
    for kind, model, is_whole in [("built in", BUILT_IN_PENDULUMS, False),
                                  ("as a formula", PENDULUMS, False),
                                  ("as a formula, the whole call", PENDULUMS, True)]:
        yield Comparison(
            f"1,000 pendulums within 1e-8 by `blanes_casas8`, {kind}",
            "heyoka in batches" + ", compiling included" * is_whole,
            functools.partial(ours, model, runs, 100, is_whole, "x"),
            functools.partial(heyoka, python, is_whole, "pendulums", 100, 1e-12),
            1 if is_whole else 2, 1e-8)
