"""Comparisons on small models. Both sides count the integration alone, without start-up."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from harness import Comparison, Timed, build_peer, run_peer, run_sweep

Setting = TypeVar("Setting")

KEPLER = "type = kepler\neccentricity = 0.6"
KEPLER_START = (0.4, 0)
PENDULUM = "type = pendulum\nposition = 1"
FORMULA = "type = formula\ncoordinates = q\npotential = 9.81*(1 - cos(q))\nposition = 1"
OWN_RK4 = """
    [scheme own]
    family = runge_kutta
    a = 0, 0, 0, 0,  1/2, 0, 0, 0,  0, 1/2, 0, 0,  0, 0, 1, 0
    b = 1/6, 1/3, 1/3, 1/6
    """


def ours(model: str, scheme: str, end_time: float, steps: int,
         columns: Sequence[str] = ("x", "y")) -> Timed:
    study = f"""
        [study]
        end_time = {end_time!r}
        [sweep]
        scheme = {scheme}
        steps = {steps}
        [reference]
        scheme = none
        [model]
        {model}
        """
    seconds, *answers = run_sweep(study, "--no-figures", columns=("seconds", *columns)).answers
    return Timed(seconds, answers)


def loosest(run: Callable[[Setting], Timed], settings: Sequence[Setting]) -> Setting:
    """Of settings from tight to loose, the last before one that misses the orbit's start by 1e-6.

    A looser one may hit it again, but only by luck."""
    misses = (math.dist(run(setting).answers, KEPLER_START) > 1e-6 for setting in settings[1:])
    return next(setting for setting, next_misses in zip(settings, misses) if next_misses)


def kepler() -> Iterator[Comparison]:
    program = build_peer("gsl_kepler", "-fno-math-errno", "-lgsl")

    # GSL takes each step as two halves, so twice its count of steps gives the same answer.
    yield Comparison("`rk4`, 100 Kepler orbits in 1,000,000 steps", "GSL's `rk4`",
                     lambda: ours(KEPLER, "rk4", 200 * math.pi, 1_000_000),
                     lambda: run_peer(program, "rk4", 100, 500_000), 1, 1e-9)

    splitting = functools.partial(ours, KEPLER, "blanes_casas8", 2000 * math.pi)
    adaptive = functools.partial(run_peer, program, "rk8pd", 1000)
    steps = loosest(splitting, range(90_000, 0, -1000))
    tolerance = loosest(adaptive, [1e-13 * 1.1**k for k in range(100)])
    yield Comparison(f"An error of 1e-6 after 1,000 Kepler orbits, by `blanes_casas8` in {steps:,} "
                     "steps", f"GSL's `rk8pd` at {tolerance:.1e}", lambda: splitting(steps),
                     lambda: adaptive(tolerance), 1.2, 2e-6)


def own_against_built_in() -> Iterator[Comparison]:
    def swing(model: str, scheme: str) -> "functools.partial[Timed]":
        return functools.partial(ours, model, scheme, 10, 1_000_000, ("x", "vx"))

    for scheme in "verlet", "rk4", "bdf2":
        yield Comparison(f"A formula pendulum, `{scheme}`", "The built-in pendulum",
                         swing(FORMULA, scheme), swing(PENDULUM, scheme), 0.333, 1e-12)
    yield Comparison("`rk4` typed as a table", "The built-in `rk4`",
                     swing(PENDULUM + OWN_RK4, "own"), swing(PENDULUM, "rk4"), 0.95, 0)
