"""The errors that people really make in Lesson 2.2."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
MOVED = "min(abs(transfer), half)"
LOADS = "np.array([half - moved, half + moved])"
LOAD_CHANGE = '(loads - tyre["FNOMIN"]) / tyre["FNOMIN"]'
LARGEST = 'abs(tyre["PKY1"]) * tyre["FNOMIN"]'
LEFT = "np.sqrt(max(1 - used**2, 0.0))"
LENGTH = "np.hypot(along, across)"

AXLE = [
    Mistake(
        "the axle's load on each wheel",
        hint="Your two wheel loads add up to twice the axle's load. With no transfer, what does"
        " each wheel carry?",
        see="2.2",
        patches=[{"axle_load / 2": "axle_load"}],
    ),
    Mistake(
        "half the transfer",
        hint="Your result is correct with no transfer, and too large with a transfer. In the"
        " lesson's drawing, by how much do the two loads differ?",
        see="2.2",
        patches=[{"abs(transfer)": "abs(transfer) / 2"}],
    ),
    Mistake(
        "one wheel only",
        hint="Your result is that of one tyre. Where is the second tyre lost? Look for a `return`"
        " inside a loop, or an `=` in place of `+=`.",
        see="2.2",
        patches=[{LOADS: f"np.array([half {sign} moved])"} for sign in "-+"],
    ),
    Mistake(
        "a negative load",
        hint="Your result is correct until a wheel lifts. Print the two loads for a transfer of"
        " more than half the axle's load. Are both physically possible?",
        see="2.2",
        patches=[{MOVED: "transfer"}],
    ),
    Mistake(
        "loads that exceed the axle's total",
        hint="Your lifted wheel correctly has no load, but the other wheel has too much. What do"
        " your two loads add up to?",
        see="2.2",
        patches=[{MOVED: "transfer", LOADS: f"np.maximum({LOADS}, 0.0)"}],
    ),
    Mistake(
        "only one wheel can lift",
        hint="You handle a lifted wheel correctly only for a positive transfer. What are your two"
        " loads when the transfer is large and negative?",
        see="2.2",
        patches=[{"abs(transfer)": "transfer"}],
    ),
    Mistake(
        "one friction for both wheels",
        hint="Your axle's grip does not change with the transfer. At which load do you compute"
        " each tyre's friction?",
        see="2.2",
        patches=[{'(loads - tyre["FNOMIN"])': '(axle_load / 2 - tyre["FNOMIN"])'}],
    ),
    Mistake(
        "a ratio of loads for dfz",
        hint="Your friction is too low at every load. What is your dfz at the nominal load,"
        " and what friction should the tyre have there?",
        see="2.2",
        patches=[{'(loads - tyre["FNOMIN"])': "loads"}],
    ),
    Mistake(
        "the load's change over the load",
        hint="Your dfz is zero at the correct load, but too small at larger loads. By which load"
        " should you divide?",
        see="2.2",
        patches=[{LOAD_CHANGE: '(loads - tyre["FNOMIN"]) / np.maximum(loads, 1e-9)'}],
    ),
    Mistake(
        "the lesson's nominal load",
        hint="Your result is correct only for a tyre with the lesson's nominal load. Where does"
        " your nominal load come from when a test passes another tyre?",
        see="2.2",
        patches=[
            {
                LOAD_CHANGE: "(loads - 4000) / 4000",
                LARGEST: 'abs(tyre["PKY1"]) * 4000',
                '"PKY2"] * tyre["FNOMIN"]': '"PKY2"] * 4000',
            }
        ],
    ),
    Mistake(
        "frictions added for forces",
        hint="Your grip is about 2, the sum of two coefficients of friction."
        " What turns each into a force in newtons?",
        see="2.2",
        patches=[{"friction * loads": "friction"}],
    ),
    Mistake(
        "the second coefficient's sign",
        hint="Your axle gains grip from a transfer. What sign does PDY2 already have in the file?",
        see="2.2",
        patches=[{'+ tyre["PDY2"]': '- tyre["PDY2"]'}],
    ),
    Mistake(
        "the file's sign kept",
        hint="Your stiffness is negative for a tyre whose PKY1 is negative. Is the cornering"
        " stiffness the curve's slope, or the absolute value of that slope?",
        see="2.2",
        patches=[{'abs(tyre["PKY1"])': 'tyre["PKY1"]'}],
    ),
    Mistake(
        "the file's sign reversed",
        hint="Your stiffness is negative for a tyre whose PKY1 is positive."
        " Do all files have the same sign as the lesson's?",
        see="2.2",
        patches=[{'abs(tyre["PKY1"])': '-tyre["PKY1"]'}],
    ),
    Mistake(
        "the load for the nominal load",
        hint="Your tyre's stiffness is correct only at the nominal load. Which load multiplies the"
        " sine?",
        see="2.2",
        patches=[
            {
                LARGEST: 'abs(tyre["PKY1"])',
                "np.sum(shares)": "shares @ wheel_loads(axle_load, transfer)",
            }
        ],
    ),
    Mistake(
        "a missing bracket",
        hint="Your stiffness is almost zero, because the arctangent's argument is very large. How"
        " does Python evaluate `a / b * c`?",
        see="2.2",
        patches=[{"/ stiffest_load": '/ tyre["PKY2"] * tyre["FNOMIN"]'}],
    ),
]

BRAKING = [
    Mistake(
        "a yaw rate used as an acceleration",
        hint="A bend hardly reduces your braking. What is the unit of the number that you compute"
        " from the speed and the radius?",
        see="2.2",
        patches=[{"speed**2": "speed"}],
    ),
    Mistake(
        "grip shared by subtraction",
        hint="Your braking falls linearly with the side force, as in MuJoCo's friction pyramid."
        " With 60% of the peak side force, what fraction of the braking did the lesson's tyre"
        " have?",
        see="2.2",
        patches=[{LEFT: "max(1 - used, 0.0)"}],
    ),
    Mistake(
        "a missing square root",
        hint="Your braking is correct on a straight road and too weak in a bend. Substitute it"
        " into the ellipse's equation. Did you find the braking fraction itself, or a power of"
        " it?",
        see="2.2",
        patches=[{LEFT: "max(1 - used**2, 0.0)"}],
    ),
    Mistake(
        "a share that is not squared",
        hint="Your braking is too weak in a bend: with 60% of the peak side force, you allow 63%"
        " of the braking. What is the exponent of each fraction in the ellipse's equation?",
        see="2.2",
        patches=[{"used**2": "used"}],
    ),
    Mistake(
        "a circle for the ellipse",
        hint="Your braking is correct only when the two frictions are equal. Which of them limits"
        " the side force?",
        see="2.2",
        patches=[{"(mu_y * GRAVITY)": "(mu_x * GRAVITY)"}],
    ),
    Mistake(
        "the frictions swapped",
        hint="Your ellipse is rotated by 90°. Which friction limits braking on a straight road?",
        see="2.2",
        patches=[{"(mu_y * GRAVITY)": "(mu_x * GRAVITY)", "left * mu_x": "left * mu_y"}],
    ),
    Mistake(
        "a result in g",
        hint="Your braking is about ten times too small. Which unit does the docstring ask for?",
        see="2.2",
        patches=[{"left * mu_x * GRAVITY": "left * mu_x"}],
    ),
    Mistake(
        "braking beyond the limit",
        hint="In a bend that is too fast, your result is positive again. What does a negative"
        " number under the square root mean for the available braking?",
        see="2.2",
        patches=[{"max(1 - used**2, 0.0)": "abs(1 - used**2)"}],
    ),
]

SLIP = [
    Mistake(
        "each slip considered separately",
        hint="Your relative slip is correct when one slip is zero, and too small otherwise. Along"
        " a ray, did the force peak before or after either slip reached its pure-slip peak?",
        see="2.2",
        patches=[{LENGTH: "max(along, across)"}],
    ),
    Mistake(
        "the two shares added",
        hint="Your relative slip is correct when one slip is zero, and too large otherwise. In the"
        " plane of the two slips, sketch where it equals 1. Is that the shape on which the"
        " lesson's peaks lie?",
        see="2.2",
        patches=[{LENGTH: "along + across"}],
    ),
    Mistake(
        "the relative slip squared",
        hint="Your relative slip is correct only at zero slip and at the peak. If both slips"
        " double, by what factor should it grow, and by what factor does yours?",
        see="2.2",
        patches=[{LENGTH: "along**2 + across**2"}],
    ),
    Mistake(
        "a peak from the other side",
        hint="Your relative slip is correct only when both slips are positive. Which of the four"
        " peaks applies to a negative slip?",
        see="2.2",
        patches=[
            {"(kappa_drive if kappa > 0 else kappa_brake)": "kappa_drive"},
            {"(alpha_positive if alpha > 0 else alpha_negative)": "alpha_positive"},
        ],
    ),
]

MISTAKES = AXLE + BRAKING + SLIP
