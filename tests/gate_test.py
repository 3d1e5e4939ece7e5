"""Each form of [expect], where it holds and where it does not."""

import pytest

# Forward Euler multiplies x - i v by 1 + i dt in a step, and Verlet's order on it is 2.
STUDY = """[study]
end_time = 1
[model]
type = oscillator
omega = 1
position = 1
[sweep]
scheme = forward_euler, verlet
steps = 16 .. 128
[sweep short]
scheme = heun
steps = 2, 4
[expect]
"""
EULER_X = ((1 + 1j / 128) ** 128).real


@pytest.mark.parametrize("lines", [
    "verlet.order = nominal",
    "verlet.order = 2",
    "forward_euler.order = 1 +- 0.05",
    "forward_euler.order = 1 \u00b1 5%",
    "verlet.fit = 2 +/- 0.01",
    "verlet.error = < 1e-5",
    "verlet.error <= 1e-5",
    "forward_euler.error = > 1e-3",
    f"forward_euler.x = {EULER_X}",
    "forward_euler.energy = growing",
    "verlet.energy = bounded, conserved",
    "status = ok",
    "heun.verdict = inconclusive",
    "scheme = verlet\ndt = 1/16\nerror = > 1e-5\nsteps = 16 +- 0",
])
def test_an_expectation_that_holds(sweep, lines):
    sweep.study(STUDY + lines)


@pytest.mark.parametrize("lines, reason", [
    ("order = nominal", "heun: the verdict is inconclusive"),
    ("heun.order = 2 +- 1", "the verdict is inconclusive"),
    ("verlet.order = 4", "order is 2 away, and 0.1 is allowed"),
    ("verlet.fit = 1.9 +- 1%", "0.019 is allowed"),
    ("forward_euler.error = < 1e-3", "error is too large"),
    ("verlet.error = >= 1e-5", "error is too small"),
    (f"forward_euler.x = {EULER_X:.5f}", "without +-"),
    ("energy = bounded", "energy_trend is growing"),
    ("verlet.status = diverged", "status is ok (and 3 more)"),
    ("verlet.z = < 1", "z is missing"),
])
def test_an_expectation_that_fails_says_why_and_how_to_repeat_it(sweep, lines, reason):
    done = sweep.study(STUDY + lines, "--set", "model.omega=2/2", code=1)
    text = " ".join((done.stdout + done.stderr).split())
    assert f"study.ini:14: {lines}" in text and reason in text
    assert "measured:" in text and "sweep study.ini --set model.omega=2/2" in text


@pytest.mark.parametrize("lines, advice", [
    ("eror = < 1", "did you mean `error`"),
    ("energy = bonded", "bounded"),
    ("status = 1", "a word"),
    ("error = small", "a number"),
    ("rk4.order = nominal", "matches nothing"),
    ("scheme = verlet", "expects nothing"),
])
def test_an_expectation_that_could_never_hold_is_refused(sweep, lines, advice):
    message = sweep.study(STUDY + lines, code=2).stderr
    assert "study.ini:14:" in message and advice in message
    assert not (sweep.folder / "out").exists()


@pytest.mark.parametrize("claim, code", [("\u2264 20", 0), ("\u2265 20", 1), ("11 +/- 1", 0)])
def test_a_claim_about_steps_is_one_however_it_is_typed(sweep, claim, code):
    sweep.study("[study]\nend_time = 1\n[model]\ntype = pendulum\n[sweep]\nscheme = rk4\n"
                f"steps = 10\n[expect]\nsteps = {claim}", code=code)
