"""A model of the user's own, against the built-in ones and mathematics."""

import math

import pytest

SWEEP = "[study]\nend_time = 2\n[reference]\nscheme = none\n[sweep]\ndt = 0.01\nscheme = {}\n"


def test_a_formula_pendulum_is_the_built_in_one(sweep):
    def ends(model):
        schemes = "verlet, rk4, bdf2, gauss4, avf"
        sweep.study(SWEEP.format(schemes) + "[model]\nposition = 2\n" + model)
        return [row[name] for row in sweep.rows("runs", role="run")
                for name in ("x", "vx", "energy_end")]

    formula = ends("type = formula\ncoordinates = θ\nmass = m*l^2\n"
                   "potential = m*g*l*(1 - cos(θ))\n[constants]\nm = 3\nl = 0.5\ng = 9.81\n")
    assert formula == pytest.approx(ends("type = pendulum\nmass = 3\nlength = 0.5\n"), abs=1e-12)


def test_a_chain_of_100_swings_in_its_normal_mode(sweep):
    names = [f"q{i}" for i in range(1, 101)]
    springs = (f"({right} - {left})^2/2" for left, right in zip(["0", *names], [*names, "0"]))
    shape = [math.sin(30 * math.pi * i / 101) for i in range(1, 101)]
    omega = 2 * math.sin(15 * math.pi / 101)
    sweep.study(SWEEP.format("gauss6") + "[model]\ntype = formula\n"
                f"coordinates = {', '.join(names)}\nposition = {', '.join(map(str, shape))}\n"
                "potential = " + " +\n  ".join(springs))
    end = sweep.row("runs", role="run")["x"]
    assert end == pytest.approx(shape[0] * math.cos(2 * omega), abs=1e-10)


@pytest.mark.parametrize("keys, cause", [
    ("coordinates = x, x\npotential = x", "already names a coordinate"),
    ("coordinates = t\npotential = t", "already has a meaning"),
    ("coordinates = x\npotential = X^2", "did you mean `x`"),
    ("coordinates = x\npotential = 1/x", "not finite at the start"),
    ("coordinates = x, y, z\npotential = x\nmass = 1, 2", "one for all, or one each"),
    ("coordinates = x, y\npotential = x\nexact = t", "give one each"),
    ("coordinates = x, y\npotential = x\nposition = 1, -9,8", "decimal comma"),
])
def test_a_formula_that_does_not_fit_together_is_refused(sweep, keys, cause):
    text = SWEEP.format("rk4") + "[model]\ntype = formula\n" + keys
    assert cause in sweep.study(text, code=2).stderr


SPRING = "[model]\ntype = formula\ncoordinates = x\nposition = 1\npotential = x^2/2"


@pytest.mark.parametrize("exact, cause", [
    ("cos(1.000001*t)", "does not solve the equation of x"),
    ("cos(t) + sin(t)", "starts x at velocity 1"),
    ("(t < 1.3)*cos(t)", "jump at t = 1.3"),
    ("cos(t) + 0.001*(t > 1)*sin(t - 1)", "velocity of x jump at t = 1"),
])
def test_a_wrong_exact_solution_is_refused(sweep, exact, cause):
    assert cause in sweep.study(SWEEP.format("rk4") + f"{SPRING}\nexact = {exact}", code=2).stderr


def test_an_exact_solution_may_come_in_pieces_that_join(sweep):
    sweep.study("[study]\nend_time = 2\n[sweep]\nscheme = gauss4\ndt = 0.01\n"
                f"{SPRING} - (t > 1)*x\nexact = cos(t) + (t > 1)*(1 - cos(t - 1))")
    assert sweep.row("runs")["error"] < 1e-9


def test_every_term_of_a_long_sum_counts_with_its_sign(sweep):
    terms = "".join(f" {'+-'[k % 3 == 0]} sin({k}*x)" for k in range(1, 200))
    sweep.study(SWEEP.format("rk4") + SPRING + terms)
    energy = 0.5 + sum(math.sin(k) * (-1 if k % 3 == 0 else 1) for k in range(1, 200))
    assert sweep.row("runs")["energy_start"] == pytest.approx(energy, abs=1e-13)
