"""The errors that people really make in Lesson 1.4."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
SPREAD = "abs(np.cos(heading)) + abs(np.sin(heading))"
ANGLE = "np.arctan(friction)"
UNBRACKETED = "d / d_width**2 * time_constant**2 * damping_ratio**2"

IMPEDANCE = [
    Mistake(
        "a straight ramp",
        hint="Your impedance rises in a straight line, but MuJoCo's curve is S-shaped. Which two"
        " of solimp's five numbers have no effect on your result?",
        see="1.4",
        patches=[{"d_0 + y *": "d_0 + x *"}],
    ),
    Mistake(
        "no plateau",
        hint="Your impedance is right up to a depth of one width, but falls at greater depths. What"
        " should the normalised depth be there?",
        see="1.4",
        patches=[{"min(depth / width, 1.0)": "depth / width"}],
    ),
    Mistake(
        "a depth compared with a fraction",
        hint="Your curve always uses its first piece, and never the second. The midpoint is a"
        " fraction of the width. In which unit is the number that you compare with it?",
        see="1.4",
        patches=[{"x <= midpoint": "depth <= midpoint"}],
    ),
    Mistake(
        "the midpoint taken for a half",
        hint="Your curve is right only when the midpoint is 0.5. Try 0.25: do the two pieces of"
        " your curve meet, and where?",
        see="1.4",
        patches=[
            {"x <= midpoint": "x <= 0.5"},
            {"    if x <= midpoint": "    midpoint = 0.5\n    if x <= midpoint"},
            {"(1 - midpoint) * ((1 - x) / (1 - midpoint))": "midpoint * ((1 - x) / midpoint)"},
        ],
    ),
]

DEPTH = [
    Mistake(
        "a frozen impedance",
        hint="Your depth assumes a constant impedance. At which depth must you evaluate the"
        " impedance of a resting contact?",
        see="1.4",
        patches=[
            {"d = impedance(depth, solimp)": "d = d_width"},
            {"d = impedance(depth, solimp)": "d = solimp[0]"},
            {"d = impedance(depth, solimp)": "d = d_width = solimp[0]"},
            {"d = impedance(depth, solimp)": "d = d_width = (solimp[0] + solimp[1]) / 2"},
        ],
    ),
    Mistake(
        "the two impedances cancelled",
        hint="Your depth is right only for a constant impedance. The lesson simplified its formula"
        " for the depth with d = d_width. May you still do that when d varies?",
        see="1.4",
        patches=[
            {"(d_width * time_constant": "(d * time_constant"},
            {"d / (d_width * time_constant": "1 / d_width / (time_constant"},
        ],
    ),
    Mistake(
        "the damping ratio's power",
        hint="Your depth is right only when the damping ratio is 1. Does that ratio appear in the"
        " contact's damping or in its stiffness, and to what power?",
        see="1.4",
        patches=[
            {" * damping_ratio) ** 2": ") ** 2"},
            {" * damping_ratio) ** 2": ") ** 2 / damping_ratio"},
        ],
    ),
    Mistake(
        "the contacts outside the balance",
        hint="Your depth is right for one contact, but not for several. What share of the weight"
        " does each contact carry? Is its impedance the same as if it carried all the weight?",
        see="1.4",
        patches=[
            {"contacts * d /": "d /"},
            {"contacts * d /": "d /", "return deep": "return deep / contacts"},
        ],
    ),
]

BISECTION = [
    Mistake(
        "a search that stops early",
        hint="Your depths are close, but a small depth is outside the test's tolerance. How wide"
        " is your interval when the search stops, compared with a depth of a few micrometres?",
        see="1.4",
        patches=[{"range(60)": f"range({halvings})"} for halvings in (14, 20)],
    ),
    Mistake(
        "a search that runs to the end",
        hint="Your search ends at the largest depth of its interval. Print the left-hand side of"
        " your equation at a depth of 0.5 m. If it is less than g, are the parentheses in your"
        " formula for the stiffness right? If it is more than g, which half of the interval should"
        " you keep?",
        see="1.4",
        patches=[
            {"support(middle) > GRAVITY": "support(middle) < GRAVITY"},
            {"d / (d_width * time_constant * damping_ratio) ** 2": UNBRACKETED},
        ],
    ),
    Mistake(
        "a single halving",
        hint="Your search ends after its first halving. Is your `return` inside the loop?",
        see="1.4",
        patches=[
            {"    return deep": f"        return {guess}"}
            for guess in ("middle", "(shallow + deep) / 2")
        ],
    ),
]

SLIPPING = [
    Mistake(
        "another rule for mixing",
        hint="Your angle is right only when the two friction coefficients are equal. Which"
        " coefficient did the lesson's contact use on the icy floor?",
        see="1.4",
        patches=[
            {"max(body_friction, floor_friction)": rule}
            for rule in (
                "min(body_friction, floor_friction)",
                "(body_friction + floor_friction) / 2",
                "np.sqrt(body_friction * floor_friction)",
                "body_friction",
                "floor_friction",
            )
        ],
    ),
    Mistake(
        "the wrong function of the slope",
        hint="Your angle is nearly right for low friction, and too large for high friction. As the"
        " slope gets steeper, what happens to the normal force?",
        see="1.4",
        patches=[{ANGLE: "np.arcsin(friction)"}, {ANGLE: "friction"}],
    ),
    Mistake(
        "a function in place of its inverse",
        hint="You take the tangent of a friction coefficient. In the equation for the friction"
        " angle, which quantity is inside the tangent?",
        see="1.4",
        patches=[{ANGLE: "np.tan(friction)"}],
    ),
    Mistake(
        "degrees",
        hint="Somewhere you convert between degrees and radians. According to the docstring, in"
        " which unit are the heading and the result?",
        see="0.2",
        patches=[
            {ANGLE: f"np.degrees({ANGLE})"},
            {SPREAD: SPREAD.replace("heading", "np.radians(heading)")},
        ],
    ),
    Mistake(
        "the pyramid's shape",
        hint="Your pyramid has the wrong cross-section. Split a force that points uphill into its"
        " x and y components. Which inequality must the two satisfy?",
        see="1.4",
        patches=[
            {SPREAD: "1.0"},
            {SPREAD: "np.sqrt(2)"},
            {SPREAD: "max(abs(np.cos(heading)), abs(np.sin(heading)))"},
            {"friction /=": "friction *="},
        ],
    ),
    Mistake(
        "the angle shared out",
        hint="Your factor for the pyramid is right, but you apply it to the angle. Which quantity"
        " does the pyramid's inequality limit?",
        see="1.4",
        patches=[{f"friction /= {SPREAD}": f"return {ANGLE} / ({SPREAD})"}],
    ),
    Mistake(
        "components that cancel",
        hint="Your pyramid is right for headings from 0 to 90°, and wrong for others. At those"
        " headings, a component of the force is negative. How does the pyramid's inequality treat"
        " a negative component?",
        see="1.4",
        patches=[
            {SPREAD: "np.cos(heading) + np.sin(heading)"},
            {SPREAD: "abs(np.cos(heading) + np.sin(heading))"},
        ],
    ),
]

MISTAKES = IMPEDANCE + DEPTH + BISECTION + SLIPPING
