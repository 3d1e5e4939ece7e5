"""A small solver that knows nothing of sweep: Newmark's rule on the pendulum x'' = -sin x."""

import math
import sys


def main(dt: float, steps: int, forgets_acceleration: bool) -> None:
    x, v = 1.0, 0.0
    a = 0.0 if forgets_acceleration else -math.sin(x)
    print("t x v energy")
    for step in range(steps + 1):
        print(step * dt, x, v, v * v / 2 + 1 - math.cos(x))
        # Newton's method on x = target - dt^2/4 sin x, which is at round-off after four turns.
        target = x + dt * v + dt * dt / 4 * a
        for _ in range(4):
            x -= (x - target + dt * dt / 4 * math.sin(x)) / (1 + dt * dt / 4 * math.cos(x))
        v += dt / 2 * (a - math.sin(x))
        a = -math.sin(x)


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "1")
