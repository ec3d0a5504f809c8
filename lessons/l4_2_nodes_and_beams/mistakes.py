"""The errors that people really make in Lesson 4.2."""

from mjcourse.grading import Mistake

REDUCED_MASS = "mass_a * mass_b / (mass_a + mass_b)"

BOUND = [
    Mistake(
        "the masses added",
        hint="Your step is too long, as if one node had the sum of the two masses. When the beam"
        " stretches, both ends accelerate. What is the acceleration of the distance between them?",
        see="4.2",
        patches=[{REDUCED_MASS: "mass_a + mass_b"}],
    ),
    Mistake(
        "one end fixed",
        hint="Your step would be correct if one of the two nodes were fixed. Both are free. How"
        " does the second node's motion change the stretch?",
        see="4.2",
        patches=[{REDUCED_MASS: "mass_a"}, {REDUCED_MASS: "min(mass_a, mass_b)"}],
    ),
    Mistake(
        "damping that lengthens the step",
        hint="Your step grows with the damping. An explicit damper applies the force from the old"
        " velocity for a whole step. Can that overshoot?",
        see="1.3",
        patches=[{"zeta) - zeta)": "zeta) + zeta)"}],
    ),
    Mistake(
        "twice the damping ratio",
        hint="Your step is correct with no damper. With a damper, it would be correct only if the"
        " damping were twice as large. How is the damping ratio defined?",
        see="1.3",
        patches=[{"(2 * reduced_mass * omega)": "(reduced_mass * omega)"}],
    ),
    Mistake(
        "the total mass in the damping ratio",
        hint="Your step is correct with no damper, and too long with one. Is the mass in your ζ"
        " the same as the mass in your Ω?",
        see="4.2",
        patches=[{"(2 * reduced_mass * omega)": "(2 * (mass_a + mass_b) * omega)"}],
    ),
]

INVERSES = [
    Mistake(
        "the damping ignored",
        hint="Your stiffness is the limit for an undamped beam. How does the damping ratio change"
        " the largest stable hΩ?",
        see="4.2",
        patches=[{"2 * (np.hypot(1, damping_ratio) - damping_ratio)": "2"}],
    ),
    Mistake(
        "damping that allows more stiffness",
        hint="Your stiffness grows with the damping ratio."
        " Does an explicit damper lengthen the stable step, or shorten it?",
        see="4.2",
        patches=[{"- damping_ratio)": "+ damping_ratio)"}],
    ),
    Mistake(
        "a fixed end treated as free",
        hint="You have half the correct stiffness, as for two free nodes of this mass. Does the"
        " fixed end move?",
        see="4.2",
        patches=[{"return mass * (": "return mass / 2 * ("}],
    ),
    Mistake(
        "a frequency that is not squared",
        hint="Your stiffness is the mass times a frequency. What is the unit of that product?",
        see="4.2",
        patches=[{"(radians_a_step / step) ** 2": "(radians_a_step / step)"}],
    ),
    Mistake(
        "no mass for the damper",
        hint="Your node is heavy enough for its spring alone. Which terms of the stability"
        " condition must the mass term exceed?",
        see="4.2",
        patches=[{"damping * step / 2": "0.0"}],
    ),
    Mistake(
        "the damping ratio of the old mass",
        hint="You add too much mass, as if the damping grew with the mass. What happens to ζ as"
        " you add mass? Which form of the stability condition does not contain ζ?",
        see="4.2",
        patches=[
            {
                "shortfall = for_the_spring + for_the_damper - mass": (
                    "zeta = damping / (2 * np.sqrt(stiffness * mass))\n"
                    "    shortfall = for_the_spring / (np.hypot(1, zeta) - zeta) ** 2 - mass"
                )
            }
        ],
    ),
    Mistake(
        "the total mass instead of the added mass",
        hint="You return the total mass that the node needs. How much of it does the node already"
        " have?",
        see="4.2",
        patches=[{"for_the_damper - mass": "for_the_damper"}],
    ),
    Mistake(
        "a negative added mass",
        hint="You return a negative mass. How much must be added to a node that is already stable?",
        see="4.2",
        patches=[{"max(shortfall, 0.0)": "shortfall"}],
    ),
]

CHAIN = [
    Mistake(
        "an infinite chain",
        hint="Your frequency is that of an infinite chain. Try two nodes, for which you know the"
        " answer. Which phase differences between neighbouring nodes do the free ends allow?",
        see="4.2",
        patches=[{"np.pi * (count - 1) / count": "np.pi"}],
    ),
    Mistake(
        "a chain with fixed ends",
        hint="Your frequency is that of a free chain with one more node, or of a chain with fixed"
        " ends. How many modes does a free chain have, and what is the phase of the first?",
        see="4.2",
        patches=[{"(count - 1) / count": "count / (count + 1)"}],
    ),
    Mistake(
        "hertz",
        hint="Your frequency is too low by a factor of 2π. In which unit is Ω?",
        see="4.2",
        patches=[{"np.sin(phase / 2)": "np.sin(phase / 2) / (2 * np.pi)"}],
    ),
]

ROD = [
    Mistake(
        "inertia about the wrong point",
        hint="You treat `inertia` as if it were about the middle of the rod. About which point is"
        " it given, and which theorem converts between the two?",
        see="1.1",
        patches=[{"(inertia + mass * offset**2)": "inertia"}],
    ),
    Mistake(
        "inertia about the first end",
        hint="You treat `inertia` as if it were about the first end of the rod. About which point"
        " is it given?",
        see="1.1",
        patches=[{"(inertia + mass * offset**2)": "(inertia + mass * (offset**2 - centre**2))"}],
    ),
    Mistake(
        "the parallel-axis term subtracted",
        hint="Your masses are correct only when the centre of mass is in the middle. Is the"
        " inertia about another point larger or smaller than about the centre of mass?",
        see="1.1",
        patches=[{"inertia + mass": "inertia - mass"}],
    ),
    Mistake(
        "the ends swapped",
        hint="Your rod is the mirror image of the required rod. If the centre of mass is closer"
        " to the first end, which end is heavier?",
        see="4.2",
        patches=[{"first, last =": "last, first ="}],
    ),
]

MISTAKES = BOUND + INVERSES + CHAIN + ROD
