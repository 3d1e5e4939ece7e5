"""Studies of `type = command`."""

import os
import re
import sys
import time

import pytest

from conftest import SOURCE

STUDY = """
[study]
end_time = 1
[model]
type = command
run = {run}
order = 2
{more}
[sweep]
dt = {dt}
"""
ALONE = "[reference]\nscheme = none"

# Verlet on x'' = -x; with a last kick of 0, symplectic Euler's order.
VERLET = """BEGIN {
  OFMT = "%." digits "g"; x = 1; v = 0; print "t x v"
  for (i = 0; i < n; i++) { v -= h*x*(1 - last); x += h*v; v -= h*x*last }
  print n*h, x, v
}"""


def run(sweep, line, more=ALONE, dt="0.5", arguments=(), **options):
    return sweep.study(STUDY.format(run=line, more=more, dt=dt), "--trust", *arguments, **options)


def script(sweep, text):
    (sweep.folder / "my solver").write_text("#!/bin/sh\n" + text)
    (sweep.folder / "my solver").chmod(0o755)
    return "'./my solver'"


def ladder(sweep, digits, last, dt):
    (sweep.folder / "verlet.awk").write_text(VERLET)
    run(sweep, f"awk -v h={{dt}} -v n={{steps}} -v digits={digits} -v last={last} -f verlet.awk",
        more="", dt=dt)
    return sweep.row("orders")


def test_the_shipped_solver_is_caught_when_it_starts_from_zero_acceleration(sweep):
    sweep(SOURCE / "configs/own_solver.ini", "--out", "out", "--trust", "--no-figures", "--set",
          "constants.bug=1", code=1)
    assert sweep.row("orders")["verdict"] == "below"
    assert sweep.row("orders")["order"] == pytest.approx(1, abs=0.1)


def test_right_and_wrong_solvers_are_told_apart(sweep):
    assert ladder(sweep, 17, 0.5, "0.1 .. 0.0125")["verdict"] == "confirmed"
    assert ladder(sweep, 17, 0, "0.1 .. 0.0125")["verdict"] == "below"


def test_six_digits_are_a_floor(sweep):
    row = ladder(sweep, 6, 0.5, "0.004 .. 0.00025")
    assert row["verdict"] == "inconclusive" and "digits" in row["note"]


def test_words_are_split_before_they_are_filled_in_and_no_shell_reads_them(sweep):
    program = script(sweep, 'printf "%s\\n" "$@" > words; echo t x; echo 1 0')
    run(sweep, program + " {mesh} --dt={dt} {steps}x{end_time} {k} '' $HOME * > '{ a }'",
        more="mesh = a b.msh\n[constants]\nk = 1/4\n" + ALONE)
    assert (sweep.folder / "words").read_text().splitlines() == [
        "a b.msh", "--dt=0.5", "2x1", "0.25", "", "$HOME", "*", ">", "{ a }"]


def test_nothing_runs_without_trust(sweep):
    text = STUDY.format(run="touch ran-{steps}", more="", dt="0.5")
    assert "touch ran-" in sweep.study(text, code=2).stderr
    sweep("plan", "study.ini")
    assert os.listdir(sweep.folder) == ["study.ini"]


@pytest.mark.parametrize("line, cause", [
    ("./a {step}", "{step}"), ("./a {mesh}", "{mesh}"), ("./a 'b", "never closed")])
def test_a_bad_line_is_refused_at_its_place(sweep, line, cause):
    message = run(sweep, line, code=2).stderr
    assert "study.ini:6:" in message and cause in message


@pytest.mark.parametrize("text, parts", [
    ("seq 9999 >&2; echo no licence >&2; exit 3", ["code 3", "9999 no licence"]),
    ("echo t x; echo 1 0; kill -TERM $$", ["signal 15"]),
    ("echo t x; echo 1.5 0; echo hmm >&2", ["end_time", "hmm"]),
    ("exec ./absent", ["127", "absent"]),
])
def test_a_failure_says_why(sweep, text, parts):
    run(sweep, script(sweep, text), code=1)
    row = sweep.row("runs")
    assert row["status"] == "failed" and all(part in row["message"] for part in parts)


def is_alive(process):
    try:
        with open(f"/proc/{process}/stat") as file:
            return file.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("ending, timeout, status", [("wait", 0.5, "failed"), ("", 60, "ok")])
