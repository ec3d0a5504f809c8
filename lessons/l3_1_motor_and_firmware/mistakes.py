"""The errors that people really make in Lesson 3.1."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
TO_RADIANS = "no_load_rpm * 2 * np.pi / 60"
VOLTS_PER_RADIAN = "volts * gain * error_gain"
ARMATURE = " + ratio**2 * rotor_inertia"
LIMITED = "np.clip(angle, -highest, highest)"

DATA_SHEET = [
    Mistake(
        "a speed that is not in rad/s",
        hint="Your torque constant is wrong by a constant factor. The data sheet gives rpm. Which"
        " unit must the speed have, for voltage divided by speed to be in N·m/A?",
        see="3.1",
        patches=[{TO_RADIANS: "no_load_rpm"}, {TO_RADIANS: "no_load_rpm / 60"}],
    ),
    Mistake(
        "a torque taken for a current",
        hint="Your torque constant is right, but your resistance is not in ohms."
        " What current flows while the motor gives its stall torque?",
        see="3.1",
        patches=[{"stall_torque / kt": "stall_torque"}],
    ),
]

SPRING = [
    Mistake(
        "the supply left out",
        hint="Your stiffness does not depend on the supply voltage. The firmware sets a duty"
        " cycle. What converts that into volts?",
        see="3.1",
        patches=[{VOLTS_PER_RADIAN: "gain * error_gain"}],
    ),
    Mistake(
        "the register taken for a duty",
        hint="Your stiffness is far too high. Is the register's gain already a duty cycle per"
        " radian?",
        see="3.1",
        patches=[{VOLTS_PER_RADIAN: "volts * gain"}],
    ),
    Mistake(
        "the torque constant used once",
        hint="Your stiffness is correct, but your damping is in amperes per rad/s. Go from speed"
        " to voltage, current and torque. How many times does the torque constant appear?",
        see="3.1",
        patches=[{"torque_per_volt * kt": "torque_per_volt"}],
    ),
    Mistake(
        "a negative damping",
        hint="Your damping has the correct magnitude and the wrong sign. Does the position"
        " actuator's law already include the minus sign?",
        see="1.2",
        patches=[{"torque_per_volt * kt": "-torque_per_volt * kt"}],
    ),
]

GEARS = [
    Mistake(
        "the ratio not squared",
        hint="Your reflected inertia is too small. At a given output speed, how does the rotor's"
        " kinetic energy depend on the gear ratio?",
        see="3.1",
        patches=[{ARMATURE: " + ratio * rotor_inertia"}],
    ),
    Mistake(
        "the rotor not geared",
        hint="You add the rotor's inertia as if it turned at the arm's speed. How does the gearbox"
        " change that inertia at the output?",
        see="3.1",
        patches=[{ARMATURE: " + rotor_inertia"}],
    ),
    Mistake(
        "the rotor left out",
        hint="Your stiffness depends on neither the rotor nor the gear ratio. What else"
        " accelerates when the arm does?",
        see="3.1",
        patches=[{ARMATURE: ""}],
    ),
    Mistake(
        "the 2 in the damping ratio",
        hint="Your stiffness is two or four times too large. What happens to the 2 in the damping"
        " ratio's formula when you solve that formula for the stiffness?",
        see="3.1",
        patches=[{"(4 * inertia)": "(2 * inertia)"}, {"(4 * inertia)": "inertia"}],
    ),
]

REST = [
    Mistake(
        "the lever at the target",
        hint="Your arm sags slightly too far. Does gravity's torque depend on the target angle or"
        " on the actual angle?",
        see="1.2",
        patches=[{"np.sin(angle)": "np.sin(target)"}],
    ),
    Mistake(
        "an angle from the level",
        hint="Your gravity torque is largest when the arm hangs straight down. From which"
        " direction is the angle measured?",
        see="3.1",
        patches=[{"np.sin(angle)": "np.cos(angle)"}],
    ),
    Mistake(
        "a servo of unlimited strength",
        hint="Your servo exceeds its stall torque, in one direction or both. When the duty cycle"
        " is saturated, at which angle does the motor balance gravity?",
        see="3.1",
        patches=[{LIMITED: "angle"}, {LIMITED: "min(angle, highest)"}],
    ),
    Mistake(
        "strength judged at the target",
        hint="Your servo saturates in a case where it has enough torque. Must it hold the arm at"
        " the target, or only at the arm's resting angle?",
        see="3.1",
        patches=[
            {
                LIMITED: "np.copysign(highest, target)"
                " if abs(level_torque * np.sin(target)) > stall_torque else angle"
            }
        ],
    ),
    Mistake(
        "a weak servo always at its limit",
        hint="Your weak servo lifts its arm as high as it can, even when the target is lower. Does"
        " an arm that hangs almost straight down need the full stall torque?",
        see="3.1",
        patches=[
            {LIMITED: "np.copysign(highest, target) if stall_torque < level_torque else angle"}
        ],
    ),
    Mistake(
        "a limit on one side only",
        hint="For a negative target that the servo cannot reach, your angle is positive. Which"
        " sign does the saturated torque have?",
        see="3.1",
        patches=[{LIMITED: "highest if abs(angle) > highest else angle"}],
    ),
]

MISTAKES = [*DATA_SHEET, *SPRING, *GEARS, *REST]
