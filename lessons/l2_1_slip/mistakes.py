"""The errors that people really make in Lesson 2.1."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
SPEED = "max(abs(along), SPEED_FLOOR)"
ALPHA = "np.arctan(across / speed)"

SLIPS = [
    Mistake(
        "the car's frame taken for the wheel's",
        hint="Your slips do not change when the wheel is steered."
        " In whose frame are vx and vy, and in whose frame are the slips defined?",
        see="2.1",
        patches=[{"np.cos(steer), np.sin(steer)": "1.0, 0.0"}],
    ),
    Mistake(
        "the rotation the wrong way",
        hint="Your slips are those of a wheel that is steered the opposite way. Does the rotation"
        " matrix, or its transpose, take a vector into the wheel's frame?",
        see="0.2",
        patches=[{"np.sin(steer)": "-np.sin(steer)"}],
    ),
    Mistake(
        "a component overwritten",
        hint="When the wheel is steered, your slip ratio is correct and your slip angle is not."
        " When you compute the lateral speed, does vx still have its original value?",
        see="2.1",
        patches=[{"    along = vx": "    vx = along = vx"}],
    ),
    Mistake(
        "a slip ratio that is positive in braking",
        hint="Your slip ratio has the correct size and the wrong sign. When a wheel drives, which"
        " is faster, its tread or its hub?",
        see="2.1",
        patches=[{"(omega * radius - along)": "(along - omega * radius)"}],
    ),
    Mistake(
        "the whole speed in the divisor",
        hint="Your slip ratio depends on the hub's lateral speed. Which component of the hub's"
        " velocity do the definitions divide by?",
        see="2.1",
        patches=[{"abs(along)": "np.hypot(along, across)"}],
    ),
    Mistake(
        "the car's speed in the divisor",
        hint="When the wheel is steered, you divide by the wrong speed."
        " Along which axis is the u of the definitions measured, the car's or the wheel's?",
        see="2.1",
        patches=[{"abs(along)": "abs(vx)"}],
    ),
    Mistake(
        "the speed floor in the numerator",
        hint="Your slip ratio is wrong in reverse or at very low speed. The definition contains"
        " both u and ū. Which of them is in the numerator?",
        see="2.1",
        patches=[{"radius - along": "radius - speed"}],
    ),
    Mistake(
        "an angle from all four quadrants",
        hint="In reverse, the size of your slip angle is nearly π. Which speed does the definition"
        " divide by, and can that speed be negative?",
        see="2.1",
        patches=[{ALPHA: "np.arctan2(across, along)"}],
    ),
    Mistake(
        "the steering subtracted from the angle",
        hint="You subtract the steering angle from the hub's direction. That works only forwards,"
        " above the speed floor. In which frame must the velocity be before you apply the"
        " floor?",
        see="2.1",
        patches=[{ALPHA: "np.arctan(vy / max(abs(vx), SPEED_FLOOR)) - steer"}],
    ),
    Mistake(
        "a signed speed in the divisor",
        hint="Your slips are correct for fast forward motion, and wrong in reverse. What do you"
        " divide by when the hub moves at −8 m/s?",
        see="2.1",
        patches=[{"abs(along)": "along"}, {SPEED: "along"}],
    ),
    Mistake(
        "no floor on the speed",
        hint="At very low speed, at least one of your slips is too large. What does each of them"
        " divide by at 0.4 m/s, and what would happen at rest?",
        see="2.1",
        patches=[{SPEED: "abs(along)"}, {ALPHA: "np.arctan2(across, abs(along))"}],
    ),
    Mistake(
        "a tangent for an angle",
        hint="Your slip angle is nearly right when it is small, and too large otherwise."
        " Is a ratio of two speeds an angle?",
        see="2.1",
        patches=[{ALPHA: "across / speed"}],
    ),
    Mistake(
        "the force's sign on the slip angle",
        hint="Your slip angle has the correct size and the opposite sign, as in some other books."
        " In this course, which way does the hub move when the angle is positive?",
        see="2.1",
        patches=[{ALPHA: f"-{ALPHA}"}],
    ),
]

BRUSH = [
    Mistake(
        "the slip ratio used as the theoretical slip",
        hint="Your brush force is too large in driving and too small in braking. Which speed"
        " carries a bristle through the patch, the hub's or the tread's?",
        see="2.1",
        patches=[{"kappa / (1 + kappa)": "kappa"}],
    ),
    Mistake(
        "a tread that speeds up in braking",
        hint="Your braking force is too small: it is the mirror image of your driving force. Is a"
        " braked wheel's tread faster or slower than its hub? Which does your σ assume?",
        see="2.1",
        patches=[{"(1 + kappa)": "(1 + abs(kappa))"}],
    ),
    Mistake(
        "missing brackets in the sliding fraction",
        hint="Your whole patch slides, even at a small slip. Print the sliding fraction before you"
        " limit it. How does Python evaluate `a / 3 * b * c`?",
        see="2.1",
        patches=[{"(3 * mu_static * load)": "3 * mu_static * load"}],
    ),
    Mistake(
        "a negative sliding fraction",
        hint="Your brush force is correct in driving, and far too large in braking. Print the"
        " fraction of the patch that slides. Can a fraction of a length be negative?",
        see="2.1",
        patches=[{"abs(sigma)": "sigma"}],
    ),
    Mistake(
        "sliding that always pushes forwards",
        hint="When your wheel brakes, its sliding bristles push it forwards."
        " What gives the sliding force its direction?",
        see="2.1",
        patches=[{"np.sign(kappa) * mu_kinetic": "mu_kinetic"}],
    ),
    Mistake(
        "a sign applied twice",
        hint="When your wheel brakes, its stuck bristles push it forwards. Does σ already have a"
        " sign, before you apply a sign to the force?",
        see="2.1",
        patches=[{"stiffness * sigma *": "np.sign(kappa) * stiffness * sigma *"}],
    ),
    Mistake(
        "more than the whole patch slides",
        hint="Your force grows without limit at large slip. What is the largest fraction of the"
        " patch that can slide?",
        see="2.1",
        patches=[{"sliding_share >= 1": "False"}],
    ),
    Mistake(
        "a lower limit instead of an upper limit",
        hint="Your whole patch slides at a small slip. At a large slip, your sliding fraction"
        " exceeds 1. Is 1 the lower or the upper limit of the sliding fraction? Which limit does"
        " your code apply?",
        see="2.1",
        patches=[{"sliding_share >= 1": "sliding_share <= 1"}],
    ),
    Mistake(
        "a jump at lock",
        hint="Your force is correct at κ = −0.99, and jumps at −1. When the wheel locks, how much"
        " of the patch slides, and in which direction is the force?",
        see="2.1",
        patches=[{"== -1:\n        return locked_force": "== -1:\n        return -locked_force"}],
    ),
    Mistake(
        "no coefficient of friction",
        hint="Your sliding force equals the load on the sliding bristles, on any road. What"
        " converts a load into a friction force?",
        see="2.1",
        patches=[{"* mu_kinetic * load": "* load"}],
    ),
    Mistake(
        "kinetic friction as the sticking limit",
        hint="Your brush force is correct only when the two coefficients of friction are equal."
        " Which of them determines where a stuck bristle starts to slide?",
        see="2.1",
        patches=[{"3 * mu_static": "3 * mu_kinetic"}],
    ),
    Mistake(
        "sliding with the static friction",
        hint="Your force never falls at large slip. Which coefficient of friction applies to a"
        " sliding bristle?",
        see="2.1",
        patches=[{"* mu_kinetic * load": "* mu_static * load"}],
    ),
    Mistake(
        "uniform pressure on the sliding part",
        hint="In your code, the load is spread evenly over the patch. Is the pressure at the rear"
        " edge as high as in the middle?",
        see="2.1",
        patches=[{"sliding_share**2 * (3 - 2 * sliding_share)": "sliding_share"}],
    ),
]

FACTORS = [
    Mistake(
        "the wrong branch of arcsin",
        hint="Your C is below 1, and such a curve has no peak. Two angles between 0 and π have the"
        " same sine. Which does arcsin return, and which do you need?",
        see="2.1",
        patches=[{"np.pi - np.arcsin": "np.arcsin"}],
    ),
    Mistake(
        "a factor missing from the slope",
        hint="Your C and D are correct, but your B is too large. Which of the four factors does"
        " the slope at zero slip depend on?",
        see="2.1",
        patches=[{"(C * D)": "D"}],
    ),
    Mistake(
        "a divisor without brackets",
        hint="Your B is enormous. How does Python evaluate `a / b * c`?",
        see="2.1",
        patches=[{"(C * D)": "C * D"}],
    ),
    Mistake(
        "a peak slip that is not scaled",
        hint="Your B, C and D are correct, and your E is very large. Does the equation for the"
        " peak contain the slip itself, or the scaled slip?",
        see="2.1",
        patches=[{"B * peak_slip": "peak_slip"}],
    ),
    Mistake(
        "an angle without brackets",
        hint="Your B, C and D are correct, but not your E. Is the angle whose tangent you take"
        " below π/2? How does Python evaluate `a / 2 * c`?",
        see="2.1",
        patches=[{"np.pi / (2 * C)": "np.pi / 2 * C"}],
    ),
    Mistake(
        "the curvature's sign",
        hint="Your E has the correct size and the wrong sign. Substitute it into the equation for"
        " the peak. Are the two sides equal?",
        see="2.1",
        patches=[{"(x - np.arctan(x))": "(np.arctan(x) - x)"}],
    ),
]

MISTAKES = SLIPS + BRUSH + FACTORS
