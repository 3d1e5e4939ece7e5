"""First-order, algebraic, Lagrangian and constrained equations, against published values."""

import math
import runpy

import pytest

from conftest import SOURCE

ROWS_OF = runpy.run_path(SOURCE / "scripts/scheme_table.py")["rows_of"]
ALONE = "[reference]\nscheme = none\n"


def study(end_time, model, sweep, more=""):
    return f"[study]\nend_time = {end_time}\n[model]\ntype = {model}\n[sweep]\n{sweep}\n{more}"


def shipped(name):
    """The constants and the model of a shipped study."""
    text = (SOURCE / "configs" / f"{name}.ini").read_text(encoding="utf-8")
    return text[text.index("[constants]" if "[constants]" in text else "[model]"):
                text.index("[sweep")]


def ends(sweep, name, end_time, keys, columns, *options):
    sweep.study(f"[study]\nend_time = {end_time}\n{shipped(name)}[sweep]\n{keys}\n{ALONE}",
                *options)
    return [[run[column] for column in columns.split()] for run in sweep.rows("runs")]


# Each has a closed-form solution, a mass that is not 1, and depends on time.
KINDS = {
    "ode": "ode\nvariables = u, w\nmass = 2, 1\ninitial = sin(1), 1\nexact = sin(t + 1), exp(-t)\n"
           "rate = 2*cos(t + 1) + u^2*w - sin(t + 1)^2*exp(-t), u - w - sin(t + 1)",
    "algebraic": "ode\nvariables = u, w\nmass = 2, 0\ninitial = 1, 1\n"
                 "rate = -2*u*w, w^3 + w - u - (1 + t)^3 - (1 + t) + exp(-t - t^2/2)\n"
                 "exact = exp(-t - t^2/2), 1 + t",
    "force": "formula\ncoordinates = u\nmass = 2\npotential = u^4/4\nposition = sin(1)\n"
             "velocity = 2*cos(1)\nforce = -8*sin(2*t + 1) + sin(2*t + 1)^3\nexact = sin(2*t + 1)",
    "velocity": "formula\ncoordinates = u\nmass = 2\nposition = sin(1)\nvelocity = 2*cos(1)\n"
                "force = -8*u - v_u^2 + 4*cos(2*t + 1)^2\nexact = sin(2*t + 1)",
    # A free particle in polar coordinates that turn.
    "kinetic": "formula\ncoordinates = u, w\nkinetic = v_u^2 + u^2*(v_w + t)^2\nposition = 1, 0\n"
               "velocity = 0, 1\nexact = hypot(1, t), atan(t) - t^2/2",
    # A bead on a parabola that shakes, with the multiplier cos t.
    "constraints": "formula\ncoordinates = u, w\nmass = 2\nconstraints = w - u^2 - sin(t)\n"
                   "force = 2*u - 2*exp(-t)*cos(t), 8*exp(-2*t) - 2*sin(t) + cos(t)\n"
                   "position = 1, 1\nvelocity = -1, -1\nexact = exp(-t), exp(-2*t) + sin(t)",
}
FIRST_ORDER = {"explicit Runge-Kutta", "BDF", "diagonally implicit", "fully implicit",
               "linearly implicit"}
FAMILIES = {
    "ode": FIRST_ORDER,
    "algebraic": FIRST_ORDER - {"explicit Runge-Kutta"},
    "force": FIRST_ORDER | {"Newmark", "RATTLE", "splitting"},
    "velocity": FIRST_ORDER | {"Newmark", "RATTLE"},
    "kinetic": FIRST_ORDER | {"Newmark", "RATTLE"},
}
CONSTRAINED = {"rattle", "backward_euler", "bdf2", "bdf3", "bdf4", "hht", "generalized_alpha",
               "radau5", "projected_radau5"}


def catalogue(sweep, kind):
    """The fixed-step schemes that take that kind, and those that must be refused."""
    rows = [row for row in ROWS_OF(sweep("list", "schemes").stdout)
            if row[2] != "adaptive" and row[0] != "taylor"]
    taken = [name for name, _, family, *_ in rows
             if (name in CONSTRAINED if kind == "constraints" else family in FAMILIES[kind])]
    return taken, [row[0] for row in rows if row[0] not in taken]


