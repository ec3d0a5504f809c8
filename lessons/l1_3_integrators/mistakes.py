"""The errors that people really make in Lesson 1.3."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
EFFECTIVE_MASS = "mass + h * damping + h**2 * stiffness"
DRIVE = "force - h * stiffness @ v"
SOLVE = f"np.linalg.solve(effective_mass, {DRIVE})"
RADIUS = "np.abs(eigenvalues).max()"

DISCRETE_STEP = [
    Mistake(
        "the spring missing from the effective mass",
        hint="The stiffness term of your effective mass matrix is missing or wrong. Does your"
        " matrix have every term, and is each term in kilograms?",
        see="1.3",
        patches=[
            {EFFECTIVE_MASS: "mass + h * damping"},
            {EFFECTIVE_MASS: "mass + h * damping + h * stiffness"},
            {EFFECTIVE_MASS: "mass + h * damping + h**2 * stiffness / 2"},
        ],
    ),
    Mistake(
        "the spring read at the start of the step",
        hint="Your step is right from rest, and wrong when the masses move. During the step, their"
        " present velocity stretches the springs. Which force does that add?",
        see="1.3",
        patches=[{DRIVE: "force"}, {DRIVE: "force + h * stiffness @ v"}],
    ),
    Mistake(
        "the dampers in one place only",
        hint="Your step is right only without a damper. The damper's force depends on the new"
        " velocity, which is v + h·a. So in how many places should C appear in your equation for"
        " a?",
        see="1.3",
        patches=[{" - damping @ v": ""}, {EFFECTIVE_MASS: "mass + h**2 * stiffness"}],
    ),
    Mistake(
        "the old velocity moves the position",
        hint="Your new velocities are right, and your new positions are not."
        " Which velocity moves the position?",
        see="0.1",
        patches=[{"q + h * new_v": "q + h * v"}],
    ),
    Mistake(
        "a product entry by entry",
        hint="Your new state is a matrix, but it should be a vector. Print the shape of each term."
        " What do `*` and `/` do with a matrix and a vector, and what do you need instead?",
        see="1.3",
        patches=[{"-stiffness @ q": "-stiffness * q"}, {SOLVE: f"({DRIVE}) / effective_mass"}],
    ),
    Mistake(
        "a matrix divided entry by entry",
        hint="Your step is right for one mass, and wrong for coupled masses. Dividing element by"
        " element is not the inverse of multiplying by a matrix. Which operation is?",
        see="1.3",
        patches=[
            {SOLVE: f"({DRIVE}) / np.diag(effective_mass)"},
            {SOLVE: f"(1 / effective_mass) @ ({DRIVE})"},
        ],
    ),
]

STABILITY = [
    Mistake(
        "a transposed amplification matrix",
        hint="Your matrix has the right numbers in the wrong places. Multiply a matrix by the state"
        " (1, 0) on paper: do you get one of its rows, or one of its columns?",
        see="1.3",
        patches=[{"np.column_stack(": "np.array("}],
    ),
    Mistake(
        "a trial state not cleared",
        hint="Each of your columns is the correct column plus all the correct columns before it. In"
        " each state that you pass to `step`, how many entries should be 1?",
        see="1.3",
        patches=[{"in np.eye(size)": "in np.tri(size)"}],
    ),
    Mistake(
        "an integer amplification matrix",
        hint="Your matrix holds only whole numbers: the fractions are cut off as they are stored."
        " What is the dtype of your array, and which line of your code sets it?",
        see="0.1",
        patches=[{"np.eye(size)])": "np.eye(size)]).astype(int)"}],
    ),
    Mistake(
        "eigenvalues without their modulus",
        hint="You accept some unstable steps as stable. What happens to a state that each step"
        " multiplies by −1.5, or by 1.5i? What does your check return for those eigenvalues?",
        see="1.3",
        patches=[
            {RADIUS: "eigenvalues.real.max()"},
            {RADIUS: "np.abs(eigenvalues.real).max()"},
            {RADIUS: "np.abs(eigenvalues.max())"},
        ],
    ),
    Mistake(
        "some of the eigenvalues only",
        hint="You accept a step as stable when one eigenvalue is large and another is small. How"
        " many eigenvalues with a modulus above 1 are enough to make a simulation unstable?",
        see="1.3",
        patches=[
            {RADIUS: "np.abs(eigenvalues).min()"},
            {RADIUS: "np.abs(eigenvalues[0])"},
            {RADIUS: "np.abs(eigenvalues.prod())"},
        ],
    ),
    Mistake(
        "the matrix's size taken for its spectral radius",
        hint="You reject stable steps because the matrix has large entries. The entries depend on"
        " the units that you use, but stability does not. Which numbers determine stability?",
        see="1.3",
        patches=[
            {RADIUS: "np.abs(amplification_matrix(step, size, h)).max()"},
            {RADIUS: "np.linalg.norm(amplification_matrix(step, size, h), 2)"},
        ],
    ),
    Mistake(
        "no allowance for rounding",
        hint="You reject a step whose spectral radius exceeds 1 only by rounding error. An"
        " undamped spring has a radius of exactly 1. Which constant in the starter have you not"
        " used?",
        see="1.3",
        patches=[{"<= 1 + ROUNDING": "<= 1"}, {"<= 1 + ROUNDING": "< 1"}],
    ),
    Mistake(
        "a search that stops early",
        hint="Your limit is close, but its relative error is above one in a million. When the"
        " limit is a millisecond, how narrow must the interval become? How narrow does yours"
        " become?",
        see="1.3",
        patches=[{"range(40)": f"range({passes})"} for passes in (15, 20)],
    ),
    Mistake(
        "one step tried again and again",
        hint="Your search always returns one end of its range. Does each iteration test the"
        " midpoint, and does your loop run at all?",
        see="1.3",
        patches=[{"is_stable(middle)": "is_stable(h_max)"}],
    ),
    Mistake(
        "the wrong half kept",
        hint="Your search moves away from the limit, to one end of the range. If the step at the"
        " midpoint is stable, on which side of it is the limit?",
        see="1.3",
        patches=[{"if is_stable(middle):": "if not is_stable(middle):"}],
    ),
]

MISTAKES = DISCRETE_STEP + STABILITY
