"""The errors that people really make in Lesson 6.2."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several patches replace.
PAYLOAD_BODY = 'spec.body(tool).add_body(name="payload")'
PAYLOAD_GEOM = "payload.add_geom(size=[0.01, 0, 0], mass=payload_kg)"
EXCLUDE = "spec.add_exclude(bodyname1=root.name, bodyname2=root.first_body().name)"
CLIPPED_STEP = "q = np.clip(q + step, lower, upper)"
WEIGHT = "payload_kg * model.opt.gravity"

PREPARE = [
    Mistake(
        "a payload with no effect",
        hint="Your arm weighs the same with the payload as without it."
        " If a body has an `<inertial>`, what does the compiler do with the mass of its geoms?",
        see="1.1",
        patches=[{PAYLOAD_BODY: "spec.body(tool)"}],
    ),
    Mistake(
        "the payload at the tool's centre of mass",
        hint="Your payload has the right mass, but is a few centimetres from the tip."
        " When you increase a body's `mass`, at which point does the extra mass act?",
        see="1.1",
        patches=[{PAYLOAD_GEOM: "spec.body(tool).mass += payload_kg"}],
    ),
    Mistake(
        "unlimited targets",
        hint="Your actuators accept targets beyond their joints' limits."
        " Does an actuator take its joint's range by default?",
        see="6.2",
        patches=[{", inheritrange=has_range": ""}],
    ),
    Mistake(
        "the first link jammed",
        hint="Two links touch at q = 0, and friction will jam their joint."
        " Which pair of neighbouring links does MuJoCo not filter out?",
        see="6.2",
        patches=[{EXCLUDE: "pass"}],
    ),
    Mistake(
        "all collisions switched off",
        hint="Your arm has no contacts at rest, but its links now pass through obstacles too."
        " How can you switch off the contact of one pair of bodies only?",
        see="6.2",
        patches=[
            {EXCLUDE: "spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)"},
            {EXCLUDE: "for geom in spec.geoms:\n        geom.contype = geom.conaffinity = 0"},
        ],
    ),
]

AIM = [
    Mistake(
        "position only",
        hint="Your tip arrives, but points elsewhere. Which entries of your error, and which rows"
        " of your Jacobian, describe the direction? Is the z axis a row of `xmat`, or a column?",
        see="6.2",
        patches=[{"lever = 0.2 ": "lever = 0.0 "}],
    ),
    Mistake(
        "joint limits ignored",
        hint="Your answer is outside a joint's range."
        " Does `mj_forward` keep `qpos` within the limits, or must your iteration do it?",
        see="6.2",
        patches=[{CLIPPED_STEP: "q = q + step"}],
    ),
    Mistake(
        "an unlimited joint clipped to zero",
        hint="Your last joint is always 0. Print `jnt_range`: what does it hold for a joint with"
        " no limits? Which array says whether a joint is limited?",
        see="6.2",
        patches=[{CLIPPED_STEP: "q = np.clip(q + step, *model.jnt_range.T)"}],
    ),
    Mistake(
        "limits applied too late",
        hint="Your tip reaches its target only while no joint is at a limit."
        " After you clip one joint, can the others still correct the error?",
        see="6.2",
        patches=[
            {
                CLIPPED_STEP: "q = q + step",
                "    return q\n": "    return np.clip(q, lower, upper)\n",
            }
        ],
    ),
]

HOLDING = [
    Mistake(
        "gravity compensation with the wrong sign",
        hint="Your targets would double the sag. Is `qfrc_bias` the torque that gravity applies,"
        " or the torque that is needed to oppose it?",
        see="1.2",
        patches=[{"= data.qfrc_bias -": "= -data.qfrc_bias -"}],
    ),
    Mistake(
        "ctrl in the order of the joints",
        hint="Your ctrl is right only if the actuators are listed in the same order as the joints."
        " Which joint does each actuator drive?",
        see="6.2",
        patches=[{"model.actuator_trnid[:, 0]": "np.arange(model.nu)"}],
    ),
    Mistake(
        "the spring omitted or reversed",
        hint="Your ctrl does not balance the spring. Which `qfrc_` array holds a spring's force,"
        " and on which side of the equation of motion is it?",
        see="1.2",
        patches=[{" - data.qfrc_passive": new} for new in ("", " + data.qfrc_passive")],
    ),
    Mistake(
        "the payload's weight",
        hint="Your correction for the payload has the wrong sign or size. Which force, in newtons,"
        " does the payload apply to the tip, and must the actuators add its torque or cancel it?",
        see="6.2",
        patches=[
            {WEIGHT: f"-{WEIGHT}"},
            {WEIGHT: "payload_kg * np.array([0, 0, -1.0])"},
        ],
    ),
]

MISTAKES = [*PREPARE, *AIM, *HOLDING]
