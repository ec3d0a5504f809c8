"""The errors that people really make in Project 2."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
LOAD_CHANGE = '(fz - tyre["FNOMIN"]) / tyre["FNOMIN"]'
WEIGHTED = "G_xa * pure_fx, G_yk * pure_fy"
WEIGHT_ANGLE = "C * np.arctan(bent(B * other_slip, E))"
PEAK = "high / abs(B)"
SIZE = "np.hypot(*forces(tyre, fz, s * cos, s * sin))"
HALF_LOADS = 'spec["rear_load"]]) / 2'
HALF_STIFFNESSES = 'spec["rear_stiffness"]]) / 2'
PAIR = "-largest_stiffness / fnomin, stiffest_load / fnomin"
BOUNDS = "sorted([1 / load_ratio, load_ratio])"

CURVES = [
    Mistake(
        "the curvature's bracket",
        hint="Your curve is correct only if E is 0. Compare the term in E with the brief's, sign"
        " by sign: what exactly does E multiply?",
        see="2.1",
        patches=[
            {"x - E * (x - np.arctan(x))": "x + E * (x - np.arctan(x))"},
            {"x - E * (x - np.arctan(x))": "x - E * x - np.arctan(x)"},
        ],
    ),
    Mistake(
        "a slip scaled only once",
        hint="Your curve is correct only if E is 0. The scaled slip appears three times in φ. Have"
        " you scaled the slip in all three places?",
        see="2.1",
        patches=[{"bent(B * slip, E)": "B * slip - E * (slip - np.arctan(slip))"}],
    ),
    Mistake(
        "the load's ratio for its change",
        hint="Your dfz is too large by 1 at every load. What should dfz be when the load is the"
        " nominal one?",
        see="2.2",
        patches=[{LOAD_CHANGE: 'fz / tyre["FNOMIN"]'}],
    ),
    Mistake(
        "the load's change over the load",
        hint="Your dfz is zero at the correct load, but too small at larger loads. By which load"
        " should you divide?",
        see="2.2",
        patches=[{LOAD_CHANGE: '(fz - tyre["FNOMIN"]) / fz'}],
    ),
    Mistake(
        "the example's nominal load",
        hint="Your dfz is correct only for the example tyre. Where does your nominal load come"
        " from when a test passes another tyre?",
        see="p02",
        patches=[{LOAD_CHANGE: "(fz - 4000) / 4000"}],
    ),
    Mistake(
        "a friction for a force",
        hint="Your D is close to 1, like a coefficient of friction. What is its unit in the brief?",
        see="2.2",
        patches=[
            {
                '(tyre["PDX1"] + tyre["PDX2"] * dfz) * fz': 'tyre["PDX1"] + tyre["PDX2"] * dfz',
                '(tyre["PDY1"] + tyre["PDY2"] * dfz) * fz': 'tyre["PDY1"] + tyre["PDY2"] * dfz',
            }
        ],
    ),
    Mistake(
        "a division without brackets",
        hint="Your B is millions of times too large. In which order does Python evaluate a / b *"
        " c?",
        see="p02",
        patches=[{"K_x / (C * D)": "K_x / C * D", "K_y / (C * D)": "K_y / C * D"}],
    ),
    Mistake(
        "the load for the nominal load",
        hint="Your cornering stiffness is correct only at the nominal load. Which load multiplies"
        " the sine?",
        see="2.2",
        patches=[{'tyre["PKY1"] * tyre["FNOMIN"]': 'tyre["PKY1"] * fz'}],
    ),
    Mistake(
        "an X that survived",
        hint="Your side force, or one of its factors, depends on a longitudinal coefficient. If"
        " you copied the longitudinal lines, did you change every X to a Y?",
        see="p02",
        patches=[{'tyre["PEY2"]': 'tyre["PEX2"]'}],
    ),
    Mistake(
        "a coefficient left out",
        hint="At least one coefficient has no effect on your result. Compare the brief's names"
        " with your code. Which is missing? A value of 1.0 in the example can hide an"
        " omission.",
        see="p02",
        patches=[{' + tyre["PEY2"] * dfz': ""}],
    ),
    Mistake(
        "the lateral B made positive",
        hint="Your lateral B has the correct size and the wrong sign. PKY1 is already negative:"
        " what have you done to its sign?",
        see="p02",
        patches=[{"K_y / (C * D)": "abs(K_y) / (C * D)"}],
    ),
]

COMBINED = [
    Mistake(
        "the side force negated twice",
        hint="Your side force has the same sign as the slip angle. How many times is the sign"
        " reversed between the slip angle and your Fy?",
        see="2.1",
        patches=[{WEIGHTED: "G_xa * pure_fx, -G_yk * pure_fy"}],
    ),
    Mistake(
        "no weights",
        hint="Under combined slip, at least one of your forces still has its pure-slip value."
        " Where do the weights enter your result?",
        see="2.2",
        patches=[{WEIGHTED: "pure_fx, pure_fy"}],
    ),
    Mistake(
        "a weight of the force's own slip",
        hint="Your forces are too small even under pure slip. The weighting function of Fx should"
        " be 1 when one of the slips is zero. Which slip is that?",
        see="2.2",
        patches=[
            {"weight(alpha,": "weight(kappa,", "weight(kappa, B_yk": "weight(alpha, B_yk"},
            {WEIGHTED: "G_yk * pure_fx, G_xa * pure_fy"},
        ],
    ),
    Mistake(
        "one slip throughout a weight",
        hint="Your pure-slip forces are correct, and your weights are slightly wrong. Each weight"
        " contains both slips. Which slip belongs in the weight's factor B?",
        see="p02",
        patches=[{'"RBX2"] * kappa': '"RBX2"] * alpha', '"RBY2"] * alpha': '"RBY2"] * kappa'}],
    ),
    Mistake(
        "the small phi for the capital",
        hint="Your weights fall too fast, and can turn negative. Compare your cosine's angle with"
        " the brief's Φ: what happens to φ before C multiplies it?",
        see="p02",
        patches=[{WEIGHT_ANGLE: "C * bent(B * other_slip, E)"}],
    ),
    Mistake(
        "the capital phi for the small",
        hint="Your weight has one extra arctangent, and one extra factor C. Does your helper"
        " return the brief's φ, or its Φ?",
        see="p02",
        patches=[{WEIGHT_ANGLE: f"C * np.arctan({WEIGHT_ANGLE})"}],
    ),
    Mistake(
        "a lifted wheel that grips",
        hint="Your tyre makes a force under a negative load. Is such a wheel touching the road?",
        see="p02",
        patches=[{"fz <= 0": "fz == 0"}],
    ),
]

PEAKS = [
    Mistake(
        "the peak without curvature",
        hint="Your peak is where it would be if E were 0. In the brief, is tan(π / (2C)) equal to"
        " the scaled slip itself, or to a function of it?",
        see="2.1",
        patches=[{PEAK: "target / abs(B)"}],
    ),
    Mistake(
        "an angle without brackets",
        hint="Your search has the wrong target value. Print it. Can an increasing φ ever reach it?"
        " How does Python evaluate `a / 2 * c`?",
        see="p02",
        patches=[{"np.pi / (2 * C)": "np.pi / 2 * C"}],
    ),
    Mistake(
        "the wrong half kept",
        hint="Your peak slip does not depend on C, as if your search converged to an end of its"
        " interval. If φ is too small at the midpoint, which half contains the root?",
        see="p02",
        patches=[{"bent(middle, E) < target": "bent(middle, E) > target"}],
    ),
    Mistake(
        "the scaled slip returned",
        hint="Your peak slip is B times too large. You have solved for the scaled slip. How is it"
        " related to the slip?",
        see="2.1",
        patches=[{PEAK: "high"}],
    ),
    Mistake(
        "a negative peak slip",
        hint="Your peak slip changes sign with B. The curve has one peak on each side of zero."
        " Which one does the docstring specify?",
        see="p02",
        patches=[{PEAK: "high / B"}],
    ),
    Mistake(
        "a bracket that misses the peak",
        hint="For a curve with a very large peak slip, you return the end of your interval. How do"
        " you know that the root is inside the interval before you bisect?",
        see="p02",
        patches=[
            {"0.0, 1.0\n    while bent(high, E) < target:": f"0.0, {end}\n    while False:"}
            for end in ("abs(B)", "10.0")
        ],
    ),
    Mistake(
        "peak forces for peak frictions",
        hint="Your mu_x and mu_y are in the thousands. Which ratio defines a coefficient of"
        " friction?",
        see="2.2",
        patches=[{"D_x / fz, D_y / fz": "D_x, D_y"}],
    ),
    Mistake(
        "the peak of something else",
        hint="You find a peak along the correct ray, but of another quantity. How long is a vector"
        " whose components are Fx and Fy?",
        see="p02",
        patches=[
            {SIZE: "np.abs(forces(tyre, fz, s * cos, s * sin)).sum()"},
            {SIZE: "abs(forces(tyre, fz, s * cos, s * sin)[0])"},
        ],
    ),
    Mistake(
        "the peak's forces for its slips",
        hint="Your combined peak is far too large to be a pair of slips."
        " Does the docstring ask how high the peak is, or where?",
        see="p02",
        patches=[{"near * cos, near * sin": "forces(tyre, fz, near * cos, near * sin)"}],
    ),
    Mistake(
        "the direction from the wrong axis",
        hint="Your peak lies on another ray. Which slip is zero when the direction is zero?",
        see="p02",
        patches=[{"cos, sin = ": "sin, cos = "}],
    ),
    Mistake(
        "the wrong third dropped",
        hint="Your search moves away from the peak, to an end of its interval. If the force is"
        " larger at the further of your two trial points, which third cannot contain the peak?",
        see="p02",
        patches=[
            {"size(near + third) < size(far - third)": "size(near + third) > size(far - third)"}
        ],
    ),
]

DESIGN = [
    Mistake(
        "an axle's load on one tyre",
        hint="Your PKY2 is twice the correct value. How much of an axle's load does one tyre"
        " carry?",
        see="2.2",
        patches=[
            {HALF_LOADS: HALF_LOADS.removesuffix(" / 2")},
            {half: half.removesuffix(" / 2") for half in (HALF_LOADS, HALF_STIFFNESSES)},
        ],
    ),
    Mistake(
        "an axle's stiffness from one tyre",
        hint="Both of your axles have twice the specified stiffness. How many tyres does an axle"
        " have?",
        see="2.2",
        patches=[{HALF_STIFFNESSES: HALF_STIFFNESSES.removesuffix(" / 2")}],
    ),
    Mistake(
        "a positive PKY1",
        hint="Your tyre has the correct stiffness, but its side force has the same direction as"
        " the sliding. What is the sign of the slope of Fy against alpha?",
        see="2.1",
        patches=[{PAIR: PAIR.removeprefix("-")}],
    ),
    Mistake(
        "coefficients with units",
        hint="Your PKY1 is in N/rad, or your PKY2 in N. Neither should have a unit. In the brief's"
        " formula, what multiplies each of them?",
        see="2.2",
        patches=[{PAIR: "-largest_stiffness, stiffest_load"}],
    ),
    Mistake(
        "a missing square root",
        hint="You compute PKY2 from the square of a load, and not from the load itself. Which"
        " power of the unknown did you solve for?",
        see="p02",
        patches=[
            {"stiffest_load / fnomin": "stiffest_load**2 / fnomin"},
            {"stiffest_load / fnomin": "(stiffest_load / fnomin) ** 2"},
        ],
    ),
    Mistake(
        "the heavier axle always stiffer",
        hint="You reject every specification whose heavier axle is the less stiff one. A tyre's"
        " stiffness is greatest at a certain load. How does it change above that load?",
        see="2.2",
        patches=[{BOUNDS: "sorted([1, load_ratio])"}],
    ),
    Mistake(
        "the front always heavier",
        hint="You reject every car whose rear axle is the heavier one. For such a car, which of"
        " your two bounds on the ratio of the stiffnesses is the lower?",
        see="p02",
        patches=[{BOUNDS: "1 / load_ratio, load_ratio"}],
    ),
    Mistake(
        "one bound only",
        hint="You accept a heavier axle whose stiffness is far too low. As PKY2 tends to zero,"
        " does the ratio of its stiffness to the other axle's tend to zero?",
        see="p02",
        patches=[{BOUNDS: "(0, load_ratio) if load_ratio > 1 else (load_ratio, np.inf)"}],
    ),
]

EXTENSIONS = [
    Mistake(
        "digits lost in the file",
        hint="Your file holds rounded coefficients. How many digits does your format keep?",
        see="p02",
        patches=[
            {
                '{name: tyre[name] for name in tyre if name[2] == "Y"}': (
                    '{name: f"{tyre[name]:g}" for name in tyre if name[2] == "Y"}'
                )
            }
        ],
    ),
    Mistake(
        "a coefficient that is not fitted",
        hint="At least one coefficient comes back exactly as it was in the guess. Are all seven"
        " among your unknowns, and do you store each in the tyre that you return?",
        see="p02",
        patches=[{'"PEY1", "PEY2", "PKY1"': '"PEY1", "PKY1"'}],
    ),
    Mistake(
        "one step only",
        hint="Your result is that of a single Gauss–Newton step, which treats the tyre as linear."
        " Does your code iterate until it converges?",
        see="p02",
        patches=[{"range(30)": "range(1)"}],
    ),
]

MISTAKES = CURVES + COMBINED + PEAKS + DESIGN + EXTENSIONS
