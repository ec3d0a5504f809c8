"""The errors that people really make in Lesson 5.3."""

from mjcourse.grading import Mistake

PAYLOAD = [
    Mistake(
        "the front wheel's share",
        hint="When a mass moves forwards, your rear spring carries more of its weight. Which"
        " wheel carries a box that is directly above the rear axle?",
        see="5.3",
        patches=[{"(wheelbase - ahead)": "ahead"}],
    ),
    Mistake(
        "no load transfer",
        hint="Your payload is correct at rest, but does not change with the acceleration. The"
        " driving force acts at the tyre, far below the masses. What balances its moment?",
        see="2.4",
        patches=[{" + accel * height": ""}],
    ),
    Mistake(
        "load transfer with the wrong sign",
        hint="Your bike can carry more payload when it accelerates harder. Which wheel gains load"
        " when the acceleration is forwards?",
        see="2.4",
        patches=[{"+ accel * height": "- accel * height"}],
    ),
    Mistake(
        "a payload that does not accelerate",
        hint="Your frame causes load transfer when it accelerates, but your payload causes none."
        " How high is the payload above the road?",
        see="5.3",
        patches=[{"(*cargo_at)": "(cargo_at[0], 0.0)"}],
    ),
    Mistake(
        "travel counted from the sag",
        hint="You assume that all of the travel is available for the payload. How much travel does"
        " the frame's weight use when the rack is empty?",
        see="5.3",
        patches=[{" - frame_kg * rear_newtons_per_kg(*frame_at)": ""}],
    ),
]

MODES = [
    Mistake(
        "heave and pitch uncoupled",
        hint="Your frequencies are those of heave alone and of pitch alone, as if the two motions"
        " were not coupled. If you push the frame straight down, do"
        " the two springs' moments cancel?",
        see="5.3",
        patches=[{"np.linalg.eigvals(per_mass).real": "np.diag(per_mass)"}],
    ),
    Mistake(
        "both springs in front",
        hint="Your two springs act as if they were on the same side of the centre of mass."
        " When the nose rises, does the rear spring stretch or shorten?",
        see="5.3",
        patches=[{"-cg_to_rear]": "cg_to_rear]"}],
    ),
    Mistake(
        "rad/s returned as Hz",
        hint="Both of your frequencies are 6.28 times MuJoCo's. In what unit is Ω?",
        see="5.3",
        patches=[{"np.sqrt(squares) / (2 * np.pi)": "np.sqrt(squares)"}],
    ),
    Mistake(
        "the frequencies unsorted",
        hint="Your frequencies are correct, but the higher one is sometimes first. In what order"
        " does np.linalg.eigvals return the eigenvalues?",
        see="5.3",
        patches=[{"squares = np.sort(": "squares = np.array("}],
    ),
]

SHOCK = [
    Mistake(
        "Hz used as rad/s",
        hint="Your spring is 39.5 times too soft, and your damper 6.28 times too weak."
        " In what unit is the frequency given, and in what unit is Ω?",
        see="5.3",
        patches=[{"2 * np.pi * frequency_hz": "frequency_hz"}],
    ),
    Mistake(
        "the damper's ratio counted once",
        hint="Your spring uses the square of the motion ratio, but your damper uses the ratio only"
        " once. The swingarm scales the shock's speed. How does it affect the damper's force?",
        see="5.3",
        patches=[{"wheel_damping / motion_ratio**2": "wheel_damping / motion_ratio"}],
    ),
    Mistake(
        "the ratio counted once",
        hint="Your shock is correct only for a motion ratio of 1. The swingarm scales the shock's"
        " motion. How does it affect the force that reaches the wheel?",
        see="5.3",
        patches=[{"**2, wheel_damping / motion_ratio**2": ", wheel_damping / motion_ratio"}],
    ),
    Mistake(
        "a damper at the wheel",
        hint="Your spring depends on the motion ratio, but your damper does not. How fast does the"
        " shock move, and how much of its force reaches the wheel?",
        see="5.3",
        patches=[{"wheel_damping / motion_ratio**2": "wheel_damping"}],
    ),
    Mistake(
        "the motion ratio inverted",
        hint="Your shock gets softer as the motion ratio decreases. If the shock moves less than"
        " the wheel, must its force be larger or smaller than the wheel's?",
        see="5.3",
        patches=[{"rate / motion": "rate * motion", "damping / motion": "damping * motion"}],
    ),
    Mistake(
        "half the damping",
        hint="Your damping is half the required value. What is the critical damping of a mass on a"
        " spring?",
        see="5.3",
        patches=[{"2 * damping_ratio": "damping_ratio"}],
    ),
]

MISTAKES = PAYLOAD + MODES + SHOCK