@pytest.mark.parametrize("kind", KINDS)
def test_each_quantity_has_the_order_that_theory_gives_it(sweep, kind):
    taken, _ = catalogue(sweep, kind)
    sweep.study(study(1.5, KINDS[kind], f"scheme = {', '.join(taken)}\ndt = auto"))
    rows = sweep.rows("quantities")
    assert {row["scheme"] for row in rows} == set(taken)
    assert [row for row in rows if row["nominal"] < 5 and row["verdict"] != "confirmed"] == []
    assert "below" not in {row["verdict"] for row in rows}
    lowered = {(row["scheme"], row["quantity"]): row["nominal"] for row in rows
               if row["nominal"] < sweep.row("quantities", scheme=row["scheme"],
                                             quantity="u")["nominal"]}
    assert lowered == {
        "algebraic": {("gauss4", "w"): 2, ("gauss6", "w"): 4},
        "constraints": {("radau5", "v_u"): 3, ("radau5", "v_w"): 3, ("radau5", "lambda_1"): 2},
    }.get(kind, {})


@pytest.mark.parametrize("kind", KINDS)
def test_every_other_pairing_is_refused_with_what_to_use(sweep, kind):
    for name in catalogue(sweep, kind)[1]:
        message = sweep.study(study(1, KINDS[kind], f"scheme = {name}\nsteps = 8"), code=2).stderr
        assert f"{name} cannot step this model: " in message


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "constraints"])
def test_adaptive_schemes_meet_their_tolerance(sweep, kind):
    names = "rodas5p" + ", gsl_rkf45, gsl_rk8pd, gsl_msbdf, gsl_bsimp" * (kind != "algebraic")
    sweep.study(study(1.5, KINDS[kind], f"scheme = {names}\ntolerance = 1e-11"))
    for run in sweep.rows("runs"):
        assert run["error"] < 1e-8 and run["steps"] < 1000, run


def test_van_der_pol(sweep):
    tight = "scheme = rodas5p\ntolerance = 1e-13"
    assert ends(sweep, "van_der_pol", 2000, tight, "y1 y2") == [
        pytest.approx([1.706167732170469, -0.8928097010248125e-3], rel=1e-10)]
    assert ends(sweep, "van_der_pol", 20, "scheme = dopri5, radau5\nsteps = 4000", "y1 y2",
                "--set", "constants.mu=1") == [
        pytest.approx([2.0081497621749, -0.0425088752732], abs=1e-10)] * 2


@pytest.mark.parametrize("name", ["robertson", "robertson_dae"])
def test_robertson(sweep, name):
    tight = "scheme = rodas5p\ntolerance = 1e-14"
    assert ends(sweep, name, 1e11, tight, "y1 y2 y3") == [pytest.approx(
        [0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050], rel=1e-5, abs=0)]
    at_40 = [0.71582706872, 9.1855347646e-6, 0.28416374574]
    assert ends(sweep, name, 40, tight, "y1 y2 y3") == [pytest.approx(at_40, rel=1e-10, abs=0)]
    # Each step has a second solution, in which y2 is negative.
    for end in ends(sweep, name, 40, "scheme = backward_euler, bdf2, bdf4, trbdf2, sdirk2, sdirk4, "
                    "bathe, radau5\nsteps = 16, 40, 227, 284, 4000", "y1 y2 y3"):
        assert end == pytest.approx(at_40, rel=0.05, abs=0)


@pytest.mark.parametrize("scheme, stiffness, errors", [
    ("sdirk3", -1, [1.2407e-3, 1.6646e-4, 2.1663e-5, 2.7670e-6]),
    ("sdirk3", -1e6, [6.1977e-8, 2.3086e-8, 9.4409e-9, 4.1813e-9]),
    ("radau5", -1e6, [4.0499e-10, 4.2947e-11, 4.8690e-12, 5.7686e-13])])
def test_prothero_robinson(sweep, scheme, stiffness, errors):
    sweep.study(f"[study]\nend_time = 2\n{shipped('prothero_robinson')}[sweep]\nscheme = {scheme}\n"
                f"steps = 5 .. 40\nL = {stiffness}")
    assert [run["error"] for run in sweep.rows("runs")] == pytest.approx(errors, rel=1e-3, abs=0)
    ladder = sweep.row("orders")
    assert ladder["verdict"] != "below"
    assert ("order reduction" in ladder["note"]) == (stiffness < -1)


def test_arenstorf(sweep):
    misses = [max(abs(x - 0.994), abs(y)) for x, y in ends(
        sweep, "arenstorf", 17.0652165601579626, "scheme = rk4\nsteps = 6000, 24000, 48000", "x y")]
    assert misses == pytest.approx([2.597e-1, 1.160e-3, 6.550e-5], rel=1e-3)


