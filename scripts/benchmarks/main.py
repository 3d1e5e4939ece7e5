"""Prints the table of docs/performance.md. Exits 1 if an answer differs, never for a time."""

import argparse
import sys

import c_schemes
import calculix
import cantilever
import direct
import disk
import equations
import formulas
import reading
import scenes
import small
import studies
from harness import compare, print_header

BENCHMARKS = {
    "order": cantilever.order_study,
    "tutorial": cantilever.tutorial,
    "arkode": cantilever.arkode,
    "calculix": calculix.box,
    "hard": cantilever.hard_solves,
    "accuracy": cantilever.accuracy,
    "threads": cantilever.threads,
    "kepler": small.kepler,
    "own": small.own_against_built_in,
    "compiled": formulas.compiled,
    "taylor": formulas.taylor,
    "cvode": equations.against_cvode,
    "links": equations.links,
    "static": scenes.equilibrium,
    "drop": scenes.drop,
    "studies": studies.whole_studies,
    "direct": direct.boxes,
    "disk": disk.angles,
    "reading": reading.outputs,
    "c": c_schemes.midpoint,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if not set(names) <= set(BENCHMARKS):
        parser.error(f"the names are {', '.join(BENCHMARKS)}")
    print_header()
    are_equal = [compare(comparison) for name in names for comparison in BENCHMARKS[name]()]
    return 0 if all(are_equal) else 1


if __name__ == "__main__":
    sys.exit(main())
