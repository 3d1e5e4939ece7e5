"""Programs as they are: templates, output files, reuse, and programs beside built-in schemes."""

import os
import shutil
import signal

import pytest

from conftest import SOURCE

PROGRAMS = SOURCE / "configs" / "programs"
ALONE = "[reference]\nscheme = none\n"

# Verlet on x'' = -w^2 x. With last = 0 it is symplectic Euler, of order 1.
VERLET = """BEGIN {
  OFMT = "%.17g"; x = 1; v = 0; print "t x v calls"; print 0, x, v, 0
  for (i = 1; i <= n; i++) {
    v -= h*w*w*x*(1 - last); x += h*v; v -= h*w*w*x*last; print i*h, x, v, 3*i
  }
}"""


def verlet(w=1, last=0.5):
    return f"awk -v h={{dt}} -v n={{steps}} -v w={w} -v last={last} -f verlet.awk"


def write(sweep, name, text):
    path = sweep.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def run(sweep, model, rest="dt = 0.5\n" + ALONE, path="", **options):
    (sweep.folder / "tmp").mkdir(exist_ok=True)
    write(sweep, "verlet.awk", VERLET)
    environment = {**os.environ, "TMPDIR": str(sweep.folder / "tmp"),
                   "PATH": f"{sweep.folder / path}:{os.environ['PATH']}"}
    return sweep.study(f"[study]\nend_time = 1\n[model]\ntype = command\n{model}\n[sweep]\n{rest}",
                       "--trust", env=environment, **options)


def test_a_template_is_filled_in_and_keeps_its_own_braces(sweep):
    write(sweep, "decks/a b.txt",
          "{dt/2} {steps+1} {dt:.3e} {steps:03d} {k*1e6} {1/mesh} {scheme}\r\n"
          '${dt} {R*dt} { dt } {} {2} {"a":{k}} {k++}')
    run(sweep, f"run = sh -c 'cp decks/a* {sweep.folder}/seen; echo x; echo 1'\nmesh = 8\n"
        "template = decks/a b.txt", "scheme = s\ndt = 0.5\n[constants]\nk = 3\n" + ALONE)
    assert (sweep.folder / "seen").read_bytes() == (
        b'0.25 3 5.000e-01 002 3000000 0.125 s\r\n${dt} {R*dt} { dt } {} {2} {"a":3} {k++}')


def test_a_constant_that_only_a_template_names_tells_runs_apart(sweep):
    write(sweep, "job.sh", "#!/bin/sh\necho x; echo {k}")
    run(sweep, "run = ./job.sh\ntemplate = job.sh",
        "k = 1, 2\ndt = 1\n[constants]\nk = 0\n" + ALONE)
    assert [row["x"] for row in sweep.rows("runs")] == [1, 2]


def test_templates_that_are_programs_start_side_by_side(sweep):
    """Linux runs no file that another run's child still has open for writing."""
    write(sweep, "job.sh", "#!/bin/sh\necho x; echo {k}\n#" + "-" * 100000)
    values = ", ".join(map(str, range(300)))
    run(sweep, "run = ./job.sh\ntemplate = job.sh",
        f"k = {values}\ndt = 1\n[constants]\nk = 0\n" + ALONE)
    assert [row["x"] for row in sweep.rows("runs")] == list(range(300))


@pytest.mark.parametrize("model, cause", [
    ("run = a {dt/kk}", "kk"), ("run = a {dt:s}", "format"), ("run = a {dt:.999f}", "format"),
    ("run = a\ntemplate = absent", "absent"), ("run = a\ninputs = absent", "absent"),
    ("run = a\noutput = ../b", "folder of its own"),
    ("run = a\n[columns]\npattern = x = {", "never closed"),
    ("run = a\n[columns]\npattern = x = {}", "reads no number"),
    ("run = a\n[columns]\nexact = cos(t)", "x: cos(t)"),
    ("run = a\n[columns]\nexact = x: cos(omega*t)", "omega"),
    ("run = a\n[columns]\nignore = x\nerrors = x", "already under ignore"),
])
def test_a_slip_is_refused_at_its_line(sweep, model, cause):
    message = run(sweep, model, code=2).stderr
    assert cause in message and f"study.ini:{5 + model.count(chr(10))}:" in message


def test_a_fresh_folder_has_the_inputs_and_leaves_the_users_files_alone(sweep):
    files = {"bin/solver": "#!/bin/sh\nsh $1 > case/out.txt; echo spoilt > $2", "log": "mine",
             "helper.sh": "cat case/head case/deck", "case/head": "x\n", "case/deck": "{dt}\n",
             "case/out.txt": "x\n99\n"}
    for name, text in files.items():
        write(sweep, name, text)
    run(sweep, "run = bin/solver helper.sh log\ninputs = case\ntemplate = case/deck\n"
        "output = case/out.txt", "dt = 0.5, 0.25\n" + ALONE)
    assert [row["x"] for row in sweep.rows("runs")] == [0.5, 0.25]
    assert {name: (sweep.folder / name).read_text() for name in files} == files
    assert os.listdir(sweep.folder / "tmp") == []