PENDULUM = ("formula\ncoordinates = x, y\npotential = 9.81*y\nposition = -1, 0\n"
            "constraints = (x^2 + y^2 - 1)/2")


def test_the_cartesian_pendulum(sweep):
    sweep.study(study(1, PENDULUM, "scheme = projected_radau5\nsteps = 500", ALONE))
    run = sweep.row("runs")
    assert [run["x"], run["y"], run["lambda_1"]] == pytest.approx(
        [0.9862917511319, -0.1650108531255, 4.8562694075], abs=1e-10)
    sweep.study(study(10, PENDULUM, "scheme = radau5\nsteps = 4000", ALONE))
    run = sweep.row("runs")
    assert [run["x"], run["y"]] == pytest.approx([-0.2750874625761, -0.9614192050991], abs=1e-9)


def test_an_error_of_the_whole_state_is_held_to_its_velocities_order(sweep):
    sweep.study(study(1, PENDULUM, "scheme = radau5\nsteps = 20 .. 320", "[error]\nof = state"))
    assert sweep.row("orders", nominal=3)["verdict"] == "confirmed"


def test_rattle_keeps_the_constraints_and_bounds_the_energy(sweep):
    sweep.study(study(500, PENDULUM, "scheme = rattle\ndt = 0.02", ALONE))
    run = sweep.row("runs")
    assert run["energy_trend"] == "bounded" and run["constraint_error"] < 1e-15
    assert abs(run["x"] * run["v_x"] + run["y"] * run["v_y"]) < 1e-14


@pytest.mark.parametrize("scheme", ["generalized_alpha", "hht"])
def test_the_multipliers_of_the_alpha_schemes_start_at_second_order(sweep, scheme):
    def miss(step):
        sweep.study(study(3 * step, KINDS["constraints"], f"scheme = {scheme}\nsteps = 3", ALONE))
        return sweep.row("runs")["lambda_1"] - math.cos(3 * step)

    assert miss(0.01) / miss(0.005) == pytest.approx(4, rel=0.2)


def test_andrews_squeezer(sweep):
    names = "q1 q2 q3 q4 q5 q6 q7 lambda_1"
    (end,) = ends(sweep, "andrews_squeezer", 0.03, "scheme = projected_radau5\nsteps = 2000", names)
    assert end[:7] == pytest.approx([
        15.81077119629904, -15.75637105984298, 0.04082224013073101, -0.5347301163226948,
        0.5244099658805304, 0.5347301163226948, 1.048080741042263], abs=2e-9)
    assert end[7] == pytest.approx(199.1753, abs=1e-4)
    (start,) = ends(sweep, "andrews_squeezer", 1e-12, "scheme = rattle\nsteps = 1",
                    " ".join(f"lambda_{k}" for k in range(1, 7)))
    assert start == pytest.approx([98.56687039624109, -6.122688344255663, 0, 0, 0, 0], abs=1e-9)


def test_bathe_and_nohs_springs_ring_under_the_trapezoidal_rule_alone(sweep):
    model = ("formula\ncoordinates = u2, u3\npotential = 1e7*(u2 - sin(1.2*t))^2/2 + (u2 - u3)^2/2")
    sweep.study(study(10, model, "scheme = kahan_li8\nsteps = 100000", ALONE))
    run = sweep.row("runs")
    assert [run["u2"], run["u3"]] == pytest.approx([-0.5363932179, -0.2642088506], abs=3e-9)
    sweep.study(study(10, model, "scheme = newmark, bathe\nsteps = 38", ALONE))
    assert abs(sweep.row("runs", scheme="newmark")["ax"]) > 100
    assert sweep.row("runs", scheme="bathe")["ax"] == pytest.approx(-1.44 * math.sin(12), abs=0.3)


def test_a_charge_circles_alike_by_its_force_and_by_its_lagrangian(sweep):
    for keys in "mass = 2\nforce = 3*v_y, -3*v_x", "kinetic = v_x^2 + v_y^2 + 3*x*v_y":
        sweep.study(study(2, f"formula\ncoordinates = x, y\nvelocity = 1.5, 0\n{keys}",
                          "scheme = gauss6\nsteps = 100", ALONE))
        run = sweep.row("runs")
        assert [run["x"], run["y"], run["energy_end"]] == pytest.approx(
            [math.sin(3), math.cos(3) - 1, 2.25], abs=1e-12)


