"""What a solid's study spends beside its listed runs: references, dt = auto and probes."""

import pytest
from conftest import SOURCE, long_running

STIFF = "young = 5e5"
SUDDEN = "gravity = 0, -9.8"
SMOOTH = "load_on = xmax\nload = 0, -10 * (t < 0.05) * sin(pi * t / 0.05)^2"


def beam(model, sweep, more="", end_time=0.1):
    return (f"[study]\nend_time = {end_time}\n[model]\ntype = solid\nsize = 2, 0.3\nmesh = 14x4\n"
            f"poisson = 0.3\ndensity = 1\nclamp = xmin\n{model}\n[sweep]\n{sweep}\n{more}\n")


@pytest.mark.parametrize("model, scheme", [
    (f"young = 500\n{SUDDEN}", "newmark"),
    (f"young = 5e4\n{SUDDEN}", "generalized_alpha"),
    (f"{STIFF}\n{SUDDEN}", "backward_euler"),
    (f"young = 2e6\n{SMOOTH}", "generalized_alpha"),
    (f"young = 5e4\ndegree = 2\n{SMOOTH}", "backward_euler"),
    (f"young = 5e4\ndamping_stiffness = 1e-4\n{SUDDEN}", "bdf2")])
def test_the_automatic_reference_is_as_good_as_it_says(sweep, model, scheme):
    sweep.study(beam(model, f"scheme = {scheme}\nsteps = 20 .. 160"))
    chosen = sweep.row("runs", role="reference")
    assert chosen["reference_error"] < 0.025 * min(
        run["error"] for run in sweep.rows("runs", role="run"))

    truth = "dopri5" if "damping" in model else "blanes_moan4"
    sweep.study(beam(model, f"scheme = {chosen['scheme']}\nsteps = {chosen['steps']:.0f}",
                     f"[reference]\nscheme = {truth}\ndt = 0.1 / 8000"))
    run = sweep.row("runs", role="run")
    assert run["reference_error"] < 0.1 * chosen["reference_error"]
    assert run["error"] < 1.2 * chosen["reference_error"]


@long_running
@pytest.mark.parametrize("end_time, ladder, model", [
    (84.3274, "newmark\nsteps = 20 .. 80",
     "material = linear\nsize = 1, 0.15\nmesh = 8x5\nyoung = 1e4\ndensity = 1000\npoisson = -0.5\n"
     "mass_matrix = lumped\ndamping_stiffness = 0.0021\nvelocity = 0, 0.02 * (x > 0.3)"),
    (34.8605, "generalized_alpha\nsteps = 5 .. 20",
     "material = linear\nsize = 1, 0.05\nmesh = 5x2\nyoung = 500\ndensity = 1\npoisson = -0.5\n"
     "damping_stiffness = 0.000885\nvelocity = 0, 1e-4 * (x > 0.3)"),
    (1.43073, "backward_euler\nsteps = 5 .. 20",
     "material = stvk\nsize = 37, 1.85, 1.48\nmesh = 7x2x2\ndegree = 2\nyoung = 2e11\n"
     "density = 7800\npoisson = 0.3\nmass_matrix = lumped\n"
     "displacement = 0, 0.0555 * (x / 37 + 0.5)^2, 0")],
    ids=["struck", "struck and slender", "let go from an unstable shape"])
def test_the_reference_counts_the_modes_that_the_start_sets_ringing(sweep, end_time, ladder, model):
    text = (f"[study]\nend_time = {end_time}\n[model]\ntype = solid\nclamp = xmin\n{model}\n"
            "[sweep]\nscheme = ")
    sweep.study(f"{text}{ladder}\n")
    chosen = sweep.row("runs", role="reference")
    sweep.study(f"{text}{chosen['scheme']}\nsteps = {chosen['steps']:.0f}\n"
                f"[reference]\nscheme = rk4\ndt = {end_time} / 100000\n")
    run = sweep.row("runs", role="run")
    assert run["error"] < 2 * (chosen["reference_error"] + run["reference_error"])


def test_a_splitting_follows_damping_far_stiffer_than_its_step(sweep):
    sweep.study(beam(f"young = 5e6\ndegree = 2\ndamping_stiffness = 0.003\n{SUDDEN}",
                     "scheme = verlet\nsteps = 40, 80", end_time=0.004))
    coarse, fine = (run["error"] for run in sweep.rows("runs", role="run"))
    assert coarse / fine == pytest.approx(4, rel=0.1)


