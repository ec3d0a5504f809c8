"""The errors that people really make in Lesson 3.2."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
BOTH_SIGNS = "for sign in (1, -1):"
SHARES = "sign * mu_external, sign * mu_motor"
RANGE = "return least, greatest"
WHILE = "while abs(x) > dead_band:"
REFLECTION = "x = 2 * centre - x"

RANGES = [
    Mistake(
        "the absolute value dropped",
        hint="For a zero or negative load, your range ignores the absolute value in the friction"
        " limit. When the motor torque is negative, is the expression inside the absolute value"
        " still positive?",
        see="3.2",
        patches=[{BOTH_SIGNS: "for sign in (1,):"}],
    ),
    Mistake(
        "the load's sign chooses the branch",
        hint="With no load, your range is not symmetric about zero. Does the load alone determine"
        " the sign inside the absolute value?",
        see="3.2",
        patches=[{BOTH_SIGNS: "for sign in (1 if load >= 0 else -1,):"}],
    ),
    Mistake(
        "the load's sign dropped",
        hint="You give a negative load the range of a positive one. Which sign of motor torque"
        " holds it?",
        see="3.2",
        patches=[{BOTH_SIGNS: f"load = abs(load)\n    {BOTH_SIGNS}"}],
    ),
    Mistake(
        "the narrower of the two ranges",
        hint="Your range is too narrow: at each threshold you use the sign that gives less"
        " friction. Is |x| the smaller of x and −x, or the larger?",
        see="3.2",
        patches=[
            {
                "= math.inf, -math.inf": "= -math.inf, math.inf",
                "min(least,": "max(least,",
                "max(greatest,": "min(greatest,",
            }
        ],
    ),
    Mistake(
        "the load taken for the external torque",
        hint="Your load reduces the friction when the motor opposes it. What is the external"
        " torque of a positive load?",
        see="3.2",
        patches=[{SHARES: "-sign * mu_external, sign * mu_motor"}],
    ),
    Mistake(
        "the coefficients swapped",
        hint="Your range matches a gearbox with its two coefficients exchanged. With no load,"
        " which coefficient should still matter?",
        see="3.2",
        patches=[{SHARES: "sign * mu_motor, sign * mu_external"}],
    ),
    Mistake(
        "one coefficient for both torques",
        hint="You use mu_motor for both torques, as in m3. Which coefficient multiplies the load"
        " in this friction limit?",
        see="3.2",
        patches=[
            {SHARES: "sign * mu_motor, sign * mu_motor"},
            {"(1 + mu_external)": "(1 + mu_motor)", "(1 - mu_external)": "(1 - mu_motor)"},
        ],
    ),
    Mistake(
        "the budget read at balance",
        hint="Your range is centred on the load, as if the friction limit were the same at both"
        " thresholds. At a threshold, does the motor torque still equal the load?",
        see="3.2",
        patches=[
            {
                RANGE: "budget = coulomb + (mu_motor + mu_external) * abs(load)\n"
                "    return load - budget, load + budget"
            }
        ],
    ),
    Mistake(
        "the edges in the other order",
        hint="Both torques are correct. Which should come first?",
        see="3.2",
        patches=[{RANGE: "return greatest, least"}],
    ),
]

LOADS = [
    Mistake(
        "the loads in the other order",
        hint="Your lifted load is heavier than your held load. Does friction help with lifting or"
        " with holding?",
        see="3.2",
        patches=[{"return lifted, held": "return held, lifted"}],
    ),
    Mistake(
        "friction against holding",
        hint="Your lifted load is correct, but your held load wrongly decreases as Coulomb"
        " friction increases. When the load is about to fall, in which direction does friction"
        " act?",
        see="3.2",
        patches=[{"motor_torque + coulomb)": "motor_torque - coulomb)"}],
    ),
    Mistake(
        "only Coulomb friction changes sides",
        hint="Your Coulomb friction helps to hold the load, but your load-dependent friction does"
        " the opposite. Which parts of friction reverse when the motion reverses?",
        see="3.2",
        patches=[{"((1 + mu_motor)": "((1 - mu_motor)", "(1 - mu_external)": "(1 + mu_external)"}],
    ),
    Mistake(
        "a negative load lifted",
        hint="Your weak motor lifts a negative load. What should the result be if the motor cannot"
        " turn the unloaded gearbox?",
        see="3.2",
        patches=[{"- coulomb, 0.0)": "- coulomb, -math.inf)"}],
    ),
    Mistake(
        "self-locking overlooked",
        hint="Your held load is negative when mu_external is above 1. If each N·m of load adds"
        " more than 1 N·m of friction, can any load make the joint slip?",
        see="3.2",
        patches=[{"mu_external >= 1:": "mu_external == 1:"}],
    ),
]

RESTS = [
    Mistake(
        "a stop at the edge of the band",
        hint="Your block stops where the spring force first equals friction. The forces balance"
        " there, but what is the block's speed?",
        see="3.2",
        patches=[{REFLECTION: "x = centre"}],
    ),
    Mistake(
        "one slide only",
        hint="Your block stops at its first turning point. Can static friction always hold it"
        " there against the spring?",
        see="3.2",
        patches=[{WHILE: "if abs(x) > dead_band:"}],
    ),
    Mistake(
        "a block that only slides left",
        hint="Your block never moves from a negative position. Does a compressed spring give less"
        " force than a stretched one?",
        see="3.2",
        patches=[{WHILE: "while x > dead_band:"}],
    ),
    Mistake(
        "half the loss",
        hint="In each swing, your amplitude decreases by half as much as it should. About which"
        " point does the block oscillate, and how far beyond that point does it go?",
        see="3.2",
        patches=[{REFLECTION: "x = centre - x"}],
    ),
    Mistake(
        "the side forgotten",
        hint="Your final position has the correct magnitude, but sometimes the wrong sign. On"
        " which side does each half cycle end?",
        see="3.2",
        patches=[{REFLECTION: "x = x - 2 * centre"}],
    ),
]

MISTAKES = RANGES + LOADS + RESTS
