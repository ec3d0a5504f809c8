"""The errors that people make in Lesson 6.1, as patches to solution.py."""

from mjcourse.grading import Mistake

STATE = "positions[1], v_now, (v_next"
INVERSE = "mujoco.mj_inverse(model, data)"
OVERWRITTEN = {INVERSE: f"mujoco.mj_forward(model, data); {INVERSE}"}
NO_DAMPING = {" + model.dof_damping * (v_next - v_now)": ""}
LEVER_ARM = "data.xpos[1] - data.xipos[1]"
AXES = "mujoco.mj_comPos(model, data)"

MISTAKES = [
    Mistake(
        "angular velocity in the wrong frame",
        hint="Your angular velocity has the right length and the wrong direction. In which frame"
        " does a free joint store it, and from which frame to which does `xmat` convert a vector?",
        see="6.1",
        patches=[{"rotation.T @ omega": "omega"}, {"rotation.T @ omega": "rotation @ omega"}],
    ),
    Mistake(
        "the velocity of the wrong point",
        hint="Your linear velocity would be right if the centre of mass were at the body's origin."
        " Which point's velocity is qvel[:3], and how does a rotation give the origin and the"
        " centre of mass different velocities?",
        see="6.1",
        patches=[
            {"[origin_velocity, ": "[com_velocity, "},
            {LEVER_ARM: "data.xipos[1] - data.xpos[1]"},
        ],
    ),
    Mistake(
        "a lever arm in the wrong frame",
        hint="Your linear velocity would be right if the body were not rotated. In which frame is"
        " `body_ipos`, and in which frame is the angular velocity in your cross product?",
        see="6.1",
        patches=[
            {LEVER_ARM: "-model.body_ipos[1]"},
            {LEVER_ARM: "-rotation.T @ model.body_ipos[1]"},
            {f"omega, {LEVER_ARM}": "rotation.T @ omega, -model.body_ipos[1]"},
        ],
    ),
    Mistake(
        "a Jacobian of zeros",
        hint="Your site has not moved from its start. Print your Jacobian. Which of MuJoCo's"
        " functions must run before mj_jacSite can give anything but zeros?",
        see="6.1",
        patches=[{AXES: "pass"}],
    ),
    Mistake(
        "a stale Jacobian",
        hint="You reach a near target, and miss a far one. Move the joints, and print your"
        " Jacobian. Is it the same if you call mj_forward first? If so, do you stop"
        " iterating too early?",
        see="6.1",
        patches=[{AXES: f"if _ == 0: {AXES}"}],
    ),
    Mistake(
        "one step of Newton's method",
        hint="Your site ends near the target, where one linear step would put it."
        " Is the Jacobian still the same after the joints have moved?",
        see="6.1",
        patches=[{"range(50)": "range(1)"}],
    ),
    Mistake(
        "the velocity of the wrong moment",
        hint="Your acceleration is right, but you evaluate the bias force at another velocity than"
        " MuJoCo did. In semi-implicit Euler, which two rows of positions give the velocity at the"
        " time of row 1?",
        see="0.1",
        patches=[
            {STATE: "positions[1], v_next, (v_next"},
            {STATE: "positions[1], (v_now + v_next) / 2, (v_next"},
        ],
    ),
    Mistake(
        "the acceleration overwritten",
        hint="Without damping, your force is zero. Do you call a function that computes"
        " data.qacc, after you have set data.qacc yourself?",
        see="6.1",
        patches=[OVERWRITTEN, OVERWRITTEN | NO_DAMPING],
    ),
    Mistake(
        "explicit damping",
        hint="Your force is right only without joint damping. At which velocity does mj_inverse"
        " evaluate a damper, and at which velocity did the step evaluate it?",
        see="1.3",
        patches=[NO_DAMPING],
    ),
]
