"""Results on disk: reuse, the output folder, shards, and files that must be refused."""

import concurrent.futures
import os
import re
import shutil
import subprocess
import sys

import h5py
import numpy
import pytest
from conftest import PROGRAM, SOURCE, long_running

STUDY = """
[study]
end_time = 1
[model]
type = oscillator
omega = 2
position = 1
[sweep]
scheme = heun, rk4
steps = 10, 20, 40
"""
BEAM = SOURCE / "configs" / "beam_order.ini"


def tally(done):
    """How many runs were computed, and how many reused."""
    return tuple(map(int, re.search(r"(\d+) computed, (\d+) reused", done.stderr).groups()))


def contents(path):
    """Every dataset but the times taken, as bytes."""
    with h5py.File(path) as file:
        return {(table, name): column[:].tobytes() for table in file
                for name, column in file[table].items() if name != "seconds"}


def visible(folder):
    return {path.name for path in folder.iterdir()} - {".sweep"}


def test_a_second_call_reuses_every_run_and_writes_the_same_bytes(sweep):
    assert tally(sweep.study(STUDY)) == (6, 0)
    first = (sweep.folder / "out/results.h5").read_bytes()
    assert tally(sweep.study(STUDY)) == (0, 6)
    assert (sweep.folder / "out/results.h5").read_bytes() == first


@pytest.mark.parametrize("change, computed", [
    ("--set=sweep.steps=10,20,40,80", 2), ("--set=study.title=Other", 0),
    ("--set=solver.timeout=100", 0), ("--set=model.omega=3", 6), ("--set=output.samples=7", 6),
    ("--set=study.end_time=2", 6), ("--set=clock.substeps=2", 6), ("--fresh", 6)])
def test_an_edit_computes_what_it_changed(sweep, change, computed):
    sweep.study(STUDY)
    assert tally(sweep.study(STUDY, change))[0] == computed


def test_h5py_reads_columns_and_arrays(sweep):
    sweep.study(STUDY)
    with h5py.File(sweep.folder / "out/results.h5") as file:
        assert file["study/text"].asstr()[0] == STUDY
        runs = file["runs"]
        assert list(runs["scheme"].asstr()) == ["heun"] * 3 + ["rk4"] * 3
        start, end = runs["sample_time.offsets"][5:7]
        assert runs["sample_time"][start:end] == pytest.approx(numpy.linspace(0, 1, 41))
        assert runs["sample_x"][end - 1] == pytest.approx(numpy.cos(2), abs=1e-6)


def test_long_arrays_are_stored_whole(sweep):
    sweep.study(STUDY, "--set=sweep.steps=3,50000", "--set=output.samples=1e5")
    with h5py.File(sweep.folder / "out/results.h5") as file:
        times = file["runs/sample_time"][:]
    expected = numpy.concatenate([numpy.linspace(0, 1, count) for count in (4, 50001) * 2])
    assert numpy.abs(times - expected).max() < 1e-15


def test_an_edited_mesh_file_is_never_reused(sweep):
    for height, reused in (1, 0), (1, 1), (2, 0):
        (sweep.folder / "a.obj").write_text(f"v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3\n")
        done = sweep.study("[study]\nend_time = 1\n[model]\ntype = solid\nmesh = a.obj\nyoung = 1\n"
                           "poisson = 0\ndensity = 1\n[sweep]\nscheme = rk4\nsteps = 9\n"
                           "[reference]\nscheme = none\n")
        assert tally(done) == (1 - reused, reused)


def test_an_open_results_file_stays_whole(sweep):
    sweep.study(STUDY)
    with h5py.File(sweep.folder / "out/results.h5", "r+") as file:
        sweep.study(STUDY, "--set", "sweep.steps=5")
        assert list(file["runs/steps"]) == [10, 20, 40] * 2
    assert len(sweep.rows("runs")) == 2


def test_any_number_of_jobs_gives_the_same_bits(sweep):
    for jobs in 1, 3:
        sweep(BEAM, "--no-figures", "--jobs", jobs, "--out", jobs)
    assert contents(sweep.folder / "1/results.h5") == contents(sweep.folder / "3/results.h5")


def test_shards_and_a_plain_call_equal_a_single_call(sweep):
    sweep.study(STUDY)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        shards = list(pool.map(lambda i: sweep("study.ini", "-o", "shared", f"--shard={i}/3"),
                               range(3)))
    assert sum(tally(shard)[0] for shard in shards) == 6
    assert visible(sweep.folder / "shared") == set()
    assert tally(sweep("study.ini", "-o", "shared", "--no-figures")) == (0, 6)
    assert contents(sweep.folder / "shared/results.h5") == contents(sweep.folder / "out/results.h5")


