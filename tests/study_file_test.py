"""Study files as people save them, and the pages that describe them."""

import resource
import subprocess

import h5py
import pytest
from conftest import PROGRAM, SOURCE

INPUTS = SOURCE / "tests/inputs"
CLEAN = (INPUTS / "same/clean.ini").read_text()

REFUSALS = {
    "decimal_comma": (10, "write 0.4"),
    "misspelt_key": (10, "`poisson`"),
    "misspelt_scheme": (17, "`bdf2`"),
    "repeated_key": (12, "line 11"),
    "unit": (9, "without a unit"),
    "incompressible": (10, "below 0.5"),
    "negative_step": (18, "must be positive"),
    "not_a_number": (3, "finite"),
    "flat_mesh": (19, "at least 2 nodes"),
    "huge_mesh": (19, "limit"),
    "endless": (18, "limit"),
    "expectation_without_run": (22, "rk4"),
}


def names(topic):
    listing = subprocess.check_output([PROGRAM, "list", topic], text=True)
    return [line.split()[0] for line in listing.splitlines()[1:]]


def test_every_way_of_saving_gives_the_clean_numbers(sweep):
    def numbers(path):
        sweep(path, "--out", path.stem, "--no-figures")
        return [{**row, "seconds": 0} for row in sweep.rows("runs", path.stem)]

    clean = numbers(INPUTS / "same/clean.ini")
    assert len([row for row in clean if row["role"] == "run"]) == 6
    for path in (INPUTS / "same").iterdir():
        assert numbers(path) == clean, path.name


@pytest.mark.parametrize("path", sorted((INPUTS / "refused").iterdir()), ids=lambda path: path.stem)
def test_a_mistake_is_refused_at_its_line(sweep, path):
    line, cause = REFUSALS[path.stem]
    message = sweep(path, code=2).stderr
    assert message.startswith(f"{path}:{line}: ") and cause in message
    assert not list(sweep.folder.iterdir())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "latin-1"])
def test_another_encoding_is_told_to_be_utf8(sweep, encoding):
    (sweep.folder / "a.ini").write_text(CLEAN.replace("Cantilever", "Träger"), encoding=encoding)
    assert "UTF-8" in sweep("a.ini", code=2).stderr


def test_a_billion_runs_are_refused_before_any_is_built(sweep):
    values = ", ".join(str(number) for number in range(1, 1001))
    text = CLEAN + "".join(f"{key} = {values}\n" for key in ("young", "density", "penalty"))
    done = sweep.study(text, code=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (5, 5)))
    assert "study.ini:16: " in done.stderr and "limit" in done.stderr


def test_a_required_key_may_be_swept_alone_and_selected_however_typed(sweep):
    text = CLEAN.replace("young = 500\n", "") + (
        "young = 500\nmaterial = Neo Hookean, STVK\n[reference]\nscheme = none\n"
        "[expect]\nmaterial = neo-hookean\nmesh = 14 X 4\nsteps = 25\nstatus = ok\n")
    sweep.study(text)
    assert len(sweep.rows("runs", young=500, material="stvk")) == 6


def test_the_starting_position_can_be_swept(sweep):
    sweep.study("[study]\nend_time = 1\n[model]\ntype = particle\nacceleration = 2\n"
                "[sweep]\nscheme = verlet\ndt = 0.5\nposition = 3, 5\n")
    assert sweep.row("runs", role="run", position=5)["x"] == 6


def test_a_swept_constant_named_like_a_result_column_is_refused_or_wins(sweep):
    text = CLEAN.replace("14x4", "3x2, 5x3, 9x5") + "[reference]\nscheme = none\n"
    text = text.replace("end_time = 0.5", "end_time = 0.02") + "[stability]\nmeasure = yes\n"
    sweep.study(text, "--set", "constants.mine=1", "--set", "sweep.mine=1")
    with h5py.File(sweep.folder / "out/results.h5") as file:
        # The meshes keep their own columns instead, so that `mass` can be swept.
        tables = [table for name, table in file.items() if name != "meshes" and "mine" in table]
        keyed = [table.name for table in tables]
        columns = {name for table in tables for name in table}
    assert {"error", "verdict", "omega_max", "gci"} < columns
    plans = {name: subprocess.run(
        [PROGRAM, "plan", "study.ini", f"-sconstants.{name}=1", f"-ssweep.{name}=1"],
        cwd=sweep.folder, capture_output=True, text=True) for name in sorted(columns - {"mine"})}
    for done in plans.values():
        assert done.returncode in (0, 2), done.stderr
    accepted = [name for name, done in plans.items() if done.returncode == 0]
    # Those that are not refused yield to the study's own key.
    sweep.study(text, *(f"-s{section}.{name}=77" for name in accepted
                        for section in ("constants", "sweep")))
    with h5py.File(sweep.folder / "out/results.h5") as file:
        assert {(table, name): file[table][name][0] for name in accepted for table in keyed
                } == {(table, name): 77 for name in accepted for table in keyed}


def test_the_study_that_init_prints_runs_for_every_model(sweep):
    assert {"solid", "formula", "command"} < set(names("models"))
    for model in names("models"):
        sweep.study(sweep("init", model).stdout, "--trust")
        assert sweep.rows("orders"), model
    assert "`pendulum`" in sweep("init", "pendulm", code=2).stderr


def test_list_names_the_catalogues(sweep):
    assert {"bdf2", "gsl_rk8pd", "lgvi"} < set(names("schemes"))
    assert {"neo_hookean", "macklin_mueller", "stvk", "linear"} <= set(names("materials"))
    assert f"({', '.join(names('materials'))};" in sweep("list", "keys").stdout
    assert all(name in sweep("list").stdout for name in ("rk4", "kepler", "stvk"))
    assert all(key in sweep("list", "keys").stdout for key in ("poisson", "jitter", "rho_inf"))
    assert "`keys`" in sweep("list", "key", code=2).stderr


def test_the_key_reference_is_current(sweep):
    page = (SOURCE / "docs/keys.md").read_text(encoding="utf-8")
    assert page == sweep("list", "markdown").stdout, "renew it with `make manual`"


def test_the_man_page_has_every_option_of_the_help(sweep):
    page = sweep("list", "man").stdout.replace("\\-", "-")
    options = [word for word in sweep("--help").stdout.split() if word.startswith("--")]
    assert len(options) > 10 and all(option.strip(",.;") in page for option in options)


def test_a_quantity_narrows_an_expectation_to_its_own_row(sweep):
    (sweep.folder / "solve.awk").write_text(
        'BEGIN { print "a b"; printf "%.15g %.15g\\n", 1 + 1 / n ^ 2, 1 + 1 / n }')
    text = ("[model]\ntype = command\nrun = awk -v n={n} -f solve.awk\n"
            "[sweep]\nn = 8 .. 256\nladder = 1/n\norder = 2\n[expect]\norder = nominal\n")
    sweep.study(text, "--trust", code=1)
    sweep.study(text + "quantity = a\n[expect b]\nquantity = b\nverdict = below\norder = 1\n",
                "--trust")
    sweep.study(text + "quantity = b\n", "--trust", code=1)
    assert "no ladder has that" in sweep.study(text + "quantity = c\n", "--trust", code=1).stdout
