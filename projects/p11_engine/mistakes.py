"""The errors that people make in Project 11, as patches to solution.py."""

from mjcourse.grading import Mistake

PRINCIPAL_AXES = 'rotation @ matrix_of(body["inertia_quat"])'
PRODUCT = "quaternion_product(position[-4:], quaternion_of(change[-3:]))"
AT_ANCHOR = "parent.acceleration_at(link.anchor)"
AT_ORIGIN = {AT_ANCHOR: "parent.acceleration_at(link.origin)"}
FROM_ORIGIN = {"alpha, link.anchor, acceleration": "alpha, link.origin, acceleration"}
CONTACT = "contact_force(tree, q, v, mass, "

MISTAKES = [
    Mistake(
        "the anchor ignored",
        hint="Your body rotates about its own origin. Which point of the body stays in place when"
        " a hinge or a ball joint turns?",
        see="6.1",
        patches=[{'local_anchor = body["anchor"]': "local_anchor = np.zeros(3)"}],
    ),
    Mistake(
        "a free joint's anchor left behind",
        hint="Your free body's pose is right, but in your Jacobian the centre of rotation does"
        " not move with q. Which point has the velocity v[:3], and where is that point now?",
        see="6.1",
        patches=[
            {"anchor=anchor,": f'anchor={point} if joint == "free" else anchor,'}
            for point in ('body["pos"]', "np.zeros(3)")
        ],
    ),
    Mistake(
        "a Jacobian's lever arm from the origin",
        hint="Your Jacobian is right only when a joint's anchor is at its body's origin."
        " Through which point does a hinge's axis pass?",
        see="6.1",
        patches=[{"point - link.anchor": "point - link.origin"}],
    ),
    Mistake(
        "accelerations with the wrong lever arm",
        hint="Your bias force is right only when each anchor is at its body's origin. Which point"
        " has the same acceleration in the parent and in the child, and where does each of your"
        " lever arms start and end?",
        see="6.1",
        patches=[
            AT_ORIGIN,
            FROM_ORIGIN,
            AT_ORIGIN | FROM_ORIGIN,
            {"alpha, link.anchor, ": "alpha, 2 * link.origin - link.anchor, "},  # Arm reversed.
        ],
    ),
    Mistake(
        "columns from another branch",
        hint="Your Jacobian has a non-zero column for every joint that comes earlier in the list."
        " In a tree with branches, which joints can move a given body?",
        see="6.1",
        patches=[{"body = link.parent": "body -= 1"}],
    ),
    Mistake(
        "angular velocity in the wrong frame",
        hint="You treat the three angular velocities of a ball or free joint as components in a"
        " frame that does not turn with the joint. In which frame does MuJoCo store them?",
        see="6.1",
        patches=[
            {"turn_axes[:] = rotation ": "turn_axes[:] = np.eye(3) "},
            {"turn_axes[:] = rotation ": "turn_axes[:] = rotation @ matrix_of(position).T "},
            {"= np.eye(3), rotation": "= np.eye(3), np.eye(3)"},
            {PRODUCT: "quaternion_product(quaternion_of(change[-3:]), position[-4:])"},
        ],
    ),
    Mistake(
        "inertia in the wrong frame",
        hint="Your mass matrix is right for a sphere, and wrong for a body with three different"
        " moments of inertia. Along which axes are those moments given? Which rotations take"
        " those axes to the frame in which you write the angular velocity?",
        see="6.1",
        patches=[
            {PRINCIPAL_AXES: "rotation"},
            {PRINCIPAL_AXES: 'matrix_of(body["inertia_quat"])'},
            {PRINCIPAL_AXES: f"({PRINCIPAL_AXES}).T"},
        ],
    ),
    Mistake(
        "no armature",
        hint="The diagonal of your mass matrix is too small, by an amount that does not depend on"
        " q. Which parameter of a joint adds kinetic energy without adding mass to any body?",
        see="6.1",
        patches=[{'np.diag(per_dof(tree, "armature"))': 'np.diag(0 * per_dof(tree, "armature"))'}],
    ),
    Mistake(
        "no gyroscopic torque",
        hint="Your bias force is right for spheres, and wrong for other bodies in motion. Can a"
        " body's angular momentum change while its angular velocity is constant?",
        see="6.1",
        patches=[{"motion.alpha + gyroscopic": "motion.alpha"}],
    ),
    Mistake(
        "the Coriolis acceleration",
        hint="Your bias force is wrong when a slide moves on a parent that rotates. The rotation"
        " turns the sliding velocity, and the sliding changes the lever arm. What acceleration"
        " comes from each of these two effects?",
        see="6.1",
        patches=[{"coriolis = 2 * ": "coriolis = "}, {"coriolis = 2 * ": "coriolis = 0 * "}],
    ),
    Mistake(
        "joint axes that do not move",
        hint="Your bodies have no angular acceleration when the joints' velocities are constant."
        " If a hinge's parent rotates, does the hinge's axis keep its direction in the world?",
        see="6.1",
        patches=[{"parent.alpha + parent_spin @ turning": "parent.alpha"}],
    ),
    Mistake(
        "a quaternion stepped along its tangent",
        hint="You add h times the quaternion's derivative, and then normalise. The axis is right,"
        " but the angle is too small. Through what angle does a constant ω turn a body in time h?",
        see="6.1",
        patches=[{"quaternion_of(change[-3:])": "np.array([1.0, *change[-3:] / 2])"}],
    ),
    Mistake(
        "damping not as in MuJoCo's Euler",
        hint="Your step is right only without damping. MuJoCo's Euler evaluates the damper at the"
        " velocity at the end of the step. How does that change each side of your equation?",
        see="1.3",
        patches=[
            {"mass + h * np.diag(damping)": "mass"},
            {"force - damping * v)": "force)"},
        ],
    ),
    Mistake(
        "the old velocity moves the position",
        hint="Your numbers are those of explicit Euler. Which velocity moves the position?",
        see="0.1",
        patches=[{"(tree, q, new_v, h)": "(tree, q, v, h)"}],
    ),
    Mistake(
        "a floor that pulls",
        hint="Your floor slows a sphere that is already leaving it."
        " Which signs can a contact's normal force have?",
        see="1.4",
        patches=[{"max(normal_force, 0.0)": "normal_force"}],
    ),
    Mistake(
        "the contact's force with the wrong damping",
        hint="Your contact's force is right only without joint damping. Which forces, and which"
        " mass matrix, give the acceleration that the sphere would have without the floor?",
        see="p11",
        patches=[
            {'(force - per_dof(tree, "damping") * v)': "force"},
            {CONTACT: 'contact_force(tree, q, v, mass + h * np.diag(per_dof(tree, "damping")), '},
        ],
    ),
]
