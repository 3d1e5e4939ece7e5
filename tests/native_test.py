"""Machine code, ensembles and threads must change no bit."""

import os
import shutil

import h5py
import numpy as np
import pytest

STUDY = """
[study]
end_time = {end_time}
[model]
{model}
[sweep]
{runs}
[reference]
scheme = none
"""
SWING = """type = formula
coordinates = q, y
potential = (q^2 + y^2)/2 + q^2*y/5 + q*y^3/9 - cos(t)*y/7
mass = 1.1, 0.7
position = 0.1, 0.2
"""
CHAIN = ("type = formula\ncoordinates = " + ", ".join(f"q{i}" for i in range(600))
         + "\nposition = " + ", ".join(f"sin({i})" for i in range(600)) + "\npotential = "
         + " + ".join(f"(q{i + 1} - q{i})^4*(2 + sin(t)) + (q{i} - sqrt({i}))^2"
                      for i in range(599)))


def run(sweep, variables, *arguments, **parts):
    """All numbers of the runs."""
    shutil.rmtree(sweep.folder / "out", ignore_errors=True)
    sweep.study(STUDY.format(**parts), *arguments, env={**os.environ, **variables})
    with h5py.File(sweep.folder / "out/results.h5") as results:
        return {name: column[:] for name, column in results["runs"].items()
                if name != "seconds" and column.dtype.kind == "f"}


@pytest.mark.parametrize("instructions", ["avx512", "avx2"])
@pytest.mark.parametrize("model, end_time, setting", [
    (SWING, 30, "scheme = verlet, rk4, bdf2, gauss4\nsteps = 3001"),
    ("type = formula\ncoordinates = q\npotential = -k*q^4\nposition = 1\n[constants]\nk = 1", 1.1,
     "scheme = yoshida4\nsteps = 5001\nk = " + ", ".join(str(k / 37) for k in range(50))),
    ("type = ode\nvariables = q, y\nrate = y, (1 - q^2)*y - sin(q)\ninitial = 2, 0\n"
     "mass = 1, 0.9\n", 300, "scheme = taylor\ntolerance = 1e-14"),
    (CHAIN, 1, "scheme = rk4, verlet, newmark\nsteps = 200"),
], ids=["swing", "ensemble_that_blows_up", "taylor", "chain"])
def test_machine_code_gives_the_same_bits(sweep, instructions, model, end_time, setting):
    parts = {"model": model, "end_time": end_time, "runs": setting}
    variables = {"SWEEP_INSTRUCTIONS": instructions, "CC": "false"}
    native = run(sweep, variables, "--jobs", 3, **parts)
    interpreted = run(sweep, {**variables, "SWEEP_INTERPRET": "1"}, "--jobs", 1, **parts)
    assert native.keys() == interpreted.keys()
    for name, column in native.items():
        assert np.array_equal(column, interpreted[name], equal_nan=True), name