def test_a_failed_run_keeps_its_folder_and_ends_with_what_it_printed(sweep):
    write(sweep, "deck", "dt = {dt}")
    write(sweep, "result", "x\n1")
    run(sweep, "run = sh -c 'seq 999; echo bad deck' result\ntemplate = deck\noutput = result",
        code=1)
    message = sweep.row("runs")["message"]
    assert "wrote no file result" in message and message.endswith("999 bad deck")
    (folder,) = (sweep.folder / "tmp").iterdir()
    assert str(folder.resolve()) in message and (folder / "deck").read_text() == "dt = 0.5"


@pytest.mark.parametrize("line, name", [
    ("sh solver.sh", "solver.sh"), ("./solver_{scheme}", "solver_a"),
    ("'./my solver'", "my solver"),
    ("on_path", "bin/on_path"), ("sh -c 'sh s{steps}.sh {dt}'", "s2.sh"),
    ("sh -c 'sh ${0#*=}' --deck=deck", "deck")])
def test_a_changed_solver_is_run_again(sweep, line, name):
    write(sweep, "data", "")
    seen = []
    for answer in 1, 1, 2:
        write(sweep, name, f"#!/bin/sh\necho x; echo {answer}")
        done = run(sweep, f"run = {line}\ninputs = data", "scheme = a\ndt = 0.5\n" + ALONE, "bin")
        seen.append((sweep.row("runs")["x"], "1 reused" in done.stderr))
    assert seen == [(1, False), (1, True), (2, False)]


def test_runs_of_a_solver_that_was_rebuilt_meanwhile_are_not_the_old_ones(sweep):
    old = "echo x; echo 1; if [ -e new ]; then mv new solver; fi"
    write(sweep, "data", "")
    write(sweep, "new", "echo x; echo 2")
    for answers in {1, 2}, {1}:
        write(sweep, "solver", old)
        sweep.study("[study]\nend_time = 1\n[model]\ntype = command\nrun = sh solver {dt}\n"
                    "inputs = data\n[sweep]\ndt = 0.5, 0.25\n" + ALONE, "--trust", "--jobs", 1)
        assert {row["x"] for row in sweep.rows("runs")} == answers


