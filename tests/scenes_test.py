"""Loads, supports, regions, obstacles, equilibria and manufactured solutions, against closed forms.
"""

import math

import pytest
from conftest import SOURCE

MESHES = [("5x3", 1), ("3x3", 2), ("5x3x2", 1), ("3x2x2", 2)]
FLOOR = "[obstacle floor]\ndistance = y + 0.6\ngap = 0.05\nstiffness = 1000\n"


def scene(sections="", runs="scheme = static", mesh="5x3", end_time=1, **keys):
    """A box from -1 to 1 in x, and from -0.5 to 0.5 in y and z."""
    model = {"mesh": mesh, "size": vector(mesh, 2, 1, 1), "young": 100, "poisson": 0.3,
             "density": 2, **keys}
    lines = "\n".join(f"{key} = {value}" for key, value in model.items() if value is not None)
    reference = "" if "auto" in runs else "[reference]\nscheme = none\n"
    return (f"[study]\nend_time = {end_time}\n[model]\ntype = solid\n{lines}\n[sweep]\n{runs}\n"
            f"{reference}{sections}")


def vector(mesh, *components):
    return ", ".join(map(str, components[:mesh.count("x") + 1]))


def rollers(mesh):
    """Each of the low sides slides in its own plane."""
    return "".join(f"[support {axis}]\non = {axis}min\ndisplacement = "
                   f"{vector(mesh, *(0 if other == axis else 'free' for other in 'xyz'))}\n"
                   for axis in "xyz"[:mesh.count("x") + 1])


def run(sweep, text, **options):
    sweep.study(text, **options)
    return sweep.row("runs", role="run")


def values(row, *columns):
    return tuple(row[column] for column in columns)


@pytest.mark.parametrize("mesh, degree", MESHES)
def test_two_materials_in_series_stretch_by_their_own_moduli(sweep, mesh, degree):
    sections = (f"{rollers(mesh)}[region stiff]\non = x > 0\nyoung = 400\ndensity = 5\n"
                f"[load one]\non = xmax\ntraction = {vector(mesh, 2, 0, 0)}\n"
                f"[load two]\non = xmax\ntraction = {vector(mesh, '3 * t', 0, 0)}\n")
    row = run(sweep, scene(sections, mesh=mesh, degree=degree, material="linear", poisson=0))
    stretch = 5 / 100 + 5 / 400
    assert values(row, "x", "y", "reaction_x", "reaction_y", "potential_energy",
                  "external_work") == pytest.approx((stretch, 0, -5, 0, *[2.5 * stretch] * 2),
                                                    abs=1e-10)
    assert sweep.row("meshes")["mass"] == pytest.approx(7)


def test_a_traction_that_varies_bends_a_beam_into_a_parabola(sweep):
    bending = "[load]\non = xmax\ntraction = -6 * y, 0\n"
    row = run(sweep, scene(bending, degree=2, material="linear", poisson=0, clamp="xmin"))
    assert values(row, "x", "y") == pytest.approx((-0.06 * 2 * 0.5, 0.06 * 2**2 / 2), abs=1e-10)


@pytest.mark.parametrize("mesh, degree", MESHES)
def test_supports_bear_body_forces_and_weight(sweep, mesh, degree):
    sections = ("[region right]\non = x > 0\ndensity = 4\n"
                f"[load a]\non = right\nbody = {vector(mesh, '3 * x^2 * t', 0, 0)}\n"
                f"[load b]\nbody = {vector(mesh, 0.25, 0, 0)}\n")
    row = run(sweep, scene(sections, mesh=mesh, degree=degree, clamp="xmin",
                           gravity=vector(mesh, 0, -0.1, 0)))
    assert values(row, "reaction_x", "reaction_y") == pytest.approx((-1.5, 0.6), abs=1e-7)


@pytest.mark.parametrize("material", ["neo_hookean", "stvk"])
def test_a_support_can_squeeze_a_fine_mesh_in_one_step(sweep, material):
    squeeze = rollers("2x2") + "[support press]\non = xmax\ndisplacement = -0.2, free\n"
    row = run(sweep, scene(squeeze, mesh="41x11", poisson=0, material=material))
    energy = 2 * (25 * (0.81 - 1) - 50 * math.log(0.9) if material == "neo_hookean"
                  else 50 * 0.095**2)
    assert values(row, "steps", "x", "y", "potential_energy") == pytest.approx(
        (1, -0.2, 0, energy), abs=1e-9)
    row = run(sweep, scene(squeeze, "scheme = static\nsteps = 50", poisson=0, material=material))
    assert row["external_work"] == pytest.approx(energy, rel=1e-4)