def test_no_child_outlives_its_run(sweep, ending, timeout, status):
    program = script(sweep, f"sleep 200 & echo $! > child; echo t x; echo 1 0; {ending}")
    run(sweep, program, more=f"{ALONE}\n[solver]\ntimeout = {timeout}", code=status == "failed")
    assert sweep.row("runs")["status"] == status
    child = int((sweep.folder / "child").read_text())
    deadline = time.monotonic() + 30
    while is_alive(child):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_runs_are_reused_only_while_listed_inputs_are_unchanged(sweep):
    program = script(sweep, "echo >> calls; cat table")

    def calls(more, table):
        (sweep.folder / "table").write_text(table)
        (sweep.folder / "calls").write_text("")
        run(sweep, program, more=more + ALONE)
        return len((sweep.folder / "calls").read_text())

    assert [calls("", "t x\n1 0") for _ in range(2)] == [1, 1]
    assert [calls("inputs = table\n", f"t x\n1 {x}") for x in (0, 0, 5)] == [1, 0, 1]
    assert sweep.row("runs")["x"] == 5


def test_each_scheme_of_a_program_can_claim_its_own_order(sweep):
    (sweep.folder / "verlet.awk").write_text(VERLET)
    sweeps = "".join(f"[sweep {order}]\nscheme = {last}\norder = {order}\ndt = 0.1 .. 0.00625\n"
                     for last, order in ((0, 1), (0.5, 2)))
    sweep.study("[study]\nend_time = 1\n[model]\ntype = command\nrun = awk -v h={dt} -v n={steps} "
                "-v digits=17 -v last={scheme} -f verlet.awk\n" + sweeps, "--trust")
    assert [(row["nominal"], row["verdict"]) for row in sweep.rows("orders")] == [
        (1, "confirmed"), (2, "confirmed")]


def test_substeps_must_reach_the_program_through_their_placeholder(sweep):
    more = ALONE + "\n[clock]\nsubsteps = 2"
    assert "{substeps}" in run(sweep, "./without_substeps {dt}", more, code=2).stderr
    run(sweep, script(sweep, "echo t x; echo 1 $1") + " {substeps}", more)
    assert sweep.row("runs")["x"] == 2


def faulty(sweep, table, *arguments, dt="0.1 .. 0.0125"):
    """Verlet on x'' = -x, with `table` as the Python expression of the rows that it prints."""
    line = script(sweep, f"""exec {sys.executable} -IS - "$@" <<END
import struct, sys
def single(number): return struct.unpack("f", struct.pack("f", number))[0]
n = int(sys.argv[1]); h = 1/n; x = 1; v = 0
for i in range(n): v -= h*x/2; x += h*v; v -= h*x/2
for row in {table}: print(*row)
END""")
    run(sweep, line + " {steps}", more="inputs = my solver", dt=dt, arguments=arguments)
    return sweep.row("orders")


@pytest.mark.parametrize("table, dt, note", [
    ("[('v', 'x', 'step', 't'), (v, x, n, 1)]", "0.1 .. 0.025", "column `step` does not converge"),
    ("['txv', (1, single(x), single(v))]", "1/512 .. 1/4096", "single-precision"),
    ("['txv', (0, 3, 0), (1, 3, 0)]", "0.1 .. 0.025", "nothing moves"),
    ("['tx', (1, 0)]", "0.1 .. 0.025", "nothing moves"),
    ("['txv', (0, 1, 0), (3*h, 'nan', 0)]", "0.1 .. 0.025",
     "every run diverged, the finest in step 3, at t = 0.075; finer steps do not"),
])
def test_the_note_names_the_fault_that_the_table_shows(sweep, table, dt, note):
    for _ in "computed", "reused":
        row = faulty(sweep, table, dt=dt)
        assert row["verdict"] == "inconclusive" and note in row["note"]


@pytest.mark.parametrize("row, moved", [("(1, x + 1e-12, v)", []), ("(1, 100 - x, v)", ["x"]),
                                        ("(1, x, -v)", ["vx"])])
def test_compare_says_when_the_answer_moved_at_equal_errors(sweep, row, moved):
    faulty(sweep, "['txv', (1, x, v)]")
    (sweep.folder / "out").rename(sweep.folder / "old")
    faulty(sweep, f"['txv', {row}]")
    text = sweep("compare", "old", "out").stdout
    assert re.findall(r"dt 0.0125 +(\w+)", text) == moved
    assert ("No regression." in text) == (not moved)
