"""Project 1 in the demo: a short NumPy program against MuJoCo."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from mjcourse.display import BLUE, GREY, INK, RED, Animation, label_line, number
from mjcourse.publishing import Agreement, Exhibit, Showcase

H = 0.002  # s
STEPS = 1000
ROD_LENGTH = 0.5  # m


def show(impl: Any, tests: Any) -> Showcase:
    ours = {method: impl.simulate(1.0, 0.0, H, STEPS, method) for method in ("euler", "rk4")}
    gaps = {
        method: np.abs(states - tests.mujoco_trajectory(1.0, 0.0, H, STEPS, method))[:, 0]
        for method, states in ours.items()
    }
    energies = tests.energy(impl.simulate(1.0, 0.0, 0.001, 10_000, "rk4"))
    explicit_gap = np.abs(explicit_euler(impl, 1.0, H, STEPS) - ours["euler"])[:, 0]
    return Showcase(
        headline="A short NumPy program reproduces MuJoCo's pendulum",
        story="You write a pendulum's equation of motion and two integrators. After a thousand"
        f" steps your angle and MuJoCo's differ by at most {number(gaps['euler'].max(), 1)} rad,"
        " which is rounding. Agreement that close leaves no room for a wrong idea.",
        agreements=[
            Agreement("Euler against MuJoCo, 1000 steps", gaps["euler"].max(), 1e-9, "rad"),
            Agreement("RK4 against MuJoCo, 1000 steps", gaps["rk4"].max(), 1e-8, "rad"),
            Agreement("RK4's energy over 10 s", np.abs(energies - energies[0]).max(), 1e-6, "J"),
        ],
        exhibits=[
            Exhibit(
                race(impl, tests),
                "The same physics and the same step, with two lines of code swapped. On the left,"
                " the bob never leaves MuJoCo's ring. On the right, it gains energy from nowhere.",
            ),
            Exhibit(
                gap_figure(gaps["euler"], explicit_gap),
                "The gap to MuJoCo tells right from nearly right. The right method stays at the"
                " level of rounding; the swapped one is exposed by its first step.",
            ),
        ],
    )


def explicit_euler(impl: Any, theta0: float, h: float, steps: int) -> np.ndarray:
    states = [np.array([theta0, 0.0])]
    for _ in range(steps):
        theta, omega = states[-1]
        states.append(states[-1] + h * np.array([omega, impl.acceleration(theta, omega)]))
    return np.array(states)


def race(impl: Any, tests: Any) -> Animation:
    h, steps, rows_a_frame = 0.01, 1200, 3
    mujocos = tests.mujoco_trajectory(1.0, 0.0, h, steps, "euler")
    racers = [
        ("semi-implicit Euler", -0.65, BLUE, impl.simulate(1.0, 0.0, h, steps, "euler")),
        ("explicit Euler", 0.65, RED, explicit_euler(impl, 1.0, h, steps)),
    ]
    description = "Two pendulums. One follows MuJoCo's; the other swings higher and higher."
    scene = Animation((-1.3, 1.3), (-0.75, 0.6), h * steps, description)
    for name, across, color, states in racers:
        hinge = np.array([across, 0.0])
        bob = hinge + bob_offset(states[::rows_a_frame, 0])
        scene.line(np.stack([np.broadcast_to(hinge, bob.shape), bob], axis=1), GREY)
        scene.disc(hinge, 0.015, INK, fill="white")
        scene.disc(bob, 0.05, color)
        scene.disc(hinge + bob_offset(mujocos[::rows_a_frame, 0]), 0.075, fill="none", dashed=True)
        scene.text((across, -0.68), name, color)
    return scene


def bob_offset(theta: np.ndarray) -> np.ndarray:
    return -ROD_LENGTH * np.column_stack([np.sin(theta), np.cos(theta)])


def gap_figure(right_gap: np.ndarray, explicit_gap: np.ndarray) -> Figure:
    figure, ax = plt.subplots(figsize=(6.4, 3.4))
    time_s = H * np.arange(STEPS + 1)
    for name, gap in {"semi-implicit Euler": right_gap, "explicit Euler": explicit_gap}.items():
        (line,) = ax.semilogy(time_s[1:], np.maximum(np.maximum.accumulate(gap), 1e-17)[1:])
        label_line(line, name, x=1.0, offset_pt=(0, 7))
    label_line(ax.axhline(1e-9, color=GREY, linestyle=":"), "the test's limit", 1.0, (0, 5))
    ax.set(xlabel="time (s)", ylabel="largest gap to MuJoCo so far (rad)", ylim=(1e-17, 1e2))
    return figure