def test_a_slender_beam_finds_the_elastica(sweep):
    """Bisshopp and Drucker's cantilever at P L^2 / EI = 10, from Mattiasson's table (1981)."""
    load = 10 * 100 * 0.02**3 / 12 / 2**2 / 0.02
    row = run(sweep, scene(mesh="101x2", size="2, 0.02", degree=2, material="stvk", poisson=0,
                           clamp="xmin", load_on="xmax", load=f"0, {load}", probe="1, 0"))
    assert values(row, "x", "y") == pytest.approx((-2 * 0.55500, 2 * 0.81061), rel=1e-3)


@pytest.mark.parametrize("mass", ["lumped", "consistent"])
@pytest.mark.parametrize("across", ["0", "free"])
def test_a_base_that_accelerates_acts_as_gravity(sweep, mass, across):
    def swing(motion, gravity):
        support = f"[support]\non = xmin\ndisplacement = {across}, {motion}\n"
        return run(sweep, scene(support, "scheme = newmark\nsteps = 40", mass_matrix=mass,
                                gravity=gravity, damping_stiffness=0.01))
    lifted, hanging = swing("t^2 / 2", None), swing(0, "0, -1")
    assert abs(hanging["y"]) > 0.05
    for column, lift in ("x", 0), ("y", 0.5), ("vy", 1), ("ay", 1), ("reaction_y", 0), (
            "potential_energy", 0), ("momentum_y", 4):
        assert lifted[column] == pytest.approx(hanging[column] + lift, abs=1e-5), column


@pytest.mark.parametrize("mass", ["lumped", "consistent"])
def test_schemes_keep_their_orders_with_a_moving_support(sweep, mass):
    sections = ("[support]\non = xmin\ndisplacement = 0.1 * y * sin(3 * t)^2, 0.1 * sin(4 * t)\n"
                "[support roller]\non = xmax\ndisplacement = free, 0.05 * (1 - cos(5 * t))\n"
                "[expect]\norder = nominal\n")
    schemes = "rk4, verlet, yoshida4, bdf2, bdf3, sdirk3, newmark, generalized_alpha, gauss4, avf"
    sweep.study(scene(sections, f"scheme = {schemes}\ndt = auto", "3x2", 0.5, mass_matrix=mass))
    assert len(sweep.rows("orders")) == 10


@pytest.mark.parametrize("mass", ["lumped", "consistent"])
def test_work_becomes_energy_and_reactions_change_the_momentum(sweep, mass):
    sections = ("[support]\non = xmin\ndisplacement = free, 0.1 * sin(4 * t) * (1 + y)\n"
                "[load]\non = ymax\ntraction = sin(3 * t + x), 0\n"
                "[obstacle]\ndistance = 1.1 - x - 0.2 * t\ngap = 0.1\nstiffness = 300\n")

    def at(end_time):
        return run(sweep, scene(sections, "scheme = rk4\nsteps = 1000", end_time=end_time,
                                mass_matrix=mass, gravity="0, -1", velocity="0, 0.4 * (1 + y)"))
    start, before, row, after = at(1e-12), at(0.4999), at(0.5), at(0.5001)
    gain = sum(row[part] - start[part] for part in ("kinetic_energy", "potential_energy"))
    assert row["contact_x"] < -0.1
    assert row["external_work"] == pytest.approx(gain, rel=1e-4)
    assert (after["momentum_y"] - before["momentum_y"]) / 2e-4 == pytest.approx(
        row["reaction_y"] - 4, rel=1e-4)


@pytest.mark.parametrize("scheme", ["backward_euler", "newmark"])
def test_a_support_may_outrun_its_elements_in_one_step(sweep, scheme):
    """The body is so light that it follows at once."""
    shove = "[support]\non = xmin\ndisplacement = t^2, 0\n"
    row = run(sweep, scene(shove, f"scheme = {scheme}\nsteps = 2", "21x3", density=1e-6))
    assert row["x"] == pytest.approx(1, abs=1e-6)


