"""The errors that people really make in Lesson 2.4."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
SLOPE = "(force(kappa + nudge) - force(kappa - nudge)) / (2 * nudge)"
FLOOR = "max(abs(speed), SPEED_FLOOR)"
IDEAL = "(cg_to_rear + mu * cg_height)"
TRANSFER = "transfer = mu * cg_height / wheelbase"
FIRST_AXLE = "min(front_grip / front_rate, rear_grip / rear_rate)"

STEP = [
    Mistake(
        "a factor of two",
        hint="Your step is half of the correct one. First check your slope: do you divide by the"
        " whole difference between the two slips? Then check your stability limit: for which step"
        " does the amplification factor equal −1?",
        see="2.4",
        patches=[{"return 2 * time_constant": "return time_constant"}],
    ),
    Mistake(
        "a radius that is not squared",
        hint="Your step is wrong by a factor of the radius. The radius converts spin into sliding"
        " speed. Where else does it appear, between the force and the change in spin?",
        see="2.4",
        patches=[{"radius**2": "radius"}],
    ),
    Mistake(
        "a divisor that is not bracketed",
        hint="You multiply by a factor that should divide. How does Python evaluate a / b * c?"
        " Check your slope and your last formula.",
        see="2.4",
        patches=[
            {"/ (2 * nudge)": "/ 2 * nudge"},
            {"/ (slope * radius**2)": "/ slope * radius**2"},
        ],
    ),
    Mistake(
        "not the tangent slope",
        hint="Your step is correct for a linear tyre, and too short for a nonlinear one. Which"
        " slope applies to a small disturbance when the wheel is already at `kappa`?",
        see="2.4",
        patches=[
            {SLOPE: "force(nudge) / nudge"},
            {SLOPE: "force(kappa or nudge) / (kappa or nudge)"},
        ],
    ),
    Mistake(
        "no floor",
        hint="Your step tends to zero as the wheel comes to rest. What does the slip ratio divide"
        " by at 0.4 m/s?",
        see="2.1",
        patches=[{FLOOR: "abs(speed)"}],
    ),
    Mistake(
        "a signed speed",
        hint="For a wheel that reverses at 5 m/s, you return the step of a wheel at rest. Does the"
        " slip ratio's divisor depend on the direction of travel?",
        see="2.1",
        patches=[{FLOOR: "max(speed, SPEED_FLOOR)"}],
    ),
]

BIAS = [
    Mistake(
        "the bias of a parked car",
        hint="Your bias is the same on ice as on a dry road. What is the deceleration when both"
        " axles are at their peaks, and how does it change their loads?",
        see="2.4",
        patches=[{IDEAL: "cg_to_rear"}, {IDEAL: "(cg_to_rear + cg_height)"}],
    ),
    Mistake(
        "the bias moved backwards",
        hint="Your bias moves to the rear as the road's grip rises."
        " What is the sign of the tyres' force when the car brakes, and which axle gains load?",
        see="2.4",
        patches=[{IDEAL: "(cg_to_rear - mu * cg_height)"}],
    ),
    Mistake(
        "the bias from the wrong lever arm",
        hint="Your bias grows as the centre of mass moves towards the rear. If the centre of mass"
        " is directly above the front axle, what share of the weight does that axle carry?",
        see="2.4",
        patches=[{IDEAL: "(cg_to_front + mu * cg_height)"}],
    ),
]

BRAKING = [
    Mistake(
        "loads that do not move",
        hint="Your limit does not depend on the height of the centre of mass. What load is on an"
        " axle when it reaches its peak force?",
        see="2.4",
        patches=[{TRANSFER: "transfer = 0.0"}],
    ),
    Mistake(
        "transfer the wrong way",
        hint="In your car, braking unloads the front axle. The deceleration is a positive number."
        " What is the sign of the tyres' force?",
        see="2.4",
        patches=[{TRANSFER: "transfer = -mu * cg_height / wheelbase"}],
    ),
    Mistake(
        "transfer without friction",
        hint="Your limit is correct only when mu is 1. When an axle gains a newton of load, how"
        " much grip does it gain?",
        see="2.4",
        patches=[{TRANSFER: "transfer = cg_height / wheelbase"}],
    ),
    Mistake(
        "the loads of the ideal stop",
        hint="Your loads are those of a car that decelerates at mu·g. If its bias is not the ideal"
        " one, does a car reach that deceleration? On which sides of your equation does the unknown"
        " appear?",
        see="2.4",
        patches=[
            {
                "    front_rate, rear_rate = bias - transfer, 1 - bias + transfer": (
                    "    front_grip += mu * GRAVITY * transfer\n"
                    "    rear_grip -= mu * GRAVITY * transfer\n"
                    "    front_rate, rear_rate = bias, max(1 - bias, 1e-12)"
                )
            }
        ],
    ),
    Mistake(
        "the axles' loads exchanged",
        hint="In your braking limit, the axles' static loads are exchanged. To find the front"
        " load, take moments about the rear axle. Which distance is the weight's lever arm?",
        see="2.4",
        patches=[
            {
                "GRAVITY * cg_to_rear / wheelbase": "cg_to_front * GRAVITY / wheelbase",
                "GRAVITY * cg_to_front / wheelbase": "cg_to_rear * GRAVITY / wheelbase",
            }
        ],
    ),
    Mistake(
        "the later axle",
        hint="You return the deceleration at which the second axle would reach its peak. As the"
        " braking increases, which of the two limits does the car reach first?",
        see="2.4",
        patches=[{FIRST_AXLE: FIRST_AXLE.replace("min", "max")}],
    ),
    Mistake(
        "only the rear brakes' limit",
        hint="Your result is correct when the rear axle reaches its peak first, and too high with"
        " a large bias. Which axle reaches its peak first then?",
        see="2.4",
        patches=[{FIRST_AXLE: "rear_grip / rear_rate"}],
    ),
    Mistake(
        "an axle that never locks",
        hint="With very little braking at the front, your limit is negative. The front axle's"
        " force and its grip both grow with the deceleration. Which grows faster? Does that"
        " axle ever reach its peak?",
        see="2.4",
        patches=[{"front_rate <= 0": "front_rate == 0"}],
    ),
    Mistake(
        "no braking without the front",
        hint="When the front axle never reaches its peak, you return zero. Which axle is still"
        " braking, and does it have its own limit?",
        see="2.4",
        patches=[{"return rear_grip / rear_rate": "return 0.0"}],
    ),
]

LIFTING = [
    Mistake(
        "a share without the tracks",
        hint="Your acceleration is correct only for equal tracks. When the body rolls, how does an"
        " axle's track affect its springs' deflection, and their lever arm?",
        see="2.4",
        patches=[{"k * w**2 / 2": "k"}, {"k * w**2 / 2": "k * w / 2"}],
    ),
    Mistake(
        "a share by weight",
        hint="Your result does not depend on the springs. Both axles roll through the same angle."
        " What determines the moment that each carries?",
        see="2.4",
        patches=[{"stiffness / sum(roll_stiffnesses)": "weight_share"}],
    ),
    Mistake(
        "an axle's load for a wheel's",
        hint="Your acceleration is twice the correct one. What is the inner wheel's static load,"
        " and how much of it does the transfer remove?",
        see="2.4",
        patches=[{"weight_share / 2": "weight_share"}],
    ),
    Mistake(
        "the weight shares exchanged",
        hint="In your lifting limit, the axles' static loads are exchanged. Does the axle nearer"
        " to the centre of mass carry less or more?",
        see="2.4",
        patches=[{"zip(weight_shares,": "zip(weight_shares[::-1],"}],
    ),
    Mistake(
        "the later wheel",
        hint="You return the larger of the two axles' accelerations. As the lateral acceleration"
        " grows, which of them does the car reach first?",
        see="2.4",
        patches=[{"min(limits)": "max(limits)"}],
    ),
    Mistake(
        "the stiffer axle lifts",
        hint="In your result, the first wheel to lift is always on the stiffer axle. That axle"
        " transfers more load. But do the two inner wheels have the same static load?",
        see="2.4",
        patches=[{"min(limits)": "limits[roll_stiffnesses.index(max(roll_stiffnesses))]"}],
    ),
    Mistake(
        "the front's track at the rear",
        hint="Your result is wrong only when the tracks differ and a rear wheel lifts first. If"
        " you copied the front axle's line, did you change every index?",
        see="2.4",
        patches=[{"wheel_load * track": "wheel_load * tracks[0]"}],
    ),
    Mistake(
        "only the front axle",
        hint="Your result is correct when a front wheel lifts first, and wrong when a rear wheel"
        " does. Do you check both axles before you return?",
        see="2.4",
        patches=[{"    return min(limits)": "        return min(limits)"}],
    ),
]

MISTAKES = STEP + BIAS + BRAKING + LIFTING