POINT = "formula\ncoordinates = x, y\n"
PAIR = "ode\nvariables = u, w\n"


@pytest.mark.parametrize("model, cause", [
    (POINT + "constraints = x - y, x^2 + y^2 - 1\nposition = 0.7071, 0.7071",
     "position breaks constraint 2, `x^2 + y^2 - 1`: its value is -1.92e-05"),
    (POINT + "constraints = x - t",
     "velocity breaks constraint 1, `x - t`: its rate of change is -1"),
    ("formula\ncoordinates = x, y, z\nconstraints = x - y, z, 3*y - 3*x", "numbers 1, 3 depend"),
    (POINT + "constraints = x^2 + y^2", "constraint 1 has no gradient"),
    (POINT + "constraints = x, y, x + y", "3 constraints on 2 coordinates"),
    (POINT + "kinetic = v_x^2 + x^2*v_y^2", "singular at the start: a motion of y has"),
    (POINT + "kinetic = (v_x + v_y)^2", "a motion of x, y has"),
    (POINT + "kinetic = v_x^2 - v_y^2", "gives y the negative mass -2"),
    (POINT + "kinetic = v_x^2 + v_y^2\nmass = 2", "leave `mass` out"),
    (POINT + "force = -x", "force has 1 expression for 2 coordinates"),
    (POINT + "force = -vx, 0", "did you mean `v_x`"),
    (POINT + "force = 1/x, 0", "the force on x is not finite"),
    (POINT + "constraints = v_x", "unknown name `v_x`"),
    (POINT + "force = 0, 0\n[constants]\nv_x = 1", "`v_x` is the velocity of x"),
    (POINT, "needs a `potential`"),
    (PAIR + "rate = w, u + w - 1\nmass = 1, 0", "algebraic equation 2, that of w: its rate is -1"),
    ("ode\nvariables = u, w, n\nrate = -u, w - u, -n\nmass = 1, 0, 1\ninitial = 1, 2, 1e19",
     "algebraic equation 2, that of w: its rate is 1"),
    (POINT + "constraints = x - 1\nposition = 2, 1e11", "position breaks constraint 1"),
    ("formula\ncoordinates = x, lambda_1\nconstraints = x", "for the multipliers"),
    (PAIR + "rate = w, u\nmass = 1, 0", "do not determine w"),
    (PAIR + "rate = w, log(u)", "the rate of w is not finite"),
    (PAIR + "rate = w", "rate has 1 expression for 2 variables"),
    (PAIR + "rate = w, -u\ninitial = 0, 1\nexact = sin(t), cos(2*t)", "does not solve the"),
    (PAIR + "rate = w, -u\nexact = sin(t), cos(t)", "w at the value 1, but `initial` gives 0"),
])
def test_an_equation_that_cannot_start_is_refused(sweep, model, cause):
    assert cause in sweep.study(study(1, model, "scheme = radau5\nsteps = 8"), code=2).stderr


@pytest.mark.parametrize("model, scheme, limit", [
    (PAIR + "rate = -100*u + w, -w\ninitial = 1, 1", "forward_euler", 2 / 100),
    (PAIR + "rate = -100*u + w, -w\ninitial = 1, 1", "rk4", 2.785293563 / 100),
    (PAIR + "rate = -u + 10*w, -10*u - w\ninitial = 1, 1", "forward_euler", 2 / 101),
    (POINT + "force = 10*v_y, -10*v_x\nvelocity = 1, 0", "rk4", math.sqrt(8) / 10),
    (POINT + "kinetic = 2*v_x^2 + v_y^2\npotential = 200*x^2\nposition = 1, 0", "rk4",
     math.sqrt(8) / 10),
    (PENDULUM.replace("-1, 0", "sin(0.01), -cos(0.01)"), "rattle", 2 / math.sqrt(9.81)),
    (POINT + "force = -100*x - 50*v_x, -y\nposition = 1, 0", "central", 2 / 10),
])
def test_the_stable_step_follows_from_the_eigenvalues(sweep, model, scheme, limit):
    sweep.study(study(5, model, f"scheme = {scheme}\ndt = 0.01",
                      ALONE + "[stability]\nmeasure = yes\n"
                      "[scheme central]\nfamily = newmark\nbeta = 0"))
    row = sweep.row("stability")
    assert row["predicted_dt"] == pytest.approx(limit, rel=1e-3)
    assert row["measured_dt"] == pytest.approx(limit, rel=0.3)


