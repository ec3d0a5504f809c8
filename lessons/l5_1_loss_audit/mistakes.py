"""The errors that people really make in Lesson 5.1."""

from mjcourse.grading import Mistake

MISTAKES = [
    Mistake(
        "one bearing in the matching damping",
        hint="Your damping is twice the correct value. How many bearings share the loss, and what"
        " is the power of the drag?",
        see="5.1",
        patches=[{"(2 * spin**2)": "spin**2"}],
    ),
    Mistake(
        "a torque set equal to a force",
        hint="Your damping is wrong by a factor of the radius. Do the two quantities that you set"
        " equal have the same unit?",
        see="5.1",
        patches=[{"(2 * spin**2)": "(2 * spin * speed)"}],
    ),
    Mistake(
        "one bearing at top speed",
        hint="Your top speed is correct without bearing friction, and too high with it. Does the"
        " front wheel have a bearing too?",
        see="5.1",
        patches=[{"2 * damping / radius**2": "damping / radius**2"}],
    ),
    Mistake(
        "the radius used once",
        hint="Your top speed is correct without bearing friction, and too high with it. You used"
        " the radius to convert the speed to a spin. How do you then convert the bearing's torque"
        " to a force?",
        see="5.1",
        patches=[{"2 * damping / radius**2": "2 * damping / radius"}],
    ),
    Mistake(
        "drag without its half",
        hint="Your top speed is that of a bike with twice the drag area. Which constant factor is"
        " in the formula for drag?",
        see="5.1",
        patches=[
            {"quadratic = AIR_DENSITY * drag_area / 2": "quadratic = AIR_DENSITY * drag_area"}
        ],
    ),
    Mistake(
        "the hill reversed",
        hint="Your bike is faster uphill than on the level."
        " When the slope is positive, does the weight help the drive or oppose it?",
        see="5.1",
        patches=[{"- climbing": "+ climbing"}],
    ),
    Mistake(
        "the whole weight on a hill",
        hint="Your top speed is correct on a level road, and slightly low on a hill. Which"
        " component of the weight is normal to a sloping road?",
        see="5.1",
        patches=[{" * np.cos(slope)": ""}],
    ),
    Mistake(
        "a negative top speed",
        hint="On a hill that is slightly too steep, your speed is negative. Does the force balance"
        " apply to a bike that is not moving forwards?",
        see="5.1",
        patches=[{"if spare <= 0:": "if (damping / radius**2) ** 2 < -0.6 * drag_area * spare:"}],
    ),
    Mistake(
        "wheel inertia left out",
        hint="Your distance is correct for wheels with no inertia, and too short otherwise. Which"
        " parts have kinetic energy at the start?",
        see="5.1",
        patches=[{"mass + 2 * wheel_inertia / radius**2": "mass"}],
    ),
    Mistake(
        "one wheel's inertia",
        hint="The wheels' inertia adds only about half as much distance as it should. How many"
        " wheels are spinning?",
        see="5.1",
        patches=[{"2 * wheel_inertia": "wheel_inertia"}],
    ),
    Mistake(
        "effective mass used as weight",
        hint="In your answer, wheels with more inertia have more rolling resistance. Which mass"
        " determines the load on the road?",
        see="5.1",
        patches=[{"rolling_force = crr * mass": "rolling_force = crr * effective_mass"}],
    ),
    Mistake(
        "a lost factor of two",
        hint="Your distance is twice the correct one. What is the derivative of v² with respect to"
        " x? With very little drag, does your formula give energy divided by force?",
        see="5.1",
        patches=[{"/ (2 * drag_factor)": "/ drag_factor"}],
    ),
]