def test_an_initial_displacement_stores_its_energy(sweep):
    row = run(sweep, scene("", "scheme = newmark\nsteps = 20", material="linear", poisson=0,
                           displacement="0.1 * (x + 1), 0", clamp="xmin"))
    assert row["kinetic_energy"] > 0.01
    assert row["kinetic_energy"] + row["potential_energy"] == pytest.approx(100 * 0.1**2, rel=1e-6)


SQUARE = """$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
1 1 "Free end, right"
2 1 "lower"
2 2 "upper"
$EndPhysicalNames
$Nodes
4
1 0 0 0
2 1 0 0
3 1 1 0
4 0 1 0
$EndNodes
$Elements
3
1 1 2 1 1 2 3
2 2 2 1 1 1 2 3
3 2 2 2 2 1 3 4
$EndElements
"""


@pytest.mark.parametrize("group", ["lower", "1"])
def test_the_groups_of_a_file_take_loads_and_materials(sweep, group):
    (sweep.folder / "square.msh").write_text(SQUARE)
    sections = (f'[region]\non = {group}\ndensity = 6\n'
                '[load]\non = "Free end, right"\ntraction = 3, 0\n')
    row = run(sweep, scene(sections, mesh="square.msh", size=None, clamp="xmin", gravity="0, -1"))
    assert values(row, "reaction_x", "reaction_y") == pytest.approx((-3, 4))


def test_a_constant_named_x_still_counts_in_load(sweep):
    row = run(sweep, scene("[constants]\nx = 3\n", clamp="xmin", load_on="xmax", load="x, 0"))
    assert row["reaction_x"] == pytest.approx(-3)


@pytest.mark.parametrize("mesh, degree", MESHES)
def test_the_barrier_bears_a_pressure_at_its_own_distance(sweep, mesh, degree):
    """Only the bottom is near the floor, where the sides' nodes have shares too."""
    row = run(sweep, scene(FLOOR, mesh=mesh, degree=degree, young=1e9,
                           gravity=vector(mesh, 0, -10, 0)))
    distance = row["clearance"]
    pressure = 1000 * (distance - 0.05) * (2 * math.log(distance / 0.05) + 1 - 0.05 / distance)
    assert values(row, "contact_y", "y") == pytest.approx((40, distance - 0.1), rel=1e-5)
    if mesh == "5x3":
        assert abs(row["x"]) < 1e-4
        assert pressure * (2 + 2 * 0.25) == pytest.approx(40, rel=1e-4)


WALL = "[obstacle wall]\ndistance = abs(y + 1) - 0.001\ngap = 0.01\nstiffness = 1e4\n"


@pytest.mark.parametrize("scheme", ["backward_euler", "bdf2", "newmark", "sdirk2", "radau5"])
def test_no_implicit_step_passes_through_a_thin_wall(sweep, scheme):
    row = run(sweep, scene(WALL, f"scheme = {scheme}\nsteps = 20", young=1e4, velocity="0, -7"))
    assert row["status"] == "ok" and row["y"] > -0.7 and row["clearance"] > 0


@pytest.mark.parametrize("obstacle, name",
                         [(WALL, "the obstacle wall"), (FLOOR, "the obstacle floor")])
def test_an_explicit_run_that_crosses_an_obstacle_has_diverged(sweep, obstacle, name):
    row = run(sweep, scene(obstacle, "scheme = verlet\nsteps = 30", young=1, velocity="0, -7"))
    assert row["status"] == "diverged" and f"crossed {name}" in row["message"]


@pytest.mark.parametrize("time, is_in_contact", [
    (0.95, False), (1.05, True), (1.6, True), (1.75, False), (3.55, False), (3.8, True),
    (4.2, True), (4.45, False)])
def test_the_bouncing_bar_lands_and_leaves_on_time(sweep, time, is_in_contact):
    """Doyen, Ern and Piperno (2011): from 1 to 5/3, and from 11/3 to 13/3."""
    text = (SOURCE / "configs" / "bouncing_bar.ini").read_text().split("[expect]")[0]
    sweep.study(text, "--set", f"study.end_time={time}", "--set", "sweep.scheme=bdf2",
                "--set", "sweep.steps=1000")
    assert (sweep.row("runs")["contact_y"] > 0) == is_in_contact