def test_a_load_that_jumps_is_in_the_error_of_the_reference(sweep):
    """leapfrog takes no force at the end of a step, so the jump costs it no order."""
    model = "young = 1.34e5\nmaterial = linear\nload_on = xmax\nload = 0, -10 * (t < 0.035)"
    sweep.study(beam(model, "scheme = bdf2\nsteps = 20 .. 160"))
    chosen = sweep.row("runs", role="reference")
    sweep.study(beam(model, f"scheme = {chosen['scheme']}\nsteps = {chosen['steps']:.0f}",
                     "[reference]\nscheme = leapfrog\ndt = 0.1 / 40000"))
    assert sweep.row("runs", role="run")["error"] < 1.2 * chosen["reference_error"]


@long_running
def test_auto_stops_where_a_sudden_load_hides_the_order(sweep):
    box = beam(f"young = 5e9\nmaterial = linear\n{SUDDEN}, 0",
               "scheme = generalized_alpha\ndt = auto", end_time=0.05)
    sweep.study(box.replace("2, 0.3", "2, 0.3, 0.3").replace("14x4", "11x3x3"))
    order = sweep.row("orders")
    assert order["verdict"] == "inconclusive" and "sudden load" in order["note"]
    assert max(run["steps"] for run in sweep.rows("runs", role="run")) < 40960


@pytest.mark.parametrize("model", [
    f"young = 5e6\n{SMOOTH}", f"young = 5e6\ndamping_stiffness = 1e-4\n{SUDDEN}",
    f"young = 5e3\n{SUDDEN}", f"young = 5e3\npenalty = 1e12\n{SUDDEN}"])
def test_auto_goes_on_where_the_order_is_within_reach(sweep, model):
    sweep.study(beam(model, "scheme = generalized_alpha\ndt = auto"))
    assert sweep.row("orders")["verdict"] == "confirmed"


@pytest.mark.parametrize("scheme, limit", [("verlet", 2), ("rk4", 8 ** 0.5)])
@pytest.mark.parametrize("load", [SUDDEN, SMOOTH, "load_on = xmax\nload = 0, -(t > 0.02)"])
def test_two_probes_confirm_the_limit_of_a_linear_solid(sweep, scheme, limit, load):
    sweep.study(beam(f"young = 5e7\nmaterial = linear\n{load}", f"scheme = {scheme}\nsteps = 1",
                     "[reference]\nscheme = none\n[stability]\nmeasure = yes"))
    row = sweep.row("stability")
    assert row["measured_dt"] == pytest.approx(limit / row["omega_max"], rel=0.005)
    assert [run["status"] for run in sweep.rows("runs", role="stability")] == ["diverged", "ok"]


@pytest.mark.parametrize("scheme, stages", [("sdirk4", 5), ("bdf2", 1), ("bathe", 0)])
@pytest.mark.parametrize("more", [
    "", "degree = 2\ndamping_stiffness = 1e-5", "penalty = 1e12",
    "[support pull]\non = xmax\ndisplacement = 1e-11 * sin(40 * t)^3, 0"])
def test_a_linear_solid_gets_its_answer_from_about_one_solve_a_stage(sweep, scheme, stages, more):
    """At strains of 1e-10, stvk is the same material, but is not known to be linear."""
    rows = []
    for material in "linear", "stvk":
        sweep.study(beam(f"young = 5e7\nmaterial = {material}\n"
                         f"load_on = ymax\nload = 0, -1e-4 * sin(40 * t)^4\n{more}",
                         f"scheme = {scheme}\nsteps = 60", "[reference]\nscheme = none"))
        rows.append(sweep.row("runs"))
    linear, general = rows
    for column in "y", "vy", "energy_end":
        assert linear[column] == pytest.approx(general[column], rel=1e-5, abs=0)
    if stages and not more:
        assert linear["iterations"] < 60 * stages + 50 < general["iterations"]


def test_slopes_that_look_settled_by_luck_cost_a_named_reference_no_finer_run(sweep):
    sweep.study((SOURCE / "configs" / "beam_order.ini").read_text().split("[error]")[0],
                "-s", "sweep.mesh=33x9")
    assert max(run["steps"] for run in sweep.rows("runs")) == 1600
