"""Comparisons on the cantilever of configs/beam_order.ini."""

import functools
from collections.abc import Iterator, Sequence

from harness import (TOP, Comparison, Timed, build_peer, difference, joined, run_peer, run_sweep)

STEPS = (0.02, 0.01, 0.005, 0.0025)
SCHEMES = ("backward_euler", "bdf2")
NINE_RUNS = [(scheme, dt) for scheme in SCHEMES for dt in STEPS] + [("bdf2", 0.0003125)]
NAMED_REFERENCE = "scheme = bdf2\ndt = 0.0003125"
SUNDIALS = ("-lsundials_arkode", "-lsundials_nvecserial")


def study(mesh: str, steps: Sequence[float] = STEPS, schemes: Sequence[str] = SCHEMES,
          reference: str = "scheme = none", end_time: float = 0.5,
          keys: str = "young = 500\npoisson = 0.4\npenalty = 1e7") -> str:
    return f"""
        [study]
        end_time = {end_time}
        [model]
        type = solid
        size = 2, 0.3
        material = macklin_mueller
        density = 1
        gravity = 0, -9.8
        clamp = xmin
        {keys}
        [sweep]
        mesh = {mesh}
        scheme = {", ".join(schemes)}
        dt = {", ".join(map(str, steps))}
        [reference]
        {reference}
        """


def ours(text: str, jobs: int = 1) -> "functools.partial[Timed]":
    return functools.partial(run_sweep, text, "--no-figures", jobs=jobs)


def textbook(mesh: str, runs: Sequence[tuple[str, float]], end_time: float = 0.5,
             flags: Sequence[str] = ()) -> Timed:
    """With whichever of its two solvers is faster on this mesh."""
    program = build_peer("textbook", *flags, "-lcholmod", "-llapack")
    solver = min("band", "cholmod", key=lambda name: run_peer(
        program, name, *mesh.split("x"), "bdf2", 0.01, 0.1).seconds)
    return joined([run_peer(program, solver, *mesh.split("x"), scheme, dt, end_time)
                   for scheme, dt in runs])


def order_study() -> Iterator[Comparison]:
    for mesh in "45x11", "53x13", "105x25", "200x50", "100x100", "125x4":
        yield Comparison(f"The order study on {mesh}", "textbook",
                         ours(study(mesh, reference=NAMED_REFERENCE)),
                         functools.partial(textbook, mesh, NINE_RUNS),
                         10 if mesh == "125x4" else 20)


def tutorial() -> Iterator[Comparison]:
    text = (TOP / "configs" / "beam_order.ini").read_text()
    peer = functools.partial(textbook, "14x4", NINE_RUNS)
    yield Comparison("`beam_order.ini`, all cores, no figures", "textbook",
                     lambda: run_sweep(text, "--no-figures", jobs=None), peer, 2)
    yield Comparison("`beam_order.ini`, all cores, with figures", "textbook",
                     lambda: run_sweep(text, jobs=None), peer, 1)


def arkode() -> Iterator[Comparison]:
    """ARKODE gets the loosest tolerance that gives an equal answer, for each step."""
    program = build_peer("arkode", *SUNDIALS)
    steps = (*STEPS, 0.00125)

    def loosest_tolerance(dt: float) -> float:
        right = textbook("27x7", [("backward_euler", dt)])
        return next(tolerance for tolerance in (1e-3, 1e-4, 1e-5, 3e-6, 1e-6, 1e-7)
                    if difference(run_peer(program, 27, 7, dt, 0.5, tolerance), right) <= 1e-6)

    tolerances = {dt: loosest_tolerance(dt) for dt in steps}
    yield Comparison("Backward Euler at five steps on 27x7", "ARKODE",
                     ours(study("27x7", steps, ["backward_euler"])),
                     lambda: joined([run_peer(program, 27, 7, dt, 0.5, tolerances[dt])
                                     for dt in steps]), 50, 1e-6)


def hard_solves() -> Iterator[Comparison]:
    stiff = "young = 5e6\npoisson = 0.49\npenalty = 1e7"
    yield Comparison("The order study on 53x13, stiff", "textbook",
                     ours(study("53x13", reference=NAMED_REFERENCE, keys=stiff)),
                     lambda: textbook("53x13", NINE_RUNS, flags=["-DYOUNG=5e6", "-DPOISSON=0.49"]),
                     3)
    for mesh, steps in ("53x13", (0.1, 0.05, 0.02)), ("105x25", (0.1,)):
        runs = [(scheme, dt) for scheme in SCHEMES for dt in steps]
        yield Comparison(f"dt = {', '.join(map(str, steps))} on {mesh}", "textbook",
                         ours(study(mesh, steps)), functools.partial(textbook, mesh, runs), 3)


def accuracy() -> Iterator[Comparison]:
    """Each side's quickest way to the clamped tip within 1e-6, found by trying them."""
    program = build_peer("explicit", *SUNDIALS, "-lgsl")
    right = run_peer(program, 53, 13, 0.5, "rk8pd", 1e-11)

    def cost(timed: Timed) -> float:
        return timed.seconds if difference(timed, right) <= 1e-6 else float("inf")

    peers = [(scheme, tolerance) for tolerance in (1e-2, 1e-3, 1e-4, 1e-5)
             for scheme in ("rkf45", "rkck", "rk8pd", "arkode4", "arkode5")]
    peer = min(peers, key=lambda choice: cost(run_peer(program, 53, 13, 0.5, *choice)))

    def candidate(scheme: str, steps: int) -> "functools.partial[Timed]":
        return ours(study("53x13", [0.5 / steps], [scheme], keys="young = 500\npoisson = 0.4"))

    ladders = {"verlet": (800, 900, 1000, 1200, 1600), "rk4": (550, 600, 700, 800),
               "newmark": (800, 1200, 1600), "blanes_moan4": (250, 300, 400)}
    best = min(((scheme, steps) for scheme in ladders for steps in ladders[scheme]),
               key=lambda choice: min(cost(candidate(*choice)()) for _ in range(3)))
    yield Comparison(f"An error of 1e-6 on the clamped 53x13, by `{best[0]}`",
                     f"GSL and ARKODE: `{peer[0]}`", candidate(*best),
                     lambda: run_peer(program, 53, 13, 0.5, *peer), 2, 2e-6)


def threads() -> Iterator[Comparison]:
    many = study("105x25", [0.5 / steps for steps in range(50, 250, 10)])
    yield Comparison("40 runs on 105x25, 2 threads", "1 thread", ours(many, 2), ours(many), 1.9, 0)
    mesh = "400x60"
    for scheme, dt, end_time in ("bdf2", 0.005, 0.5), ("verlet", 5e-5, 0.2):
        one = study(mesh, [dt], [scheme], end_time=end_time, keys="young = 500\npoisson = 0.4")
        yield Comparison(f"One `{scheme}` run on {mesh}, 2 threads", "1 thread", ours(one, 2),
                         ours(one), 1.6, 0)
