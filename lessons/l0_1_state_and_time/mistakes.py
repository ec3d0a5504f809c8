"""The errors that people really make in Lesson 0.1."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
DRAG_FORCE = "-drag * speed * velocity"
NEWTON = "(weight + drag_force) / mass"
NEW_POSITION = "position + h * new_velocity"
TABLE = "np.zeros((steps + 1, 4))"
LOOP_BODY = "states[n + 1] = step(states[n], h, mass, drag)"
RETURN = "return states\n"

FORCES = [
    Mistake(
        "gravity's sign",
        hint="Your ball accelerates upwards. GRAVITY is only a magnitude. In which direction does"
        " z point, and in which direction does the weight point?",
        see="0.1",
        patches=[{"-mass * GRAVITY": "mass * GRAVITY"}],
    ),
    Mistake(
        "gravity along both axes",
        hint="Your ball at rest accelerates sideways as well as down."
        " What does NumPy do when you add one number to an array of two?",
        see="0.1",
        patches=[{"np.array([0.0, -mass * GRAVITY])": "-mass * GRAVITY"}],
    ),
    Mistake(
        "another gravity",
        hint="Your gravity is slightly wrong. Have you typed your own number where the starter has"
        " a constant?",
        see="0.1",
        patches=[{"GRAVITY = 9.81": f"GRAVITY = {value}"} for value in (9.8, 10.0)],
    ),
    Mistake(
        "drag's sign",
        hint="Your drag accelerates the ball along its path. For a ball that moves forward, what"
        " sign should ax have?",
        see="0.1",
        patches=[{DRAG_FORCE: DRAG_FORCE.removeprefix("-")}],
    ),
    Mistake(
        "drag axis by axis",
        hint="Your drag along each axis depends only on the velocity along that axis. So it does"
        " not point opposite to the motion. What is the speed of a ball that moves at (3, −4) m/s?",
        see="0.1",
        patches=[
            {DRAG_FORCE: "-drag * np.abs(velocity) * velocity"},
            {DRAG_FORCE: "-drag * velocity**2"},
        ],
    ),
    Mistake(
        "the wrong power of the speed",
        hint="Your drag points the right way, but grows with the wrong power of the speed."
        " If the ball goes twice as fast, what should the force do, and what does yours?",
        see="0.1",
        patches=[{DRAG_FORCE: "-drag * velocity"}, {DRAG_FORCE: "-drag * speed**2 * velocity"}],
    ),
    Mistake(
        "forces mixed with accelerations",
        hint="Your answer would be right for a ball of 1 kg, and for no other. Work out the unit of"
        " each term that you return: is every one in m/s²?",
        see="0.1",
        patches=[
            {NEWTON: "weight + drag_force"},
            {NEWTON: "weight / mass + drag_force"},
            {"-mass * GRAVITY": "-GRAVITY"},
        ],
    ),
]

STEPPING = [
    Mistake(
        "the wrong arguments passed on",
        hint="Your step is right without air, and wrong with it. Compare your call of"
        " `acceleration` with its `def`: which half of the state does it take?",
        see="0.1",
        patches=[{"acceleration(velocity, mass": "acceleration(position, mass"}],
    ),
    Mistake(
        "explicit Euler",
        hint="Your numbers are those of explicit Euler. Which velocity moves the position?",
        see="0.1",
        patches=[{NEW_POSITION: "position + h * velocity"}],
    ),
    Mistake(
        "the constant-acceleration formula",
        hint="Your position has the term ½·a·h², as in the formula for constant acceleration. Does"
        " semi-implicit Euler have such a term?",
        see="0.1",
        patches=[
            {NEW_POSITION: "position + h * (velocity + new_velocity) / 2"},
            {NEW_POSITION: f"{NEW_POSITION} + h * (new_velocity - velocity) / 2"},
        ],
    ),
]

BOOKKEEPING = [
    Mistake(
        "states stored one row out",
        hint="Your states are shifted by one row: an off-by-one error. Print your first two rows."
        " How many steps has the ball taken in each, and how many should it have taken?",
        see="0.1",
        patches=[
            {RETURN: "return states[1:]\n"},
            {RETURN: "return np.vstack([states[1:], step(states[-1], h, mass, drag)])\n"},
            {RETURN: "return np.vstack([states[0], states[:-1]])\n"},
        ],
    ),
    Mistake(
        "every step from the start",
        hint="Your ball takes one step, and then stays there. From which state does each iteration"
        " of your loop start?",
        see="0.1",
        patches=[{"step(states[n],": "step(state0,"}],
    ),
    Mistake(
        "a return inside the loop",
        hint="Your flight ends after one step. How far is your `return` indented?",
        see="0.1",
        patches=[{RETURN: f"    {RETURN}"}, {RETURN: "return states[:2]\n"}],
    ),
    Mistake(
        "one row short",
        hint="Your table has one row too few: an off-by-one error. How many states are there in a"
        " run of three steps?",
        see="0.1",
        patches=[{RETURN: "return states[:-1]\n"}, {"range(steps)": "range(steps - 1)"}],
    ),
    Mistake(
        "an aliased array",
        hint="Your rows repeat one state. If you change an array in place and append it to a list"
        " on every step, how many arrays does the list hold?",
        see="0.1",
        patches=[
            {RETURN: "return np.array([states[-1]] * len(states))\n"},
            {RETURN: "return np.array([states[0]] + [states[-1]] * steps)\n"},
        ],
    ),
    Mistake(
        "a row changed in place",
        hint="Each step also overwrites the row that it started from. `states[n]` and its slices"
        " are views of the table. What happens to the table when you use `+=` on a view?",
        see="0.1",
        patches=[{LOOP_BODY: f"states[n] = {LOOP_BODY}"}],
    ),
    Mistake(
        "an integer array",
        hint="Your rows hold only whole numbers: the fractions are cut off as they are stored."
        " What is the dtype of your array, and which line of your code sets it?",
        see="0.1",
        patches=[
            {TABLE: "np.tile(state0, (steps + 1, 1))"},
            {TABLE: "np.full((steps + 1, 4), 0)"},
            {RETURN: "return states.astype(state0.dtype)\n"},
        ],
    ),
]

MISTAKES = FORCES + STEPPING + BOOKKEEPING
