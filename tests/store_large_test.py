"""A large study keeps each sample once, tightly, and loses none."""

import h5py
import numpy
from store_test import tally

ANGLES = [i / 400 for i in range(1, 731)]
STUDY = f"""
[study]
end_time = 10
[model]
type = pendulum
[reference]
scheme = none
[sweep]
scheme = verlet
steps = 1000, 1001, 1002
position = {", ".join(map(str, ANGLES))}
"""
COUNT = 3 * len(ANGLES)
SAMPLED = ["sample_time", "sample_energy", "sample_x", "sample_vx"]


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def last_samples(folder):
    """Those of the last angle's three runs."""
    with h5py.File(folder / "results.h5") as file:
        runs = file["runs"]
        return [runs[name][runs[name + ".offsets"][-4]:] for name in SAMPLED]


def test_samples_are_stored_once_and_outlive_other_results(sweep):
    out = sweep.folder / "out"
    sample_bytes = COUNT * len(SAMPLED) * 1000 * 8
    assert tally(sweep.study(STUDY)) == (COUNT, 0)
    assert size_of(out) < 2 * sample_bytes / 3
    packed, rows = last_samples(out), (out / "runs.csv").read_bytes()

    # Results this small are stored as they are.
    sweep.study(STUDY, "--fresh", "--set", f"sweep.position={ANGLES[-1]}")
    assert numpy.shape(packed) == (4, 3000) and numpy.array_equal(packed, last_samples(out))

    assert tally(sweep.study(STUDY)) == (0, COUNT)
    assert size_of(out) < 2 * sample_bytes / 3
    assert numpy.array_equal(packed, last_samples(out))
    assert (out / "runs.csv").read_bytes().splitlines()[:-3] == rows.splitlines()[:-3]


def test_equal_results_stay_in_their_file_and_get_a_new_date(sweep):
    path = sweep.folder / "out/results.h5"
    small = STUDY, "--set", "sweep.position=1"
    sweep.study(*small)
    before = path.stat()
    sweep.study(*small)
    assert path.stat().st_ino == before.st_ino and path.stat().st_mtime_ns > before.st_mtime_ns
    sweep.study(STUDY + "# A remark\n", *small[1:])
    assert path.stat().st_ino != before.st_ino


def test_samples_under_two_names_are_stored_once(sweep):
    sweep.study("[study]\nend_time = 1\n[model]\ntype = formula\ncoordinates = q\n"
                "potential = q^2/2\nposition = 1\n[sweep]\nscheme = verlet\nsteps = 99999\n"
                "[reference]\nscheme = none\n[output]\nsamples = 100000\n")
    assert (sweep.folder / "out/results.h5").stat().st_size < 4.5 * 8 * 100000
    with h5py.File(sweep.folder / "out/results.h5") as file:
        time = file["runs/sample_time"][:]
        for name in "sample_x", "sample_q":
            assert numpy.allclose(file["runs"][name][:], numpy.cos(time), rtol=0, atol=1e-9)
    sweep("report", "out", "--no-figures")
