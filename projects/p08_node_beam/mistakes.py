"""The errors that people really make in Project 8."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
STABLE = "np.linalg.eigvalsh(2 * h * damping + h**2 * stiffness)[-1] < 4"

CLUSTERS = [
    Mistake(
        "one share for a shared node",
        hint="The total mass of your nodes is less than that of the bodies. When a second body"
        " contains the same node, what happens to the first body's share?",
        see="4.2",
        patches=[{"masses[nodes] += body_mass": "masses[nodes] = body_mass"}],
    ),
    Mistake(
        "two beams on a hinge",
        hint="An edge that two bodies share has a beam from each. How can you detect a duplicate"
        " pair, even when its ends are in the opposite order?",
        see="4.2",
        patches=[
            {"sorted(set(pairs))": "sorted(pairs)"},
            {"for j in nodes if i < j]": "for j in nodes[nodes.index(i) + 1 :]]"},
        ],
    ),
    Mistake(
        "inertia about the origin",
        hint="Your cluster's inertia would change if you translated the cluster. From which point"
        " should the positions be measured?",
        see="p08",
        patches=[{"levers = x - centre\n": "levers = x\n"}],
    ),
]

MOTION = [
    Mistake(
        "a stretched beam that pushes",
        hint="Your stretched beam pushes its ends further apart. From which end to which does"
        " your direction point, and which end is pulled in that direction?",
        see="4.2",
        patches=[{"pull = tension": "pull = -tension"}],
    ),
    Mistake(
        "a damper that resists rotation",
        hint="Your damper applies a force when the beam only rotates, so it would stop a spinning"
        " body. Which component of the ends' relative velocity changes the length?",
        see="4.2",
        patches=[
            {
                ' + model["damping"] * rate': "",
                "* direction\n": '* direction + model["damping"][:, None] * spans(v, beams)\n',
            }
        ],
    ),
    Mistake(
        "repeated indices counted once",
        hint="Your force is correct for one beam, and wrong where several beams meet. What is the"
        " result of `a[[0, 0]] += 1` in NumPy?",
        see="p08",
        patches=[
            {
                "np.add.at(forces, beams[:, 0], pull)": "forces[beams[:, 0]] += pull",
                "np.add.at(forces, beams[:, 1], -pull)": "forces[beams[:, 1]] -= pull",
            }
        ],
    ),
    Mistake(
        "explicit Euler",
        hint="A node that starts at rest under a force has not moved after one step. Which"
        " velocity updates the position?",
        see="0.1",
        patches=[{"x[n] + h * v[n + 1]": "x[n] + h * v[n]"}],
    ),
    Mistake(
        "fixed nodes that move",
        hint="Your fixed nodes move like the free ones. Which key of the model have you not used?",
        see="p08",
        patches=[{'~model["held"] / model': "1 / model"}],
    ),
]

BUDGET = [
    Mistake(
        "masses in the wrong order",
        hint="Your diagonal of M repeats the whole list of nodes three times. To which node do"
        " the second and third rows of K belong?",
        see="p08",
        patches=[{'np.repeat(model["masses"], 3)': 'np.tile(model["masses"], 3)'}],
    ),
    Mistake(
        "a beam that resists translation",
        hint="Your K gives a force when both ends of a beam move together. Move only the first"
        " end along the beam. Then move only the second end, in the same direction. Do both moves"
        " lengthen the beam?",
        see="4.2",
        patches=[{"= -along, along": "= along, along"}],
    ),
    Mistake(
        "zero modes by counting beams",
        hint="You subtract the number of beams from the number of coordinates. Does every beam"
        " remove a motion that the other beams allow?",
        see="4.2",
        patches=[
            {
                "np.sum(squares < ZERO_MODE * squares[-1])": 'len(squares) - len(model["beams"])',
            }
        ],
    ),
    Mistake(
        "the damping ignored",
        hint="Your step is the same with and without dampers. A damper's force uses the old"
        " velocity. What can happen if the step is too long?",
        see="4.2",
        patches=[{"2 * h * damping + h**2": "h**2"}],
    ),
    Mistake(
        "half of the damping",
        hint="Your step is correct with no dampers. With dampers, it would be correct only if the"
        " damping were half as large. For one mass on one damped beam, does your condition give"
        " the formula in part 5?",
        see="4.2",
        patches=[{"2 * h * damping + h**2": "h * damping + h**2"}],
    ),
    Mistake(
        "a matrix that is not symmetric",
        hint="Your eigenvalues are correct only when all the masses are equal. Is the matrix that"
        " you pass to `eigvalsh` symmetric?",
        see="p08",
        patches=[{"np.sqrt(np.outer(masses, masses))": "masses[:, None]"}],
    ),
    Mistake(
        "the highest mode's damping ratio",
        hint="You apply the one-mode formula to the highest undamped mode. If the dampers are on"
        " other beams, must that mode be the first to become unstable?",
        see="4.2",
        patches=[
            {
                STABLE: "2 * h * (top := np.linalg.eigh(stiffness)[1][:, -1]) @ damping @ top"
                " + h**2 * top @ stiffness @ top < 4"
            }
        ],
    ),
    Mistake(
        "a link that is unsafe alone",
        hint="A model of only your link and its two end nodes is unstable, but it must be stable."
        " Both nodes move. Which mass sets the link's frequency?",
        see="4.2",
        patches=[{"omega_squared * reduced_mass": "omega_squared * first_node"}],
    ),
]

CORNER = [
    Mistake(
        "one linear solve",
        hint="Your tripod sags as if its legs kept their initial directions. What is the net"
        " force on the top node when your iteration stops?",
        see="4.1",
        patches=[{"(stiffness, unbalanced)\n": "(stiffness, unbalanced)\n        return x\n"}],
    ),
    Mistake(
        "rest lengths that change with the jack",
        hint="Your beams' rest lengths change as the jack moves. Is your model's `positions` the"
        " same array as one that you modify?",
        see="p08",
        patches=[{'"positions": corner["positions"],': '"positions": x,'}],
    ),
    Mistake(
        "a wheel centre held fast",
        hint="Your wheel centre rises in a straight line, which stretches the arms. Along how"
        " many axes should the jack fix it?",
        see="p08",
        patches=[{"held[wheel, 2] = True": "held[wheel] = True"}],
    ),
    Mistake(
        "weightless nodes",
        hint="Your corner's equilibrium includes only the force on the wheel. What other load acts"
        " on each node?",
        see="p08",
        patches=[{"[0.0, 0.0, -GRAVITY]": "[0.0, 0.0, 0.0]"}],
    ),
    Mistake(
        "toe or camber measured in the wrong plane",
        hint="One of your angles is correct only when the other is zero. Which angle is measured"
        " in the horizontal plane, and which is measured from that plane?",
        see="4.1",
        patches=[
            {"arctan2(ahead, outboard)": "arctan2(ahead, np.hypot(outboard, up))"},
            {"arctan2(up, np.hypot(ahead, outboard))": "arctan2(up, outboard)"},
        ],
    ),
    Mistake(
        "camber's sign",
        hint="Your toe is correct, but your camber has the wrong sign. If the outboard end of the"
        " axle rises, which way does the top of the wheel lean?",
        see="4.1",
        patches=[{"-np.arctan2(up,": "np.arctan2(up,"}],
    ),
]

EXTENSIONS = [
    Mistake(
        "the ballast's covariance about the wrong point",
        hint="Your centre is correct, but your inertia is too large. The four new nodes have"
        " their own centre. How does its offset change the inertia?",
        see="p08",
        patches=[{" - np.outer(middle, middle)": ""}],
    ),
    Mistake(
        "an angle that is not wrapped",
        hint="As your plate folds through the flat position, its torque jumps and changes sign."
        " How far apart are the angles 3.1 and −3.1 rad?",
        see="p08",
        patches=[{"((twist + np.pi) % (2 * np.pi) - np.pi)": "twist"}],
    ),
]

MISTAKES = CLUSTERS + MOTION + BUDGET + CORNER + EXTENSIONS
