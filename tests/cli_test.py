"""The command line: options, exit codes, plan, report, compare and the JUnit file."""

import os
import pty
import signal
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import PROGRAM, SOURCE

STUDY = """
[study]
title = Springs <&> "things"
end_time = 1
[model]
type = oscillator
omega = 2
position = 1
[sweep]
scheme = heun, rk4
steps = 20 .. 160
[expect]
heun.order = 2 +- 0.1
rk4.error = < 1e-6
"""
COMMAND = """
[study]
end_time = 1
[model]
type = command
run = sh solver.sh {dt}
order = 1
[sweep]
steps = 1, 2
"""


@pytest.mark.parametrize("words, cause", [
    ([], "usage"), (["compare", "a.h5"], "OLD.h5 NEW.h5"), (["absent.ini"], "absent.ini"),
    (["study.ini", "--no-figres"], "--no-figures"), (["study.ini", "-x"], "-x"),
    (["study.ini", "--out"], "DIR"), (["study.ini", "--out="], "DIR"),
    (["study.ini", "--out", "study.ini/out"], "file is in the way"),
    (["study.ini", "-j0"], "--jobs"), (["study.ini", "-j", "2x"], "--jobs"),
    (["study.ini", "--shard", "2/2"], "I/N"), (["study.ini", "--shard", "-1/2"], "I/N"),
    (["study.ini", "--shard", "1"], "I/N"), (["compare", "a", "b", "--fit-limit=nan"], "number"),
    (["run", "study.ini"], "sweep STUDY.ini"), (["paln", "study.ini"], "`sweep plan`"),
    (["study"], "study.ini?"), (["study.ini", "sweep.steps=5"], "--set"), (["init"], "pendulum"),
    (["study.ini", "--junit", "study.ini"], "no XML"), (["study.ini", "--junit", "."], "no XML"),
    (["study.ini", "--set", "constants.omega=3"], "model.KEY"), (["a.h5"], "sweep report"),
    (["study.ini", "absent.ini"], "absent.ini"), (["study.ini", "./study.ini"], "--out"),
    (["study.ini", "--set", "model.omega=fast", "--junit", "j.xml"], "fast")])
def test_bad_input_names_its_cause_and_writes_nothing(sweep, words, cause):
    (sweep.folder / "study.ini").write_text(STUDY)
    done = sweep(*words, code=2)
    assert cause in done.stderr and not done.stdout
    assert os.listdir(sweep.folder) == ["study.ini"]


def test_help_and_version(sweep):
    assert "--shard I/N" in sweep("plan", "-h").stdout
    assert sweep("--version").stdout.startswith("sweep ")


def test_quiet_prints_only_what_went_wrong(sweep):
    done = sweep.study(STUDY, "-q")
    assert done.stdout + done.stderr == ""
    done = sweep.study(STUDY.replace("1e-6", "1e-16"), "-q", code=1)
    assert "rk4.error" in done.stdout and "heun" not in done.stdout


def test_several_studies_get_a_folder_and_a_junit_suite_each(sweep):
    (sweep.folder / "bad.ini").write_text(STUDY.replace("1e-6", "1e-16"))
    (sweep.folder / "good.ini").write_text(STUDY)
    sweep("bad.ini", "good.ini", "-o", "all", "--no-figures", "--junit", "all.xml", code=1)
    assert len(sweep.rows("runs", "all/bad")) == len(sweep.rows("runs", "all/good")) == 8
    bad, good = ElementTree.parse(sweep.folder / "all.xml").getroot()
    assert bad.get("name") == 'Springs <&> "things"'
    assert [(suite.get("tests"), suite.get("failures")) for suite in (bad, good)] == [
        ("2", "1"), ("2", "0")]
    (failed,) = bad.findall("testcase[failure]")
    assert "< 1e-16" in failed.get("name") and "bad.ini" in failed.find("failure").text


def test_a_reader_that_leaves_early_stops_nothing(sweep):
    (sweep.folder / "study.ini").write_text(STUDY)
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([PROGRAM, "study.ini", "--no-figures", "--junit", "j.xml"], cwd=sweep.folder,
                   stdout=writer, check=True)
    os.close(writer)
    assert (sweep.folder / "j.xml").exists()


def test_a_command_runs_only_when_trusted(sweep):
    (sweep.folder / "solver.sh").write_text("touch started; echo t x; echo 1 $1")
    assert "sh solver.sh" in sweep.study(COMMAND, code=2).stderr
    sweep("plan", "study.ini", "--trust")
    assert sorted(os.listdir(sweep.folder)) == ["solver.sh", "study.ini"]
    sweep.study(COMMAND, "--trust")
    assert sweep.row("runs", role="run", steps=2)["x"] == 0.5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_ends_the_commands_too(sweep, number):
    (sweep.folder / "solver.sh").write_text("exec >pipe; echo started; exec sleep 1000")
    (sweep.folder / "study.ini").write_text(COMMAND)
    os.mkfifo(sweep.folder / "pipe")
    process = subprocess.Popen([PROGRAM, "study.ini", "--trust", "-j1"], cwd=sweep.folder)
    with open(sweep.folder / "pipe") as pipe:
        assert pipe.readline() == "started\n"
        process.send_signal(number)
        assert process.wait() == -number
        assert subprocess.run(["cat"], stdin=pipe, timeout=60).returncode == 0