@pytest.mark.parametrize("model", [
    "formula\ncoordinates = x\npotential = -x^4\nposition = 1",
    "ode\nvariables = u\nrate = u^2\ninitial = 1",
    "ode\nvariables = u\nrate = 500*u\ninitial = 1"])
def test_a_blow_up_is_diverged_for_every_kind_of_step(sweep, model):
    sweep.study(study(10, model, "scheme = rk4\ndt = 0.001", ALONE + "[sweep adaptive]\n"
                      "scheme = gsl_rkf45, gsl_rk8pd, gsl_msbdf, rodas5p\ntolerance = 1e-8"))
    assert [run["status"] for run in sweep.rows("runs")] == ["diverged"] * 5


def test_a_tolerance_below_the_rounding_fails_at_once(sweep):
    sweep.study(study(2, "oscillator\nomega = 1\nposition = 1",
                      "scheme = gsl_bsimp, rodas5p\ntolerance = 1e-18"), code=1)
    assert all("below the rounding" in run["message"] for run in sweep.rows("runs"))


def test_an_adaptive_run_fails_once_its_pace_would_pass_the_limit_on_steps(sweep):
    """Stability holds an explicit step near 3e-12 here, so 3e11 steps would be needed."""
    model = "ode\nvariables = u\nrate = 1e12*(cos(t) - u)\ninitial = 1"
    sweep.study(study(1, model, "scheme = gsl_rkf45, rodas5p\ntolerance = 1e-6", ALONE), code=1)
    assert "use rodas5p" in sweep.row("runs", scheme="gsl_rkf45")["message"]
    assert sweep.row("runs", scheme="rodas5p")["u"] == pytest.approx(math.cos(1), abs=1e-5)


def test_the_claimed_order_changes_no_number(sweep):
    def end(order):
        sweep.study(study(0.1, "solid\nmesh = 4x2\nsize = 2, 1\nyoung = 100\npoisson = 0.3\n"
                          "density = 1\n"
                          "damping_stiffness = 0.01\n"
                          "clamp = x == -1\ngravity = 0, -1", "scheme = own\nsteps = 20",
                          ALONE + "[scheme own]\nfamily = splitting\nkick = 0.5, 0.5\ndrift = 1\n"
                          f"order = {order}"))
        return sweep.row("runs")["y"]

    assert end(1) == end(2) != 0


@pytest.mark.parametrize("constant", ["0", "cos(2)", "1e3"])
def test_a_constant_in_an_odes_energy_changes_no_trend(sweep, constant):
    model = PAIR + f"rate = w, -sin(u)\ninitial = 2, 0\nenergy = w^2/2 - cos(u) + {constant}"
    sweep.study(study(40, model, "scheme = gauss4, forward_euler, backward_euler\nsteps = 400",
                      ALONE))
    assert [run["energy_trend"] for run in sweep.rows("runs")] == ["bounded", "growing", "decaying"]


def test_a_short_swing_of_rattle_is_bounded(sweep):
    sweep.study(study(0.3, PENDULUM, "scheme = rattle\nsteps = 100", ALONE))
    assert sweep.row("runs")["energy_trend"] == "bounded"


@pytest.mark.parametrize("rate, initial, end_time, end", [
    ("w, 1e3*(1 - u^2)*w - u", "2, 0", 3000, -1.51061),
    ("-u*(1.5e-18*w + 2.5e-6) + 2.1e-6, w*(0.6*u - 0.18) + 0.016*(1 + u)", "-1, 0", 7e5, 0.305791)])
def test_a_reference_does_not_settle_on_an_unstable_branch(sweep, rate, initial, end_time, end):
    """Van der Pol's oscillator and a ruby laser, where long steps of radau5 all do. The ends are
    those of SciPy's LSODA."""
    sweep.study(study(end_time, PAIR + f"rate = {rate}\ninitial = {initial}",
                      "scheme = bdf2\nsteps = 200 .. 1600"))
    assert sweep.row("runs", role="reference")["u"] == pytest.approx(end, abs=1e-5)


