"""The solid and its solver as users meet them. Right values are from separate NumPy and C codes."""

import os
import resource
import subprocess

import h5py
import meshio
import numpy
import pytest
from conftest import PROGRAM, SOURCE

BEAM_ORDER = SOURCE / "configs" / "beam_order.ini"

# scheme, dt, error, x, y, energy_end
TUTORIAL = [
    ("backward_euler", 0.02, 1.055542101e-01, -0.4579907101, -1.4805368467, -0.3166071852),
    ("backward_euler", 0.01, 6.857006680e-02, -0.4639878850, -1.4849299728, -0.1778442921),
    ("backward_euler", 0.005, 4.095056818e-02, -0.4690667307, -1.4886274238, -0.0967321320),
    ("backward_euler", 0.0025, 2.313024007e-02, -0.4726300976, -1.4914323333, -0.0512696221),
    ("bdf2", 0.02, 3.967072253e-02, -0.4671335088, -1.4892527415, -0.0323652001),
    ("bdf2", 0.01, 1.444391871e-02, -0.4741860948, -1.4923231623, -0.0079384356),
    ("bdf2", 0.005, 4.655326121e-03, -0.4766859596, -1.4947088221, -0.0019088229),
    ("bdf2", 0.0025, 1.104241885e-03, -0.4773887298, -1.4960050469, -0.0004583289),
]

# mesh, degree, material, mass_matrix, displacement, omega_min
SOLIDS = [
    ("14x4", 1, "neo_hookean", "lumped", (-0.4690070419, -1.4831908508), 2.41438621),
    ("14x4", 1, "stvk", "lumped", (-0.4914155386, -1.4603940653), 2.41438621),
    ("14x4", 1, "linear", "lumped", (0.1694880382, -1.6776602885), 2.41438621),
    ("14x4", 1, "macklin_mueller", "consistent", (-0.4809288872, -1.4982300767), 2.31885977),
    ("14x4", 2, "linear", "consistent", (0.1631460556, -1.7238380801), 1.84699093),
    ("14x4", 2, "stvk", "consistent", (-0.5179169204, -1.5340795888), 1.84699093),
    ("11x3x3", 1, "macklin_mueller", "lumped", (-0.4370610472, -1.4450885554, 0.0492167085),
     2.38896407),
    ("11x3x3", 1, "neo_hookean", "lumped", (-0.4262471462, -1.4282434884, 0.0602735720),
     2.48021395),
    ("11x3x3", 1, "stvk", "consistent", (-0.4549096357, -1.3946808967, 0.0750689109), 2.49150878),
    ("6x2x2", 2, "linear", "consistent", (0.1709455579, -1.7312241590, -0.0064676122), 1.77246862),
]


def cantilever(mesh="14x4", scheme="newmark", dt=0.01, end_time=0.5, more="", **keys):
    is_flat = mesh.count("x") == 1
    model = {"size": "2, 0.3" if is_flat else "2, 0.3, 0.3", "young": 500, "poisson": 0.4,
             "density": 1, "gravity": "0, -9.8" if is_flat else "0, -9.8, 0", "clamp": "xmin",
             **keys}
    lines = "\n".join(f"{key} = {value}" for key, value in model.items() if value is not None)
    return (f"[study]\nend_time = {end_time}\n[model]\ntype = solid\n{lines}\n"
            f"[sweep]\nmesh = {mesh}\nscheme = {scheme}\ndt = {dt}\n"
            f"[reference]\nscheme = none\n{more}")


def probe(run):
    return tuple(run[axis] for axis in "xyz" if run.get(axis, "") != "")


@pytest.mark.parametrize("instructions", ["baseline", "avx2", "avx512"])
def test_the_tutorial_study_is_right_on_every_instruction_set(sweep, instructions):
    done = sweep(BEAM_ORDER, "--out", "out", "--no-figures",
                 env={**os.environ, "SWEEP_INSTRUCTIONS": instructions})
    assert "0.731" in done.stdout and "1.713" in done.stdout
    for scheme, dt, error, x, y, energy in TUTORIAL:
        run = sweep.row("runs", role="run", scheme=scheme, dt=dt)
        assert run["error"] == pytest.approx(error, rel=1e-5)
        assert (*probe(run), run["energy_end"]) == pytest.approx((x, y, energy), abs=1e-8)
    reference = sweep.row("runs", role="reference")
    assert probe(reference) == pytest.approx((-0.4775688786, -1.4963230072), abs=1e-8)


def test_another_material_fails_the_tutorials_gate(sweep):
    sweep(BEAM_ORDER, "--no-figures", "--set", "model.material=neo_hookean", code=1)