def test_a_terminal_gets_a_bar_with_the_time_left(sweep):
    (sweep.folder / "study.ini").write_text(STUDY)
    reader, terminal = pty.openpty()
    with subprocess.Popen([PROGRAM, "study.ini", "-j1", "--set", "sweep.steps=1e10"],
                          cwd=sweep.folder, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(reader, 1000)
        process.kill()
    os.close(reader)
    assert b"0 of 2 runs" in shown


def test_a_plan_lists_runs_with_their_sizes_and_stays_short(sweep):
    listed = sweep("plan", SOURCE / "configs/beam_order.ini").stdout
    assert all(word in listed for word in ("0.0003125", "14x4", "112", "memory"))
    (sweep.folder / "study.ini").write_text(STUDY)
    omegas = ",".join(map(str, range(1, 501)))
    listed = sweep("plan", "study.ini", "--set", f"sweep.omega={omegas}").stdout
    assert "4000 runs" in listed and len(listed.splitlines()) < 120
    assert os.listdir(sweep.folder) == ["study.ini"]


def test_a_report_needs_only_the_results_file(sweep):
    sweep.study(STUDY, "--set", "study.title=Changed", figures=True)
    (sweep.folder / "study.ini").unlink()
    (sweep.folder / "alone").mkdir()
    (sweep.folder / "alone/kept.h5").write_bytes((sweep.folder / "out/results.h5").read_bytes())
    sweep("report", "alone/kept.h5")
    for path in set((sweep.folder / "out").glob("[!.]*")) - {sweep.folder / "out/results.h5"}:
        assert (sweep.folder / "alone" / path.name).read_bytes() == path.read_bytes(), path.name
    sweep("report", "out/results.h5", "--set", "output.formats=png")
    assert all((sweep.folder / "out" / name).exists() for name in ("order.png", "order.svg"))
    assert "model" in sweep("report", "out/results.h5", "--set", "model.omega=3", code=2).stderr


def test_compare_catches_a_larger_error_at_the_same_order(sweep):
    sweep.study(STUDY)
    sweep("study.ini", "-o", "new", "--no-figures", "--set", "model.position=10")
    sweep("compare", "out/results.h5", "out/results.h5")
    found = sweep("compare", "out/results.h5", "new/results.h5", code=1).stdout
    assert "rk4, dt 0.05" in found and " fit " not in found
    sweep("compare", "out/results.h5", "new/results.h5", "--error-limit", "950%", "--allow-moved")
    for folder, code, counts in ("out", 0, ("1", "0")), ("new", 1, ("12", "12")):
        sweep("compare", "out", folder, "--junit", "j.xml", code=code)
        (suite,) = ElementTree.parse(sweep.folder / "j.xml").getroot()
        assert (suite.get("tests"), suite.get("failures")) == counts


def test_an_option_without_effect_is_pointed_out(sweep):
    assert "--out has no effect" in sweep("init", "pendulum", "-o", "study.ini").stderr


def test_a_folder_that_takes_no_runs_is_found_before_the_first(sweep):
    (sweep.folder / "out").mkdir()
    (sweep.folder / "out/.sweep").write_text("")
    assert "cannot keep runs" in sweep.study(STUDY, "--set", "sweep.steps=1e11", code=3).stderr


def test_a_thread_that_cannot_start_is_no_failed_expectation(sweep):
    """GCC's OpenMP would exit with 1. Clang's aborts, with advice of its own."""
    (sweep.folder / "study.ini").write_text(STUDY)
    done = subprocess.run([PROGRAM, "study.ini", "--no-figures", "-j2"], cwd=sweep.folder,
                          env=os.environ | {"OMP_STACKSIZE": "900000G"}, capture_output=True)
    assert done.returncode == (-signal.SIGABRT if b"OMP: Error" in done.stderr else 3)


@pytest.mark.parametrize("name", ["baseline", "baseline_solid"])
def test_results_agree_with_the_committed_baseline(sweep, name):
    """After a change that is meant to move them, `make baseline` renews the files."""
    sweep(SOURCE / f"results/{name}.ini", "--out", "out", "--no-figures")
    sweep("compare", SOURCE / f"results/{name}.h5", "out/results.h5")


def test_failed_runs_have_a_junit_name_each(sweep):
    (sweep.folder / "solver.sh").write_text("exit 7")
    sweep.study(COMMAND, "--trust", "--junit", "j.xml", code=1)
    cases = ElementTree.parse(sweep.folder / "j.xml").findall(".//testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases) >= 2


def test_a_command_gets_the_environment_and_processors_that_sweep_was_given(sweep):
    (sweep.folder / "solver.sh").write_text(
        "echo t x y; echo 1 $(nproc) ${OPENBLAS_NUM_THREADS:-0}")
    sweep.study(COMMAND, "--trust", env={"PATH": os.environ["PATH"], "OMP_PROC_BIND": "true"})
    row = sweep.row("runs", role="run", steps=2)
    assert (row["x"], row["y"]) == (len(os.sched_getaffinity(0)), 0)


@pytest.mark.parametrize("policy, steps", [("raw", ""), ("accumulator", "steps = 2")])
def test_a_timeout_ends_the_counting_of_frames(sweep, policy, steps):
    study = STUDY.split("steps")[0] + steps
    sweep.study(study + f"\n[clock]\npolicy = {policy}\nfps = 1e11\njitter = 0.5\n", "-j2",
                "--set=solver.timeout=0.01", code=1)
    assert "timeout" in sweep.row("runs", scheme="rk4")["message"]


def test_seeds_that_agree_in_32_bits_give_other_frames(sweep):
    sweep.study(STUDY.split("steps")[0] + f"seed = 1, {2**32 + 1}\n"
                "[clock]\npolicy = raw\nfps = 30\njitter = 0.5\n")
    assert len({row["x"] for row in sweep.rows("runs", scheme="heun")}) == 2


def test_results_that_cannot_fit_in_memory_are_refused_before_any_run(sweep):
    omegas = ",".join(map(str, range(1, 20001)))
    done = sweep.study(STUDY, "--set=sweep.steps=1e7", "--set=output.samples=1e7",
                       f"--set=sweep.omega={omegas}", code=2)
    assert "GB of memory" in done.stderr and os.listdir(sweep.folder) == ["study.ini"]


def test_slurm_jobs_keep_the_users_name_and_get_a_log_each(sweep):
    (sweep.folder / "study.ini").write_text(STUDY)
    (sweep.folder / "sbatch").write_text('#!/bin/sh\necho "$@" >>submitted; echo 7\n')
    (sweep.folder / "sbatch").chmod(0o755)
    subprocess.run([SOURCE / "scripts/slurm-submit", "3", "--job-name=mine", "-o", "my.log", "--",
                    "study.ini"], cwd=sweep.folder, check=True, capture_output=True,
                   env=os.environ | {"PATH": f"{sweep.folder}:{os.environ['PATH']}",
                                     "SWEEP": str(PROGRAM)})
    shards, final = (sweep.folder / "submitted").read_text().splitlines()
    assert all(line.split("--job-name=")[-1].startswith("mine") for line in (shards, final))
    assert "--output=my.log.shard-%a" in shards and "%a" not in final


def test_stopping_leaves_no_folder_of_a_run(sweep):
    (sweep.folder / "study.ini").write_text(COMMAND)
    (sweep.folder / "solver.sh").write_text(f"echo started >'{sweep.folder}/pipe'; sleep 1000")
    os.mkfifo(sweep.folder / "pipe")
    temporary = sweep.folder / "temporary"
    temporary.mkdir()
    process = subprocess.Popen([PROGRAM, "study.ini", "--trust", "-j2", "--set", "model.output=o"],
                               cwd=sweep.folder, env=os.environ | {"TMPDIR": str(temporary)})
    assert "started" in (sweep.folder / "pipe").read_text() and os.listdir(temporary)
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT and not os.listdir(temporary)


SWEPT_COEFFICIENT = """
[study]
end_time = 1
[constants]
weight = 0.25
[model]
type = pendulum
position = 1
[scheme mine]
family = newmark
beta = weight
[sweep]
scheme = mine, rk4
weight = 0.25, 0.375
steps = 20 .. 80
"""


def test_a_swept_key_is_shown_only_for_the_schemes_that_use_it(sweep):
    lines = sweep.study(SWEPT_COEFFICIENT).stdout.splitlines()
    of_rk4 = [line for line in lines if "rk4" in line]
    assert len(of_rk4) == 3 + 1 + 1, "its runs, the probe and its order"
    assert not any("0.25" in line or "0.375" in line for line in of_rk4)
    assert sum(line.split()[:2] == ["mine", "0.375"] for line in lines) >= 4
    assert len(sweep.rows("runs", scheme="rk4", weight=0.375)) == 3


def test_a_label_must_name_something(sweep):
    labelled = SWEPT_COEFFICIENT + "[labels]\nmine = A\nweight = B\nenergy = C\nbdf2 = D\n"
    sweep.study(labelled, "--set", "sweep.scheme=rk4", "--set", "sweep.weight=0.25")
    assert "did you mean `rk4`" in sweep.study(labelled + "rk44 = E\n", code=2).stderr
    sweep("report", "out", "--no-figures", "--set", "labels.vx=E")
    assert "`weight`" in sweep("report", "out", "--set", "labels.wieght=E", code=2).stderr


def test_without_errors_the_probe_is_from_the_scheme_of_highest_order(sweep):
    done = sweep.study(SWEPT_COEFFICIENT + "[reference]\nscheme = none\n", "--set=sweep.steps=9")
    assert "from the run (rk4," in done.stdout