def test_calls_at_once_leave_the_files_of_one_of_them(sweep):
    (sweep.folder / "study.ini").write_text(STUDY)
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda omega: sweep("study.ini", "-o", "out", "--no-figures", "--set",
                                          f"model.omega={omega}"), range(1, 7)))
    sweep("report", "out/results.h5", "-o", "again", "--no-figures")
    assert sweep.rows("runs") == sweep.rows("runs", "again")
    assert visible(sweep.folder / "out") == visible(sweep.folder / "again") | {"results.h5"}


def test_old_figures_go_and_other_peoples_files_stay(sweep):
    out = sweep.folder / "out"
    out.mkdir()
    for name in "mine.svg", "runs.csv":
        (out / name).write_text("mine")
    sweep.study(STUDY, figures=True)
    assert "order.svg" in visible(out)
    sweep.study(STUDY, "--set", "model.omega=3")
    assert {name for name in visible(out) if name.endswith((".svg", ".gp"))} == {"mine.svg"}
    assert (out / "runs.csv.~1~").read_text() == "mine"


def test_without_gnuplot_all_else_is_written_and_no_figure_is_outdated(sweep):
    sweep.study(STUDY, figures=True)
    done = sweep.study(STUDY, "--set", "sweep.steps=8,16", figures=True, code=3,
                       env=os.environ | {"PATH": str(sweep.folder)})
    assert "gnuplot" in done.stderr
    assert len(sweep.rows("runs")) == 4
    assert not list((sweep.folder / "out").glob("*.svg"))
    assert tally(sweep.study(STUDY, "--set", "sweep.steps=8,16", figures=True)) == (0, 4)


def test_the_default_folder_is_not_taken_from_a_study_that_exists(sweep):
    for name in "a", "b":
        (sweep.folder / name).mkdir()
        (sweep.folder / name / "study.ini").write_text(STUDY)
    sweep("a/study.ini", "--no-figures")
    sweep(sweep.folder / "b/../a/study.ini", "--no-figures")
    assert "--out" in sweep("b/study.ini", code=2).stderr
    shutil.rmtree(sweep.folder / "a")
    sweep("b/study.ini", "--no-figures")


def test_paths_may_hold_spaces_and_any_letters(sweep):
    (sweep.folder / "étude 'à' 100%.ini").write_text(STUDY)
    sweep("étude 'à' 100%.ini", "--junit", "résultats 振り子/a b.xml")
    assert {"results.h5", "order.svg"} <= visible(sweep.folder / "results/étude 'à' 100%")
    assert visible(sweep.folder / "résultats 振り子") == {"a b.xml"}


def test_a_newer_format_is_refused_by_name_and_kept(sweep):
    sweep.study(STUDY)
    path = sweep.folder / "out/results.h5"
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 99
    newer = path.read_bytes()
    for words in ["report", path], ["compare", path, path], ["study.ini", "--out", "out"]:
        assert re.search(r"results\.h5: .*version 99", sweep(*words, code=2).stderr)
    assert path.read_bytes() == newer


def test_files_that_hold_no_results_are_refused(sweep):
    with h5py.File(sweep.folder / "foreign.h5", "w") as file:
        file["runs"] = [1, 2]
    (sweep.folder / "text.h5").write_text(STUDY)
    for name in "foreign.h5", "text.h5", "absent.h5", ".":
        assert sweep("report", name, code=2).stderr.startswith(f"{name}: ")
    assert {path.name for path in sweep.folder.iterdir()} == {"foreign.h5", "text.h5"}


def test_a_file_of_format_1_can_still_be_read(sweep):
    sweep("report", SOURCE / "tests/fixtures/format_1.h5", "--out", "out")
    # A step of Heun's method on x'' = -4x multiplies x + iv/2 by 1 + z + z^2/2, with z = -2ih.
    expected = ((1 - 0.2j - 0.02) ** 10).real
    assert sweep.row("runs", scheme="heun", steps=10)["x"] == pytest.approx(expected, abs=1e-14)
    assert "order.svg" in visible(sweep.folder / "out")


@long_running
def test_no_finished_run_is_lost_to_kills_damage_or_a_full_disk():
    subprocess.run([sys.executable, SOURCE / "scripts/crash-test", "--quick", "--program", PROGRAM],
                   check=True, stdout=subprocess.DEVNULL)