def test_the_tutorial_study_keeps_to_its_budget_of_work(sweep):
    sweep(BEAM_ORDER, "--out", "out", "--no-figures", "--set", "sweep.mesh=14x4, 53x13",
          "--set", "expect.backward_euler.fit=0.8 +- 0.1", "--set", "expect.bdf2.fit=1.6 +- 0.2")
    reference = sweep.row("runs", role="reference", mesh="14x4")
    assert reference["force_evaluations"] <= 1.2 * reference["steps"]
    assert reference["factorizations"] == 0
    runs = sweep.rows("runs", mesh="53x13")
    assert sum(run["force_evaluations"] for run in runs) <= 3.5 * sum(run["steps"] for run in runs)
    assert sum(run["factorizations"] for run in runs) <= 150


@pytest.mark.parametrize("mesh, degree, material, mass, displacement, omega", SOLIDS)
def test_every_element_and_material(sweep, mesh, degree, material, mass, displacement, omega):
    sweep.study(cantilever(mesh, degree=degree, material=material, mass_matrix=mass,
                           more="[stability]\nmeasure = yes"))
    assert probe(sweep.row("runs", role="run")) == pytest.approx(displacement, abs=1e-7)
    assert sweep.row("stability")["omega_min"] == pytest.approx(omega, rel=1e-7)


@pytest.mark.parametrize("unit", [1e-30, 1e-7, 1e7, 1e30])
def test_the_unit_of_mass_changes_nothing(sweep, unit):
    sweep.study(cantilever(scheme="bdf2", dt="0.02, 0.0003125", material="macklin_mueller",
                           young=500 * unit, density=unit, penalty=1e7 * unit))
    assert probe(sweep.row("runs", dt=0.02)) == pytest.approx(TUTORIAL[4][3:5], abs=1e-8)
    assert probe(sweep.row("runs", dt=0.0003125)) == pytest.approx(
        (-0.4775688786, -1.4963230072), abs=1e-8)


def test_a_mesh_in_millimetres_can_be_scaled(sweep):
    sweep.study(cantilever(size="2000, 300", scale=0.001, probe="1, 0.15"))
    assert probe(sweep.row("runs")) == pytest.approx(SOLIDS[0][4], abs=1e-7)


# From scripts/peers/textbook.c, whose Newton iteration also shifts its Hessian on the way.
@pytest.mark.parametrize("mesh, dt, young, poisson, displacement", [
    ("14x4", 0.5, 500, 0.4, (-0.329819232170, -1.270592653225)),
    ("105x25", 0.5, 500, 0.4, (-0.462465000862, -1.440474184052)),
    ("53x13", 0.1, 500, 0.4, (-0.434764564820, -1.479639541024)),
    ("53x13", 0.1, 5e6, 0.49, (0.000030127628, -0.000318426738)),
])
def test_large_steps_and_stiff_solids_converge(sweep, mesh, dt, young, poisson, displacement):
    sweep.study(cantilever(mesh, "bdf2", dt, material="macklin_mueller", penalty=1e7, young=young,
                           poisson=poisson))
    assert probe(sweep.row("runs")) == pytest.approx(displacement, rel=1e-7, abs=1e-11)


@pytest.mark.parametrize("scheme, dt", [("bdf2", 0.1), ("newmark", 0.1), ("newmark", 0.02)])
def test_a_solid_that_collapses_is_still_solved(sweep, scheme, dt):
    sweep.study(cantilever("21x5", scheme, dt, 1, material="stvk", degree=2, poisson=0.49))
    assert sweep.row("runs")["status"] == "ok"


def test_one_large_run_has_the_same_bits_on_any_number_of_threads(sweep):
    results = []
    for jobs in (1, 2, 3):
        sweep.study(cantilever("200x30", dt=0.01, end_time=0.03, mass_matrix="consistent"),
                    "--fresh", "--jobs", jobs)
        results.append({**sweep.row("runs"), "seconds": 0})
    assert results[0] == results[1] == results[2]


def test_a_pulled_bar_settles_to_its_exact_stretch(sweep):
    sweep.study(cantilever("5x3", "backward_euler", 10, 200, material="linear", poisson=0, degree=2,
                           gravity=None, load_on="xmax", load="5 * (1 - exp(-t)), 0",
                           probe="0.3, 0.07"))
    assert probe(sweep.row("runs")) == pytest.approx((5 / 500 * 1.3, 0), abs=1e-12)


@pytest.mark.parametrize("mesh, cells", [("5x3", "triangle6"), ("4x3x3", "tetra10")])
def test_curved_elements_pass_the_patch_test(sweep, mesh, cells):
    sweep.study(cantilever(mesh, degree=2, end_time=0.01))
    dimension = mesh.count("x") + 1
    with h5py.File(sweep.folder / "out/results.h5") as file:
        points = file["meshes/points"][:].reshape(-1, dimension)
        elements = file["meshes/connectivity"][:].astype(int).reshape(-1, 4 * dimension - 2)
    is_inside = (abs(points) < 0.99 * abs(points).max(axis=0)).all(axis=1)
    points[is_inside] += numpy.random.default_rng(1).uniform(-0.004, 0.004, points[is_inside].shape)
    meshio.write_points_cells(sweep.folder / "curved.msh", points, [(cells, elements)],
                              file_format="gmsh22")

    padding = ", 0" * (dimension - 1)
    study = cantilever(mesh, "backward_euler", 10, 200, material="linear", poisson=0, size=None,
                       gravity=None, load_on="xmax", load="5" + padding, probe="0.3" + padding)
    sweep.study(study.replace(mesh, "curved.msh"))
    assert probe(sweep.row("runs")) == pytest.approx((5 / 500 * 1.3, 0, 0)[:dimension], abs=1e-12)