def test_an_obstacle_that_moves_presses_a_block(sweep):
    press = "[obstacle]\ndistance = 1.01 - 0.3 * t - x\ngap = 1e-4\nstiffness = 1e6\n"
    row = run(sweep, scene(rollers("2x2") + press, mesh="21x5", material="linear", poisson=0))
    assert values(row, "x", "reaction_x", "contact_x") == pytest.approx(
        (-0.29, 14.5, -14.5), rel=1e-3)


@pytest.mark.parametrize("mesh, degree", [("5x3", 1), ("5x3", 2), ("3x2x2", 1), ("3x2x2", 2)])
def test_a_manufactured_solution_shows_the_order_in_space(sweep, mesh, degree):
    exact = vector(mesh, "0.05 * sin(x + y)", "0.05 * cos(x - y)", "0.05 * sin(x + z)")
    levels = "2, 3" if degree == 1 else "1, 2"
    sweep.study(scene("[region]\non = x > 0\nmaterial = stvk\n",
                      f"scheme = static\nrefine = {levels}", mesh, degree=degree, exact=exact,
                      clamp="xmin, xmax, ymin"))
    coarse, fine = (row["error"] for row in sweep.rows("runs", role="run"))
    assert math.log2(coarse / fine) == pytest.approx(degree + 1, abs=0.2)


@pytest.mark.parametrize("material", ["neo_hookean", "macklin_mueller", "stvk", "linear"])
@pytest.mark.parametrize("mesh", ["3x2", "2x2x2"])
def test_a_manufactured_solution_that_the_elements_hold_is_met(sweep, mesh, material):
    exact = vector(mesh, "0.1 * x * y * sin(3 * t)", "0.1 * x^2 * cos(t)", "0.1 * z * x * t")
    row = run(sweep, scene("", "scheme = gauss6\nsteps = 40", mesh, 0.5, degree=2, exact=exact,
                           material=material, clamp="xmin", damping_mass=0.5,
                           damping_stiffness=0.001))
    assert row["error"] < 1e-8
    assert values(row, "x", "vy") == pytest.approx((0.05 * math.sin(1.5), -0.1 * math.sin(0.5)),
                                                   abs=1e-6)


def test_the_error_is_the_root_mean_square_over_the_body(sweep):
    """The solution is met at the nodes, and between them is off by h^2 s (1 - s) / 100."""
    row = run(sweep, scene(material="linear", poisson=0, exact="x^2 / 100, 0",
                           clamp="xmin, xmax, ymin, ymax"))
    assert row["error"] == pytest.approx(0.5**2 / math.sqrt(30) / 100, rel=1e-9)


@pytest.mark.parametrize("sections, keys, words", [
    ("", {}, "free to move along x"),
    ("[support]\non = xmin\ndisplacement = 0, free\n", {}, "free to move along y"),
    ("", {"clamp": "x < -0.9 and y < -0.4"}, "free to turn"),
    ("", {"mesh": "3x3x3", "clamp": "x < -0.9 and y < -0.4"}, "free to turn"),
    ("[support]\non = xmin\ndisplacement = free, free\n", {}, "holds nothing"),
    ("[support]\non = xmin\ndisplacement = 0\n", {}, "needs 2 components"),
    ("[support]\non = xmin\ndisplacement = sqrt(t), 0\n", {}, "velocity of sqrt(t) is not finite"),
    ("[load]\ntraction = 1, 0\n", {}, "traction needs on"),
    ("[load]\non = xmax\n", {}, "either traction"),
    ("[load]\non = xmax\nbody = 1, 0\n", {}, "selects no whole element"),
    ("[load]\nbody = log(x), 0\n", {}, "log(x) is not finite"),
    ("[region]\non = x > 5\n", {}, "selects no whole element"),
    ("[obstacle]\ndistance = y\ngap = 1\nstiffness = 1\n", {}, "starts in this obstacle"),
    ("", {"displacement": "-2 * x, 0"}, "inside out"),
    ("", {"exact": "x * t, 0", "gravity": "0, 1"}, "gravity cannot go with exact"),
    (FLOOR, {"exact": "x * t, 0"}, "[obstacle] cannot go with exact"),
])
def test_a_scene_that_makes_no_sense_is_refused(sweep, sections, keys, words):
    assert words in sweep.study(scene(sections, **keys), code=2).stderr


def test_a_body_that_falls_away_from_its_obstacle_has_no_equilibrium(sweep):
    assert "no equilibrium" in run(sweep, scene(FLOOR, gravity="0, 10"), code=1)["message"]
