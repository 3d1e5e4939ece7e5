"""A three-dimensional cantilever, against CalculiX on the same tetrahedra."""

import itertools
import subprocess
import time
from collections.abc import Iterator

from harness import FOLDER, ONE_THREAD, Comparison, Timed, run_sweep

NODES = (41, 7, 7)
SIZE = (2, 0.3, 0.3)

STUDY = """
    [study]
    end_time = 0.5
    [model]
    type = solid
    size = 2, 0.3, 0.3
    material = stvk
    young = 500
    poisson = 0.4
    density = 1
    mass_matrix = consistent
    gravity = 0, -9.8, 0
    clamp = xmin
    [sweep]
    mesh = 41x7x7
    scheme = newmark
    dt = 0.01
    [reference]
    scheme = none
    """

ANALYSIS = """*MATERIAL, NAME=SOFT
*ELASTIC
500., 0.4
*DENSITY
1.
*SOLID SECTION, ELSET=BODY, MATERIAL=SOFT
*BOUNDARY
HELD, 1, 3
*STEP, NLGEOM, INC=1000
*DYNAMIC, DIRECT, ALPHA=0
0.01, 0.5
*DLOAD
BODY, GRAV, 9.8, 0., -1., 0.
*NODE PRINT, NSET=TIP, FREQUENCY=1000
U
*END STEP
"""


def tetrahedra() -> Iterator[list[int]]:
    """Six to a cell, around its diagonal; CalculiX counts nodes from 1."""
    strides = (NODES[1] * NODES[2], NODES[2], 1)
    for cell in itertools.product(*(range(count - 1) for count in NODES)):
        first = 1 + sum(index * stride for index, stride in zip(cell, strides))
        for walk in itertools.permutations(range(3)):
            a, b, c, d = itertools.accumulate((strides[axis] for axis in walk), initial=first)
            yield [a, b, c, d] if (walk[1] - walk[0]) % 3 == 1 else [a, c, b, d]


def deck() -> str:
    points = list(itertools.product(*([side * (index / (count - 1) - 0.5) for index in range(count)]
                                      for side, count in zip(SIZE, NODES))))
    lines = ["*NODE", *(f"{n}, {x:.12f}, {y:.12f}, {z:.12f}"
                        for n, (x, y, z) in enumerate(points, 1)),
             "*ELEMENT, TYPE=C3D4, ELSET=BODY",
             *(", ".join(map(str, [n, *corners])) for n, corners in enumerate(tetrahedra(), 1)),
             "*NSET, NSET=HELD, GENERATE", f"1, {NODES[1] * NODES[2]}",
             "*NSET, NSET=TIP", str(len(points))]
    return "\n".join(lines) + "\n" + ANALYSIS


def run_calculix() -> Timed:
    (FOLDER / "box.inp").write_text(deck())
    start = time.perf_counter()
    subprocess.run(["ccx", "box"], cwd=FOLDER, env=ONE_THREAD, capture_output=True, check=True)
    seconds = time.perf_counter() - start
    return Timed(seconds, [float(word) for word in (FOLDER / "box.dat").read_text().split()[-3:]])


def box() -> Iterator[Comparison]:
    """CalculiX integrates this element's mass at one point, which moves the tip by 5e-4."""
    yield Comparison("50 `newmark` steps on 41x7x7", "CalculiX",
                     lambda: run_sweep(STUDY, "--no-figures", columns=("x", "y", "z")),
                     run_calculix, 30, 1e-3)