def test_a_damped_free_solid_reaches_its_terminal_speed(sweep):
    sweep.study(cantilever("4x3x2", "bdf2", 0.1, 20, clamp=None, damping_mass=2,
                           damping_stiffness=0.01))
    assert sweep.row("runs")["vy"] == pytest.approx(-9.8 / 2, rel=1e-7)


def test_a_spinning_free_solid_keeps_its_momenta(sweep):
    sweep.study(cantilever("6x3", "verlet", 0.001, clamp=None, gravity=None, velocity="1 - y, x"))
    run = sweep.row("runs")
    assert run["momentum_error"] < 1e-12 and run["angular_momentum_error"] < 1e-12


@pytest.mark.parametrize("of_mass, of_stiffness", [(20, 0), (0, 1e-3), (5, 2e-4)])
def test_damping_gives_forward_euler_its_stable_step(sweep, of_mass, of_stiffness):
    """On x'' + c x' + omega^2 x = 0, its roots have the size sqrt(1 - c h + (omega h)^2)."""
    sweep.study(cantilever(scheme="forward_euler", end_time=0.01, material="macklin_mueller",
                           damping_mass=of_mass, damping_stiffness=of_stiffness,
                           more="[stability]\nmeasure = yes"))
    assert sweep.row("stability")["predicted_dt"] == pytest.approx(
        of_mass / 733.1162**2 + of_stiffness, rel=1e-5)


def test_swept_keys_tell_the_rows_of_meshes_apart(sweep):
    sweep.study(cantilever("5x3", end_time=0.01, dt="0.01\nrefine = 0, 1\nyoung = 400, 500"))
    assert [(row["refine"], row["nodes"]) for row in sweep.rows("meshes")] == [(0, 15), (1, 45)]


def test_a_swept_constant_leaves_the_columns_of_meshes_their_meaning(sweep):
    sweep.study(cantilever(end_time=0.01, dt="0.01\nmass = 7", more="[constants]\nmass = 1"))
    assert sweep.row("meshes")["mass"] == pytest.approx(2 * 0.3)


def test_a_box_past_the_limit_is_refused_before_any_other_is_built(sweep):
    text = cantilever("3x3", dt="0.01\nrefine = 0, 20", probe="9, 9")
    assert "past the limit" in sweep.study(text, code=2).stderr


@pytest.mark.parametrize("mesh, codes", [("14x4", {0}), ("101x101", {0, 3})])
def test_a_cap_on_memory_ends_in_a_result_or_a_message(sweep, mesh, codes):
    if b"__asan_init" in PROGRAM.read_bytes():
        pytest.skip("AddressSanitizer cannot start under a cap")
    (sweep.folder / "study.ini").write_text(cantilever(mesh, dt=0.25))
    cap = (180 << 20, 180 << 20)
    done = subprocess.run([PROGRAM, "study.ini", "-q", "-j4", "--no-figures"], cwd=sweep.folder,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap),
                          timeout=60)
    assert done.returncode in codes


def test_a_report_never_stands_beside_other_results(sweep):
    sweep.study(cantilever())
    sweep("study.ini", "--out", "other", "--no-figures", "--set", "model.young=600")
    assert "other results" in sweep("report", "out", "--out", "other", code=2).stderr


def test_a_report_cannot_export_motion_that_was_not_kept(sweep):
    sweep.study(cantilever())
    assert "kept no motion" in sweep("report", "out", "--set", "output.xdmf=yes", code=2).stderr


@pytest.mark.parametrize("keys, cause", [
    ({"probe": "5, 0"}, "outside the mesh, which spans (-1 to 1, -0.15 to 0.15)"),
    ({"load": "1, 0", "load_on": "xmin"}, "only clamped nodes"),
    ({"gravity": "0, -9.8, 0"}, "needs 2 components"),
    ({"clamp": None, "penalty": 1}, "penalty needs clamp"),
    ({"load": "1, 0"}, "load needs load_on"),
    ({"clamp": "x < 9"}, "holds every node"),
    ({"velocity": "log(x), 0"}, "not finite"),
])
def test_keys_that_do_not_fit_are_refused(sweep, keys, cause):
    assert cause in sweep.study(cantilever(**keys), code=2).stderr
