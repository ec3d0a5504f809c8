"""The errors that people really make in Project 13."""

from mjcourse.grading import Mistake

ESTIMATES = "return observer.then[ROLL], observer.now[ROLL]"
NEW_OBSERVER = "observer = Observer(briefing)"
TILT = 'math.atan2(-readings["side_accel_mps2"], readings["up_accel_mps2"])'
INTEGRATED = (
    'turns.append(PERIOD * readings["roll_gyro_rad_s"])\n'
    '        return sum(turns), sum(turns) + turns[-1] * briefing["delay_s"] / PERIOD'
)
WET_BENDS = 'np.abs(readings["curvature_per_m"]) * readings["wet"]'

MISTAKES = [
    Mistake(
        "roll from the accelerometer",
        hint="Your estimate shows less than half of the true roll. In a steady bend, which way"
        " does the sum of gravity and the centrifugal force point, as seen from the frame?"
        " Which other readings change with the bend?",
        see="5.4",
        patches=[{ESTIMATES: f"return ({TILT},) * 2"}],
    ),
    Mistake(
        "roll from the gyro alone",
        hint="Your estimate follows each swing, but its error exceeds 4° by the end of a log."
        " What does a constant bias become when you integrate it? What could correct the integral?",
        see="p13",
        patches=[
            {
                NEW_OBSERVER: "turns = []",
                "observer.update(readings)\n        " + ESTIMATES: INTEGRATED,
            }
        ],
    ),
    Mistake(
        "no prediction",
        hint="You return the same number for the past roll and the present roll. How far can the"
        " bike roll during the delay, and which known quantities let you predict that change?",
        see="5.2",
        patches=[{ESTIMATES: "return observer.then[ROLL], observer.then[ROLL]"}],
    ),
    Mistake(
        "steering away from the fall",
        hint="When the bike rolls to the right, you steer to the left. Which way must the wheels"
        " move to get back under the centre of mass? Which way does a positive steering target"
        " turn the front wheel?",
        see="5.4",
        patches=[{"return steering_target(": "return -steering_target("}],
    ),
    Mistake(
        "ignoring the delay",
        hint="You steer in the same way whether the readings are 0.1 s or 0.2 s old. The readings"
        " do not yet show the effect of your last few targets. What have those targets done to the"
        " bike since the readings were taken?",
        see="5.2",
        patches=[
            {'Observer(briefing), briefing["delay_s"]': 'Observer(briefing | {"delay_s": 0}), 0.0'}
        ],
    ),
    Mistake(
        "no preview",
        hint="A bend 3 m ahead does not change your steering. The bike must already lean when the"
        " bend begins: how long does that take, and which way must you steer first?",
        see="5.4",
        patches=[
            {'readings["curvature_per_m"] * (speeds': 'readings["curvature_per_m"][0] * (speeds'}
        ],
    ),
    Mistake(
        "the wet bend at full speed",
        hint="At 7 m/s, you do not brake for a wet bend with a radius of 10 m. What sideways"
        " acceleration does that bend need, and how much can the wet tyres give?",
        see="2.5",
        patches=[{WET_BENDS: "np.zeros(len(AHEAD_M))"}],
    ),
    Mistake(
        "braking too late",
        hint="At 7 m/s, you brake in a wet bend, but not 6 m before it. How many metres do you"
        " need to slow down, and how much grip is left for braking once the bike leans?",
        see="2.5",
        patches=[{WET_BENDS: WET_BENDS + "[0]"}],
    ),
    Mistake(
        "crawling",
        hint="You brake at 4.8 m/s on a dry, straight road. What mean speed does the time limit"
        " need, and on which part of the route is a high speed safe?",
        see="p13",
        patches=[{"BRAKING_MPS2 = 7.0,": "BRAKING_MPS2 = 4.0,"}],
    ),
]