def test_automatic_steps_do_not_resolve_a_fast_decay(sweep):
    """The reactions E5 of Enright, Hull and Lindberg start with one of 19,000 a second."""
    model = ("ode\nvariables = a, b, c, d\ninitial = 0.00176, 0, 0, 0\nrate = "
             "-7.89e-10*a - 1.1e7*a*c, 7.89e-10*a - 1.13e9*b*c, "
             "7.89e-10*a - 1.1e7*a*c + 1.13e3*d - 1.13e9*b*c, 1.1e7*a*c - 1.13e3*d")
    sweep.study(study(1000, model, "scheme = bdf2\ndt = auto"))
    assert sweep.row("orders")["verdict"] == "confirmed"
    assert max(run["steps"] for run in sweep.rows("runs", role="run")) < 1e5


@pytest.mark.parametrize("shape, times", [
    ("t - 5", [5]), ("(t - 3)*(t - 8)/5", [3, 8]),
    ("cos(2*pi*t)/(2*pi)", [0.25 + k / 2 for k in range(20)])])
def test_adaptive_steps_meet_every_pulse(sweep, shape, times):
    """Each acts as a blow at its middle."""
    model = ("formula\ncoordinates = u\npotential = u^2/2\nposition = 1\n"
             f"force = 1000*exp(-(({shape})/0.001)^2)")
    sweep.study(study(10, model, "scheme = taylor, rodas5p, gsl_rk8pd\ntolerance = 1e-7", ALONE))
    end = math.cos(10) + math.sqrt(math.pi) * sum(math.sin(10 - time) for time in times)
    assert [run["u"] for run in sweep.rows("runs")] == pytest.approx([end] * 3, abs=1e-3)


# Long steps pass over the bump, and over the end of the food.
BUMP = ("formula\ncoordinates = u, w\npotential = 9.81*w\nvelocity = 1, 0\n"
        "constraints = w - 0.001*exp(-((u - 1)/0.003)^2)")
MONOD = PAIR + "rate = u*w/(1e-4 + w), -2*u*w/(1e-4 + w)\ninitial = 0.01, 1"


@pytest.mark.parametrize("model, end_time, scheme", [(BUMP, 2, "rattle"), (MONOD, 20, "radau5")])
def test_steps_that_miss_a_part_of_the_motion_settle_nothing(sweep, model, end_time, scheme):
    sweep.study(study(end_time, model, f"scheme = {scheme}\nsteps = 20 .. 160"))
    assert sweep.row("orders")["verdict"] == "inconclusive"
    assert "miss a part of the motion" in sweep.row("orders")["note"]
    sweep.study(study(end_time, model, f"scheme = {scheme}\ndt = auto"))
    row = sweep.row("orders")
    assert (row["verdict"], round(row["order"])) == ("confirmed", row["nominal"])
    assert sweep.rows("runs", role="run")[-1]["error"] < 1e-6


def test_a_linkage_near_its_toggle_is_not_taken_for_exact(sweep):
    """Coarse runs part there, which says nothing of how rounding grows."""
    model = ("formula\ncoordinates = a, b, u\nposition = 0, 0, 2.00001\n"
             "velocity = 3, 3/1.00001, 0\n"
             "constraints = cos(a) + 1.00001*cos(b) - u, sin(a) - 1.00001*sin(b)")
    sweep.study(study(1, model, "scheme = rattle\nsteps = 20000 .. 80000"))
    assert sweep.row("orders")["order"] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("balance", ["w - 1e-14/w - u", "w - 1e-14*w^-1 - u", "w^2 - u*w - 1e-14"])
def test_the_reference_of_a_titration_keeps_to_its_branch(sweep, balance):
    """Long steps go straight on through the point of equivalence, to w = u < 0."""
    model = PAIR + f"mass = 1, 0\nrate = -0.01, {balance}\ninitial = 0.01, 0.01 + 1e-12"
    sweep.study(study(2.1, model, "scheme = bdf2\nsteps = 10 .. 80"))
    assert sweep.row("runs", role="reference")["w"] == pytest.approx(1e-14 / 0.011, abs=1e-11)
    assert sweep.row("orders")["verdict"] == "inconclusive"


@pytest.mark.parametrize("balance", ["w - sin(u)/u", "u*w - sin(u)"])
def test_a_solution_may_pass_through_a_zero_over_zero(sweep, balance):
    model = PAIR + f"mass = 1, 0\nrate = -1, {balance}\ninitial = 1, sin(1)"
    sweep.study(study(3, model, "scheme = rodas5p\ntolerance = 1e-6, 1e-9, 1e-12", ALONE))
    for run in sweep.rows("runs"):
        assert run["w"] == pytest.approx(math.sin(2) / 2, abs=1e-5)
