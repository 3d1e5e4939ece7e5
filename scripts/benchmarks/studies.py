"""Whole studies of a solid, against the same study done the plain way."""

import csv
import functools
import math
from collections.abc import Iterator

from harness import FOLDER, Comparison, Timed, run_sweep

BOX = """
    [study]
    end_time = {end_time}
    [model]
    type = solid
    size = 2, 0.3, 0.3
    mesh = {mesh}
    material = {material}
    young = {young}
    poisson = 0.3
    density = 1
    clamp = xmin
    {load}
    [sweep]
    {sweep}
    """

GRAVITY = "gravity = 0, -9.81, 0"
PULSE = "load_on = xmax\nload = 0, -10 * (t < 0.025) * sin(pi * t / 0.025)^2, 0"


def run(study: str, table: str, column: str, count: int) -> Timed:
    """The answers are the logarithms of the column's first rows, so they differ by shares."""
    seconds = run_sweep(study, "--no-figures", columns=()).seconds
    with open(FOLDER / "results" / "study" / f"{table}.csv", newline="") as file:
        rows = list(csv.DictReader(file))[:count]
    return Timed(seconds, [math.log(float(row[column])) for row in rows])


def errors(study: str) -> Timed:
    return run(study, "runs", "error", 4)


def references() -> Iterator[Comparison]:
    for work, end_time, material, young, load in (
            ("a soft box under gravity", 0.5, "neo_hookean", 500, GRAVITY),
            ("a stiff box under a pulse", 0.05, "linear", 5e7, PULSE)):
        study = BOX.format(end_time=end_time, mesh="41x7x7", material=material, young=young,
                           load=load, sweep="scheme = newmark\nsteps = 20 .. 160")
        yield Comparison(f"An order study of {work}", "a `bdf2` reference",
                         functools.partial(errors, study),
                         functools.partial(errors, study + "[reference]\nscheme = bdf2"), 2, 0.05)


def sudden_load() -> Iterator[Comparison]:
    automatic, listed = (
        BOX.format(end_time=0.05, mesh="21x4x4", material="linear", young=5e8, load=GRAVITY,
                   sweep=f"scheme = generalized_alpha\n{steps}")
        for steps in ("dt = auto", "steps = 160 .. 40960"))
    yield Comparison("`dt = auto` under a sudden load", "halving the step to 40,960 steps",
                     functools.partial(errors, automatic), functools.partial(errors, listed),
                     5, 0.05)


def stability() -> Iterator[Comparison]:
    """At these strains `stvk` is the same material, but is not known to be linear."""
    linear, searched = (
        functools.partial(
            run, BOX.format(end_time=0.05, mesh="41x7x7", material=material, young=5e8,
                            load=GRAVITY, sweep="scheme = verlet\nsteps = 1")
            + "[reference]\nscheme = none\n[stability]\nmeasure = yes",
            "stability", "measured_dt", 1)
        for material in ("linear", "stvk"))
    yield Comparison("`[stability]` of a linear box", "the search for any material", linear,
                     searched, 10, 0.005)


def consistent_mass() -> Iterator[Comparison]:
    """The two masses differ by an error of the mesh."""
    for degree, steps, target in (1, 2000, 0.5), (2, 1000, 0.2):
        consistent, lumped = (
            functools.partial(run_sweep, BOX.format(
                end_time=0.02, mesh="41x7x7", material="neo_hookean", young=500,
                load=f"{GRAVITY}\ndegree = {degree}\nmass_matrix = {mass}",
                sweep=f"scheme = verlet\nsteps = {steps}") + "[reference]\nscheme = none",
                "--no-figures")
            for mass in ("consistent", "lumped"))
        yield Comparison(f"`verlet` with a consistent mass, on 41x7x7 at degree {degree}",
                         "a lumped mass", consistent, lumped, target, 1e-5)


def coupled_stages() -> Iterator[Comparison]:
    """The schemes differ by the error of `newmark`."""
    for material in "linear", "neo_hookean":
        gauss4, radau5, newmark = (
            functools.partial(run_sweep, BOX.format(
                end_time=0.5, mesh="41x7x7", material=material, young=500, load=GRAVITY,
                sweep=f"scheme = {scheme}\nsteps = 100") + "[reference]\nscheme = none",
                "--no-figures")
            for scheme in ("gauss4", "radau5", "newmark"))
        for name, ours, target in ("gauss4", gauss4, 0.6), ("radau5", radau5, 0.2):
            yield Comparison(f"`{name}` on 41x7x7, `{material}`", "`newmark` at the same steps",
                             ours, newmark, target, 1e-3)


def whole_studies() -> Iterator[Comparison]:
    yield from references()
    yield from sudden_load()
    yield from stability()
    yield from consistent_mass()
    yield from coupled_stages()
