"""Hard implicit steps: each is solved, at the nearby root, or fails with a remedy."""

import math

import pytest

from equations_test import ALONE, study


def test_a_pendulum_on_a_stiff_bar_is_stepped_wherever_newton_steps_it(sweep):
    model = ("formula\ncoordinates = x, y\nmass = 10\nposition = 0, -3.0443\nvelocity = 7.72, 0\n"
             "potential = 1e10*3.0443/2*((x^2 + y^2 - 3.0443^2)/(2*3.0443^2))^2")
    sweep.study(study(30, model, "scheme = bdf2, hht, generalized_alpha, radau5\ndt = 0.1, 0.05",
                      ALONE))
    for run in sweep.rows("runs"):
        assert math.hypot(run["x"], run["y"]) == pytest.approx(3.0443, abs=0.01)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-6, 1e-10, 1e-30])
def test_no_tolerance_makes_the_solver_fail(sweep, tolerance):
    names = [f"{axis}{k}" for k in range(1, 11) for axis in "xy"]
    bars = " + ".join(f"1e8*(hypot(x{k} - x{k - 1}, y{k} - y{k - 1}) - 0.1)^2 + 10*y{k}"
                      for k in range(1, 11))
    start = ", ".join(f"{0.08 * k}, {0.06 * k}" for k in range(1, 11))
    sweep.study(study(1, f"formula\ncoordinates = {', '.join(names)}\nposition = {start}\n"
                      f"potential = {bars}", "scheme = backward_euler, sdirk2, radau5\ndt = 1/60",
                      ALONE + f"[constants]\nx0 = 0\ny0 = 0\n[solver]\ntolerance = {tolerance}"))
    assert {run["status"] for run in sweep.rows("runs")} == {"ok"}


def whip(sweep, steps, tolerance):
    """A stiff strand whose tip is 1,000 times as heavy as its other 18 points. It falls from 30
    degrees above the level, and cracks in the 32nd step."""
    xs = [0.05 * k for k in range(19)] + [1]
    lengths = [math.hypot(1, 0.57735) * (b - a) for a, b in zip(xs, xs[1:])]
    masses = [1] * 18 + [1000]
    bars = " + ".join(f"1e8/2*(hypot(x{k} - x{k - 1}, y{k} - y{k - 1}) - {length!r})^2 + "
                      f"{10 * mass}*y{k}" for k, length, mass in zip(range(1, 20), lengths, masses))
    model = "\n".join([
        "formula", f"potential = {bars}",
        "coordinates = " + ", ".join(f"x{k}, y{k}" for k in range(19, 0, -1)),
        "mass = " + ", ".join(f"{mass}, {mass}" for mass in reversed(masses)),
        "position = " + ", ".join(f"{x!r}, {0.57735 * x!r}" for x in reversed(xs[1:]))])
    sweep.study(study(steps / 60, model, f"scheme = radau5\nsteps = {steps}",
                      ALONE + f"[constants]\nx0 = 0\ny0 = 0\n[solver]\ntolerance = {tolerance}"))
    return sweep.row("runs")


def test_a_strand_buckles_as_the_solutions_that_short_steps_lead_to(sweep):
    """By dense Newton in NumPy, those lose an energy of 2.3. Without continuation in the step,
    Newton gains 38,000 in the second."""
    assert whip(sweep, 24, 1e-14)["energy_error"] < 3


@pytest.mark.parametrize("tolerance", [1e-2, 1e-14])
def test_a_strand_cracks_without_gaining_energy(sweep, tolerance):
    """There the solution from short steps turns back. It starts with an energy of 5,823."""
    assert 0 < whip(sweep, 38, tolerance)["energy_end"] < 5823


BALL = "formula\ncoordinates = x\nposition = 1\npotential = 9.81*x + "


@pytest.mark.parametrize("floor", ["1e4*min(x, 0)^2", "1e5*max(-x, 0)^1.5",
                                   "-1e4*(x < 0.01)*(x - 0.01)^2*log(x/0.01)"])
def test_avf_keeps_the_energy_of_a_ball_that_bounces(sweep, floor):
    sweep.study(study(3, BALL + floor, "scheme = avf\ndt = 0.1, 1/30, 0.01", ALONE))
    assert [run["energy_end"] for run in sweep.rows("runs")] == pytest.approx([9.81] * 3, abs=1e-8)


def test_avf_fails_at_a_jump_in_the_potential(sweep):
    sweep.study(study(3, BALL + "5*(x < 0)", "scheme = avf\ndt = 0.1", ALONE), code=1)
    assert "could not keep the energy" in sweep.row("runs")["message"]


def test_avf_passes_no_pole_with_a_wrong_energy(sweep):
    sweep.study(study(3, BALL + "1e-6/x^6", "scheme = avf\ndt = 0.3, 0.2, 0.1, 0.05, 0.02",
                      ALONE + "[expect]\nstatus = ok"), code=1)
    finished = sweep.rows("runs", status="ok")
    assert [run["energy_error"] < 1e-9 for run in finished] == [True] * max(1, len(finished))


@pytest.mark.parametrize("keys, remedy, cure", [
    ("dt = 0.4", "smaller step", "sweep.dt=0.02"),
    ("dt = 0.02\n[solver]\nmax_iterations = 1", "max_iterations", "solver.max_iterations=20")])