def test_an_ignored_sigchld_hides_no_exit_code(sweep):
    run(sweep, "run = sh -c 'echo x; echo 1; exit 7'", code=1,
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert "code 7" in sweep.row("runs")["message"]


@pytest.mark.parametrize("model", ["run = yes hello", "run = yes hello\noutput = none"])
def test_endless_output_fails(sweep, model):
    run(sweep, model, code=1)
    assert "past the limit" in sweep.row("runs")["message"]


def test_the_seed_reaches_a_program_under_the_default_clock(sweep):
    run(sweep, "run = printf 'x\\n{seed}\\n'", "seed = 1, 5\ndt = 1\n" + ALONE)
    assert [row["x"] for row in sweep.rows("runs")] == [1, 5]


def test_a_table_of_velocities_alone_is_judged(sweep):
    run(sweep, "run = printf 'v_x\\n{1+dt^2}\\n'\norder = 2", "dt = 0.1 .. 0.00625")
    assert sweep.row("orders")["verdict"] == "confirmed"


def test_the_reference_is_told_the_clock_too(sweep):
    run(sweep, "run = printf 'x\\n{fps+dt^2}\\n' {policy}\norder = 2",
        "dt = 0.01 .. 0.00125\n[clock]\npolicy = clamped\nfps = 30")
    assert [round(row["x"]) for row in sweep.rows("runs", role="reference")][:1] == [30]


@pytest.mark.parametrize("columns, w, verdict", [
    ("exact = x: cos(t), v: -sin(t)", 1, "confirmed"),
    ("exact = x: cos(t), v: -sin(t)", 1.01, "below"), ("", 1.01, "confirmed")])
def test_only_the_truth_shows_a_wrong_limit(sweep, columns, w, verdict):
    run(sweep, f"run = {verlet(w)}\norder = 2\n[columns]\nwork = calls\n{columns}",
        "dt = 0.1 .. 0.003125")
    assert sweep.row("orders")["verdict"] == verdict
    assert bool(sweep.rows("runs", role="reference")) != bool(columns)


@pytest.mark.parametrize("flux, claim, code", [
    ("n^-1.5", "flux: 1.5", 0), ("n^-1.5", "u: 2", 1), ("n^-1.5+1e-3", "flux: 1.5", 1)])
def test_errors_in_space_are_held_to_their_own_claims(sweep, flux, claim, code):
    sweep.study(f"[constants]\nn = 1\n[model]\ntype = command\norder = 2\n"
                f"run = printf 'u flux\\n{{n^-2}} {{{flux}}}\\n'\n"
                f"[columns]\nerrors = u, flux\norders = {claim}\n"
                "[sweep]\nn = 8 .. 512\nladder = 1/n\n[expect]\norder = nominal",
                "--trust", code=code)
    assert {(row["dt"], row["time"]) for row in sweep.rows("runs")} == {("", "")}


def test_columns_that_repeat_the_size_are_passed_over(sweep):
    sweep.study("[constants]\nn = 1\n[model]\ntype = command\norder = 2\n"
                "run = printf 'N h u\\n{n} {1/n:.3g} {1+n^-2}\\n'\n"
                "[sweep]\nn = 6 .. 192\nladder = 1/n", "--trust")
    row = sweep.row("orders")
    assert row["verdict"] == "confirmed" and "`h` only repeats" in row["note"]


def test_an_adaptive_program_takes_a_tolerance_and_shows_its_steps(sweep):
    run(sweep, "run = printf 't x\\n0 0\\n0.1 0\\n0.3 0\\n1 {tolerance}\\n'",
        "tolerance = 1e-3\n" + ALONE)
    assert (sweep.row("runs")["x"], sweep.row("runs")["steps"]) == (1e-3, 3)


@pytest.mark.parametrize("w, verdict", [(1, "confirmed"), (1.01, "below")])
def test_a_named_reference_runs_its_own_program(sweep, w, verdict):
    run(sweep, "order = 2\n[columns]\nignore = calls",
        f"scheme = new\nrun = {verlet(w)}\ndt = 0.1 .. 0.00625\n[reference]\nscheme = old\n"
        "[sweep old]\nscheme = old\nrun = printf 'v extra X\\n{dt^2-sin(1)} 7 {dt^2+cos(1)}\\n'\n"
        "dt = 0.1 .. 0.00625")
    assert sweep.row("orders", scheme="new")["verdict"] == verdict


def beside(sweep, line, model="type = oscillator\nomega = 2\nposition = 1", **options):
    write(sweep, "verlet.awk", VERLET)
    return sweep.study(f"[study]\nend_time = 1\n[model]\n{model}\n[columns]\nwork = calls\n"
                       f"[scheme mine]\nfamily = command\nrun = {line}\norder = 2\n"
                       "[sweep]\nscheme = mine, verlet\ndt = 0.05 .. 0.003125",
                       "--trust", **options)


def test_a_program_beside_the_same_built_in_scheme_gets_its_numbers(sweep):
    beside(sweep, verlet("{omega}"))
    for mine, built_in in zip(*(sweep.rows("runs", role="run", scheme=name)
                                for name in ("mine", "verlet")), strict=True):
        for column in "error", "x", "vx", "energy_start", "energy_end":
            assert mine[column] == pytest.approx(built_in[column], rel=1e-7)
        assert mine["force_evaluations"] == 3 * mine["steps"]
    assert sweep.row("orders", scheme="mine")["verdict"] == "confirmed"


@pytest.mark.parametrize("model", [
    "type = oscillator\nomega = 2\nposition = 1",
    "type = formula\ncoordinates = x\npotential = 2*x^2\nposition = 1"])
def test_a_program_that_solves_another_problem_is_below(sweep, model):
    beside(sweep, verlet(2.01), model)
    assert sweep.row("orders", scheme="mine")["verdict"] == "below"


def test_a_program_is_told_which_columns_the_model_has(sweep):
    beside(sweep, "printf 't a b\\n1 2 3\\n'", "type = kepler\neccentricity = 0", code=1)
    assert "t x y vx vy" in sweep.rows("runs", scheme="mine")[0]["message"]


def test_observe_computes_with_a_programs_columns(sweep):
    run(sweep, "run = printf 't prey\\n1 3\\n'", "dt = 1\n[observe]\ntwice = 2*prey\n" + ALONE)
    assert (sweep.row("runs")["prey"], sweep.row("runs")["twice"]) == (3, 6)


# The study, its program, a change to a file that breaks the solver, and what makes the runs short.
DRAG = "melt.lmp", "all nve", "all nve\nfix 2 all viscous 1"
REAL = [("beside", "awk", ("beside.ini", "gm = 1\n", "gm = 1.001\n"), []),
        ("calculix", "ccx", ("block.inp", "TOP,3,0.001", "TOP,3,{0.001*(1+dt):.9e}"),
         ["study.end_time=0.2", "reference.dt=0.003125"]),
        ("freefem", "FreeFem++-nw", ("freefem.ini", "kappa = 1\n", "kappa = 1.1\n"), []),
        ("lammps", "lmp", DRAG, ["reference.dt=0.2/1280"]),
        ("lammps_dump", "lmp", DRAG, ["reference.dt=0.2/1280"]),
        ("ngspice", "ngspice", ("circuit.cir", "{scheme}", "{scheme} maxord=1"), [])]


@pytest.mark.parametrize("study, program, change, short", REAL, ids=[row[0] for row in REAL])
def test_a_shipped_study_passes_until_its_solver_is_broken(sweep, study, program, change, short):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    shutil.copytree(SOURCE / "configs" / "solvers", sweep.folder / "solvers")
    folder = shutil.copytree(PROGRAMS, sweep.folder / "programs", copy_function=shutil.copyfile)
    call = [folder / f"{study}.ini", "--out", "out", "--trust", "--no-figures",
            *(word for line in short for word in ("--set", line))]
    sweep(*call)
    name, right, wrong = change
    (folder / name).write_text((folder / name).read_text().replace(right, wrong))
    sweep(*call, code=1)
    assert "below" in [row["verdict"] for row in sweep.rows("orders")]
