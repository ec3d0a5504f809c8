"""The errors that people really make in Project 4."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
OFFSET = "(Y - path_y) * np.cos(heading) - (X - path_x) * np.sin(heading)"
HEADING_ERROR = "(psi - heading + np.pi) % (2 * np.pi) - np.pi"
USAGE = "np.hypot(along, across)"
WORST_WHEEL = 'max(slip_usage(wheel) for wheel in obs["wheel"])'
FORCE = 'self.limiter.limit(wanted, usage, obs["vx"])'
TO_STOP = "if speed else -MOST_FORCE"
TO_CRUISE = 'MASS * (speed - obs["vx"]) / SPEED_TIME'
STEERING = "within_grip(follow_lane(self.path, obs), obs)"
TURN = "curvature - pull / speed**2"
SIDEWAYS = ' + obs["vy"] * np.cos(heading_error)'

GEOMETRY = [
    Mistake(
        "the offset's sign",
        hint="Your offset has the correct size and the wrong sign. When you face along the lane,"
        " on which side is a positive offset?",
        see="0.2",
        patches=[{OFFSET: f"-({OFFSET})"}],
    ),
    Mistake(
        "the distance for the offset",
        hint="You return the distance to the nearest row. Can a distance distinguish left from"
        " right? Should the offset include the component along the lane?",
        see="p04",
        patches=[{OFFSET: "np.hypot(X - path_x, Y - path_y)"}],
    ),
    Mistake(
        "the offset in the wrong frame",
        hint="Your offset is not measured perpendicular to the lane. Which unit vector points to"
        " the left of a lane with that row's heading?",
        see="0.2",
        patches=[
            {OFFSET: "Y - path_y"},
            {OFFSET: OFFSET.replace(") - (", ") + (")},
            {OFFSET: OFFSET.replace("heading", "psi")},
        ],
    ),
    Mistake(
        "the heading error's sign",
        hint="Your heading error has the wrong sign. If the car points to the left of the lane,"
        " which of the two headings is the larger?",
        see="0.2",
        patches=[{"psi - heading +": "heading - psi +"}],
    ),
    Mistake(
        "a heading error that is not wrapped",
        hint="Your heading error is wrong by a multiple of 2π. Between which two angles should it"
        " lie, after any number of turns?",
        see="p04",
        patches=[
            {HEADING_ERROR: "psi - heading"},
            {HEADING_ERROR: "(psi - heading) % (2 * np.pi)"},
        ],
    ),
    Mistake(
        "slips that are not combined",
        hint="Your relative slip is correct only if one of the slips is zero. The two normalised"
        " slips are perpendicular components. How long is their vector?",
        see="2.2",
        patches=[
            {USAGE: "abs(along)"},
            {USAGE: "max(abs(along), abs(across))"},
            {USAGE: "abs(along) + abs(across)"},
        ],
    ),
    Mistake(
        "the usage squared",
        hint="Your relative slip is the square of the correct one. What should it be at half the"
        " peak slip?",
        see="2.2",
        patches=[{USAGE: "along**2 + across**2"}],
    ),
]

BRAKING = [
    Mistake(
        "the force before the angle",
        hint="For a stop on the centre line, you return a steering angle of many whole turns. In"
        " which order does step() return its two numbers?",
        see="p04",
        patches=[{"return delta, force": "return force, delta"}],
    ),
    Mistake(
        "the force's sign",
        hint="When the car should stop, and no wheel slides, you drive forwards. Which sign of the"
        " force brakes?",
        see="p04",
        patches=[{TO_STOP: "if speed else MOST_FORCE"}],
    ),
    Mistake(
        "a brake that is never released",
        hint="You do not brake less when all four wheels are beyond their peak. Does your force"
        " depend on the slips? If you compare kappa with kappa_peak, what is the sign of each?",
        see="2.5",
        patches=[{WORST_WHEEL: 'max(w["kappa"] / w["kappa_peak"] for w in obs["wheel"])'}],
    ),
    Mistake(
        "gentle braking",
        hint="After 0.6 s with every wheel far below its peak, you still brake at less than 0.5 g."
        " What force does a dry road allow, and how soon does your controller reach it?",
        see="2.5",
        patches=[
            {TO_STOP: "if speed else -2500.0"},
            {FORCE: f"{FORCE} if speed else -2500.0"},
        ],
    ),
    Mistake(
        "a brake that is never reapplied",
        hint="You release the brake when the wheels slide, and do not reapply it when the wheels"
        " grip again. After the ice, what raises your force, and how fast?",
        see="2.5",
        patches=[
            {"(USAGE_AIM - usage)": "min(USAGE_AIM - usage, 0.0)", "MASS * GRAVITY / 2": "12_000.0"}
        ],
    ),
    Mistake(
        "wind-up",
        hint="When a wheel starts to slide, you release the brake. But if the slip was low for a"
        " long time before the slide, you keep braking. How does your force limit change while"
        " the slip is low, and what bounds it?",
        see="2.5",
        patches=[{"min(abs(wanted), MOST_FORCE)": "np.inf"}],
    ),
    Mistake(
        "the mean of the wheels",
        hint="You release the brake when all four wheels slide, but not when only one does. Can"
        " the other three prevent that wheel from locking? Which wheel should set the force?",
        see="2.5",
        patches=[
            {WORST_WHEEL: 'np.mean([slip_usage(wheel) for wheel in obs["wheel"]])'},
            {WORST_WHEEL: 'abs(max(w["kappa"] / w["kappa_peak"] for w in obs["wheel"]))'},
        ],
    ),
    Mistake(
        "one wheel watched",
        hint="You release the brake when one particular wheel slides, but not when another does."
        " Does your code read all four? Does a loop keep the largest value, or only the last?",
        see="2.5",
        patches=[{WORST_WHEEL: f'slip_usage(obs["wheel"][{index}])'} for index in (0, 3)],
    ),
    Mistake(
        "one axle watched",
        hint="You release the brake when one axle slides, but not when the other does. Does the"
        " same axle lock first on ice as on a dry road?",
        see="2.4",
        patches=[{WORST_WHEEL: f"{WORST_WHEEL[:-1]}[{axle}])"} for axle in (":2", "2:")],
    ),
    Mistake(
        "one side watched",
        hint="You release the brake when the wheels on one side slide, but not when those on the"
        " other side do. In which order are the wheels listed, and on which side can the ice be?",
        see="2.5",
        patches=[{WORST_WHEEL: f"{WORST_WHEEL[:-1]}[{side}])"} for side in ("::2", "1::2")],
    ),
    Mistake(
        "no drive",
        hint="Your car is slower than `speed`, and no wheel slides, but you do not drive it. What"
        " should the force be when `speed` is not 0?",
        see="p04",
        patches=[{TO_CRUISE: "0.0"}, {TO_CRUISE: TO_CRUISE.replace("(speed", "(0.7 * speed")}],
    ),
]

STEERING_MISTAKES = [
    Mistake(
        "no steering",
        hint="Your steering angle is zero for any position of the car. Does the angle that you"
        " return depend on your path errors?",
        see="2.5",
        patches=[{STEERING: "0.0"}],
    ),
    Mistake(
        "steering the wrong way",
        hint="When there is an offset or a heading error, you steer away from the lane. A positive"
        " angle turns left. Which way should you turn if the car is left of the centre line, or"
        " points to the left?",
        see="2.5",
        patches=[
            {"return delta, force": "return -delta, force"},
            {TURN: "curvature + pull / speed**2"},
            {"pull = LANE_FREQUENCY**2": "pull = -LANE_FREQUENCY**2"},
            {"offset + 2 * LANE": "offset - 2 * LANE"},
        ],
    ),
    Mistake(
        "steering by the offset alone",
        hint="You do not steer when the car is on the centre line but has a heading error."
        " Feedback on the offset acts as a spring. Which term provides the damping?",
        see="2.5",
        patches=[{"LANE_DAMPING_RATIO = 0.9": "LANE_DAMPING_RATIO = 0.0"}],
    ),
    Mistake(
        "the sideslip left out",
        hint="You do not steer when the car points along the lane but slides sideways. On ice,"
        " does a car always travel in the direction in which it points?",
        see="2.5",
        patches=[{SIDEWAYS: "", "LANE_FREQUENCY = 2.0": "LANE_FREQUENCY = 1.0"}],
    ),
    Mistake(
        "the sideslip's sign",
        hint="When the car points along the lane but drifts to the left, you steer left as well."
        " How do the heading error and the sideslip angle combine to give its direction of travel?",
        see="2.5",
        patches=[{SIDEWAYS: SIDEWAYS.replace("+", "-")}],
    ),
    Mistake(
        "no curvature feed-forward",
        hint="On the centre line in a bend, your steering angle is zero. So only an error can turn"
        " the car. What steering angle does the bend itself need?",
        see="2.3",
        patches=[
            {
                "WHEELBASE * turn +": "WHEELBASE * (turn - curvature) +",
                "LANE_FREQUENCY = 2.0": "LANE_FREQUENCY = 1.0",
            }
        ],
    ),
    Mistake(
        "steering without regard to slip",
        hint="Far from the lane, you turn the front wheels beyond their peak slip angle. Does more"
        " steering give more force there? What happens when the friction rises again?",
        see="2.5",
        patches=[{STEERING: "follow_lane(self.path, obs)"}],
    ),
    Mistake(
        "a limit on the angle, not on the slip",
        hint="You limit the steering angle, but the limit does not change when the car slides."
        " From which direction is a front tyre's slip angle measured?",
        see="2.1",
        patches=[{"travel - most_slip, travel + most_slip": "-most_slip, most_slip"}],
    ),
]

EXTENSIONS = [
    Mistake(
        "no limit on the drive",
        hint="You do not reduce the driving force when the wheels spin. Does your limit act on a"
        " force of either sign?",
        see="2.4",
        patches=[{"-ceiling, ceiling)": "-ceiling, MOST_FORCE)"}],
    ),
    Mistake(
        "an estimate of speed that never falls",
        hint="When all four wheels slow together at 0.5 g, you treat that as a slide, and release"
        " the brake. Does your estimate of the car's speed fall as the car slows?",
        see="p04",
        patches=[{"self.speed - PERIOD * GRAVITY": "self.speed"}],
    ),
]

MISTAKES = GEOMETRY + BRAKING + STEERING_MISTAKES + EXTENSIONS