def test_the_remedy_that_a_failure_names_works(sweep, keys, remedy, cure):
    text = study(0.8, "ode\nvariables = u\nrate = u^2\ninitial = 1",
                 f"scheme = backward_euler\n{keys}", ALONE)
    sweep.study(text, code=1)
    assert remedy in sweep.row("runs")["message"]
    sweep.study(text, "--set", cure)


def test_coupled_stages_of_a_crushed_solid_are_solved_without_an_lu_factor(sweep):
    """Long steps leave the Jacobian indefinite. Steps four times shorter end close by."""
    sweep.study(study(1, "solid\nmesh = 25x7\nsize = 4, 1\nyoung = 100\npoisson = 0.45\n"
                      "density = 1\ngravity = 0, -30\nclamp = x <= -1.999",
                      "scheme = radau5\ndt = 0.1, 0.025", ALONE))
    coarse, fine = sweep.rows("runs")
    assert coarse["y"] == pytest.approx(fine["y"], rel=0.01)


@pytest.mark.parametrize("tolerance", [1e-14, 1e-6])
def test_every_step_over_a_diodes_knee_solves_its_equation(sweep, tolerance):
    """The equation of c is monotone, and Newton overshoots up its exponential."""
    model = ("ode\nvariables = a, b, c\nmass = 1, 1, 0\ninitial = 0, 86.8, 0\n"
             "rate = b, -37.2*a, (a - c)/3730 - 1e-12*(exp(c/0.026) - 1)")
    steps = ", ".join(map(str, range(4, 90)))
    sweep.study(study(2.35, model, f"scheme = bdf2, bdf4, trbdf2, radau5\nsteps = {steps}",
                      ALONE + f"[solver]\ntolerance = {tolerance}"))
    assert all(run["constraint_error"] < 1e-9 + 100 * tolerance for run in sweep.rows("runs"))


@pytest.mark.parametrize("tolerance", [1e-14, 1e-6])
@pytest.mark.parametrize("scheme, most, half, end_time", [
    ("radau5", 5, 0.1, 1), ("gauss4", 5, 0.1, 1), ("backward_euler", 8.48, 0.0324, 0.679)])
def test_no_step_takes_the_root_beyond_a_pole(sweep, scheme, most, half, end_time, tolerance):
    """Michaelis and Menten's rate, with an inflow that it comes to balance."""
    model = f"ode\nvariables = a\nrate = 0.1 - {most}*a/({half} + a)\ninitial = 1"
    sweep.study(study(end_time, model, f"scheme = {scheme}\nsteps = 10",
                      ALONE + f"[solver]\ntolerance = {tolerance}"))
    assert sweep.row("runs")["a"] == pytest.approx(0.1 * half / (most - 0.1), rel=0.01)


@pytest.mark.parametrize("coupling", ["1", "n/1e25"])
def test_a_variable_in_large_units_does_not_end_the_solve(sweep, coupling):
    model = f"ode\nvariables = a, n\nrate = -10*a^2*{coupling}, -1e-20*n\ninitial = 1, 1e25"
    sweep.study(study(1, model, "scheme = backward_euler\nsteps = 10", ALONE))
    expected = 1
    for _ in range(10):
        expected = (math.sqrt(1 + 4 * expected) - 1) / 2
    assert sweep.row("runs")["a"] == pytest.approx(expected, rel=1e-12)


def test_quadratic_drag_starts_from_rest(sweep):
    """Its slope there is 0/0. The fall is log cosh t."""
    model = ("formula\ncoordinates = x, y\npotential = y\n"
             "force = -hypot(v_x, v_y)*v_x, -sqrt(v_x^2 + v_y^2)*v_y")
    sweep.study(study(1, model, "scheme = radau5, sdirk4, gauss4\nsteps = 100",
                      ALONE + "[sweep adaptive]\nscheme = rodas5p, gsl_bsimp\ntolerance = 1e-9"))
    assert [run["y"] for run in sweep.rows("runs")] == pytest.approx(
        [-math.log(math.cosh(1))] * 5, abs=1e-7)


def test_avf_keeps_the_energy_at_any_tolerance(sweep):
    sweep.study(study(20, "pendulum\nposition = 3.1", "scheme = avf\nsteps = 200",
                      ALONE + "[solver]\ntolerance = 1e-3"))
    assert sweep.row("runs")["energy_error"] < 1e-11


@pytest.mark.parametrize("rate, initial, scheme, end_time, steps, end", [
    ("u*(4 - v), v*(u - 1)", "10, 0.01", "radau5", 0.5, 4, [0.509341, 39.0788]),
    ("-2.1*u*v, 2.1*u*v - 0.1*v", "1, 0.0018", "implicit_midpoint", 9.5, 5,
     [-0.0530105, 0.933406])])
def test_a_growing_mode_takes_newtons_root(sweep, rate, initial, scheme, end_time, steps, end):
    """A negative root lies nearer. The ends are those of dense Newton in NumPy."""
    sweep.study(study(end_time, f"ode\nvariables = u, v\nrate = {rate}\ninitial = {initial}",
                      f"scheme = {scheme}\nsteps = {steps}", ALONE))
    assert [sweep.row("runs")[name] for name in "uv"] == pytest.approx(end, rel=1e-5)
