"""The errors that people really make in Lesson 1.5."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several patches replace.
WARNED = "any(data.warning[kind].number for kind in resets)"
LOOP = "for finished in range(steps):"
EIGENVALUES = "np.linalg.eigvals(np.linalg.solve(mass, np.diag(stiffness))).real"
DEEPEST = "np.max(-data.contact.dist, initial=0.0)"
REFRESH = (
    "    mujoco.mj_forward(model, data)  # A step leaves the contacts of the state before it.\n"
)
SHORTER_STEP = "hook.option.timestep = 1 / highest_frequency(xml)"
RAISE = 'stool.body("stool").pos[2] += deepest_penetration(xml, 0)'
STIFFEN = "geom.solimp[:2] = 0.999"
IMPRATIO = "ramp.option.impratio = 100"

MEASUREMENTS = [
    Mistake(
        "looking for NaN",
        hint="You find no reset in a model that explodes."
        " What is in `qpos` by the time that `mj_step` returns, and what else records the event?",
        see="1.5",
        patches=[{WARNED: "not np.isfinite(data.qpos).all()"}, {WARNED: "data.time == 0"}],
    ),
    Mistake(
        "watching the clock",
        hint="You find a late reset, and miss one in the first calls. What is `data.time` before"
        " and after a first call that resets, and what else records the event?",
        see="1.5",
        patches=[
            {LOOP: f"{LOOP}\n        before = data.time", WARNED: f"data.time {falls} before"}
            for falls in ("<", "<=")
        ],
    ),
    Mistake(
        "the resetting step counted",
        hint="Your count is one too high. Does the call that resets belong in it?",
        see="1.5",
        patches=[{"return finished": "return finished + 1"}],
    ),
    Mistake(
        "one joint at a time",
        hint="Your frequency is that of one joint, with all the others locked."
        " Which entries of the mass matrix describe how the other links move in reaction?",
        see="1.5",
        patches=[{EIGENVALUES: "stiffness / np.diag(mass)"}],
    ),
    Mistake(
        "a joint's number for its address",
        hint="Your frequency is right, except when a free joint comes first in the model."
        " How many rows of the mass matrix does each joint take?",
        see="1.1",
        patches=[{"stiffness[model.jnt_dofadr]": "stiffness[: model.njnt]"}],
    ),
    Mistake(
        "a servo's stiffness",
        hint="Your springs are right, and your geared servo is too soft. When the joint turns by"
        " one radian, what error does the servo read, and what torque then reaches the joint?",
        see="1.5",
        patches=[{" * servo.gear[0] ** 2": gear} for gear in ("", " * servo.gear[0]", " * 0")],
    ),
    Mistake(
        "the sign of dist",
        hint="You do not report the deepest of several overlaps as a positive depth."
        " What is the sign of `dist` when two geoms overlap, and which entry is then the deepest?",
        see="1.4",
        patches=[
            {DEEPEST: "np.min(data.contact.dist, initial=0.0)"},
            {DEEPEST: "-data.contact.dist.max() if data.ncon else 0"},
        ],
    ),
    Mistake(
        "stale contacts",
        hint="Your contacts belong to an earlier state."
        " Which state does `data.contact` describe straight after `mj_step`?",
        see="1.2",
        patches=[
            {REFRESH: ""},
            {REFRESH: "    if steps == 0:\n        mujoco.mj_forward(model, data)\n"},
        ],
    ),
]

CURES = [
    Mistake(
        "a tiny step for every model",
        hint="Your step is much shorter than is necessary for this hook."
        " Which measurement gives the longest stable step of a particular model?",
        see="1.3",
        patches=[{SHORTER_STEP: f"hook.option.timestep = {step}"} for step in ("1e-5", "1e-4")],
    ),
    Mistake(
        "a different latch",
        hint="Your hook is no longer the one that you were given."
        " Which settings describe the object, and which only describe how it is computed?",
        see="1.5",
        patches=[
            {SHORTER_STEP: 'hook.joint("latch").stiffness[0] = 0.1'},
            {SHORTER_STEP: 'hook.geom("latch").mass = 0.5'},
        ],
    ),
    Mistake(
        "an integrator that leaves the spring explicit",
        hint="You have changed the integrator, and the latch still explodes. Is the fault in a"
        " spring or in a damper, and which of the two does your integrator treat implicitly?",
        see="1.3",
        patches=[
            {SHORTER_STEP: f"hook.option.integrator = mujoco.mjtIntegrator.mjINT_{name}"}
            for name in ("IMPLICITFAST", "RK4")
        ],
    ),
    Mistake(
        "an overlap left in place",
        hint="Your stool has the same fault as before, even if it jumps less."
        " What does the contact list show before the first step?",
        see="1.5",
        patches=[
            {RAISE: "for geom in stool.geoms:\n        geom.solref[0] = 0.1"},
            {RAISE: "stool.option.timestep = 0.0005"},
        ],
    ),
    Mistake(
        "the masses evened out",
        hint="You have found the cause, but your crate and pallet no longer weigh what they did."
        " Which other factors are in the formula for the depth?",
        see="1.5",
        patches=[{STIFFEN: f"{STIFFEN}\n        geom.mass = 100"}],
    ),
    Mistake(
        "one geom of a pair stiffened",
        hint="You made one geom stiffer, but your deepest contact is softer than that geom's"
        " settings."
        " When two geoms have different `solimp` or `solref`, which values does their contact use?",
        see="1.4",
        patches=[{"in stack.geoms:": 'in [stack.geom("pallet")]:'}],
    ),
    Mistake(
        "more friction against creep",
        hint="You have changed the coefficient of friction."
        " Has the parcel's friction force reached its limit,"
        " and does the speed of creep depend on μ?",
        see="1.4",
        patches=[{IMPRATIO: "for geom in ramp.geoms:\n        geom.friction[0] = 2"}],
    ),
]

MISTAKES = MEASUREMENTS + CURES
