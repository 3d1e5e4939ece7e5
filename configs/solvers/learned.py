"""Fits two small models to noisy observations of the pendulum x'' = -sin x, and rolls one out.

next_state learns the map from (x, v) to the state one step later. learned_force learns only the
acceleration as a function of x, and leaves the stepping to Verlet's rule.
"""

import math
import random
import sys
from collections.abc import Callable

State = tuple[float, float]
Step = Callable[[float, float], State]
Observations = list[tuple[State, State]]

OBSERVATION_COUNT = 300
NOISE = 1e-3


def verlet(force: Callable[[float], float], dt: float, x: float, v: float) -> State:
    v += dt / 2 * force(x)
    x += dt * v
    return x, v + dt / 2 * force(x)


def observe(dt: float) -> Observations:
    """Pairs of states one step apart, from a fine integration, with noise on the second."""
    generator = random.Random(1)
    pairs = []
    for _ in range(OBSERVATION_COUNT):
        x, v = before = generator.uniform(-1.5, 1.5), generator.uniform(-1.5, 1.5)
        for _ in range(20):
            x, v = verlet(lambda angle: -math.sin(angle), dt / 20, x, v)
        pairs.append((before, (x + generator.gauss(0, NOISE), v + generator.gauss(0, NOISE))))
    return pairs


def dot(first: list[float], second: list[float]) -> float:
    return sum(a * b for a, b in zip(first, second))


def least_squares(rows: list[list[float]], targets: list[float]) -> list[float]:
    """Solves the normal equations, which are positive definite and so need no pivoting."""
    columns = [list(column) for column in zip(*rows)]
    system = [[dot(column, other) for other in [*columns, targets]] for column in columns]
    for i, pivot in enumerate(system):
        for row in system[:i] + system[i + 1:]:
            factor = row[i] / pivot[i]
            row[:] = [a - factor * b for a, b in zip(row, pivot)]
    return [row[-1] / row[i] for i, row in enumerate(system)]


def fit_next_state(pairs: Observations, dt: float) -> Step:
    def features(x: float, v: float) -> list[float]:
        return [x, v, x**3, x * x * v, x * v * v, v**3]

    rows = [features(*before) for before, _ in pairs]
    for_x = least_squares(rows, [after[0] for _, after in pairs])
    for_v = least_squares(rows, [after[1] for _, after in pairs])
    return lambda x, v: (dot(for_x, features(x, v)), dot(for_v, features(x, v)))


def fit_force(pairs: Observations, dt: float) -> Step:
    def features(x: float) -> list[float]:
        return [x, x**3]

    weights = least_squares([features((before[0] + after[0]) / 2) for before, after in pairs],
                            [(after[1] - before[1]) / dt for before, after in pairs])
    return lambda x, v: verlet(lambda angle: dot(weights, features(angle)), dt, x, v)


def main(model: str, dt: float, steps: int) -> None:
    advance = {"next_state": fit_next_state, "learned_force": fit_force}[model](observe(dt), dt)
    x, v = 1.0, 0.0
    print("t,x,v,energy")
    for step in range(steps + 1):
        print(f"{step * dt},{x},{v},{v * v / 2 + 1 - math.cos(x)}")
        x, v = advance(x, v)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))
