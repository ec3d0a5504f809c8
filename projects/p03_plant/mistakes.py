"""The errors that people really make in Project 3."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
HUB_VELOCITY = "rotate(-wheel_angles(delta), vx - r * y, vy + r * x)"
SLIP_SPEED = "np.maximum(np.abs(along), SPEED_FLOOR)"
ROLL_MOMENT = 'roll_moment = force_y * car["cg_height"]'
BODY_FORCES = "rotate(wheel_angles(delta), fx, fy)"
BRAKED = "unbraked - clip(unbraked, h * brake / inertia)"
NEW_VELOCITY = "rotate(-new_psi, world_vx, world_vy)"
NEXT_ROW = "states.append(step(car, states[-1], delta, fx_total, h))"

SLIPS = [
    Mistake(
        "left and right exchanged",
        hint="When your car yaws to the left, its left wheels travel faster than its right ones."
        " Which pair is on the inside of that bend, and which way does y point?",
        see="0.2",
        patches=[{"[front, -front, rear, -rear]": "[-front, front, -rear, rear]"}],
    ),
    Mistake(
        "a whole track from the middle",
        hint="Your wheels are twice as far from the car's centre line as they should be. Between"
        " which two points is a track measured?",
        see="p03",
        patches=[
            {'["track_front"] / 2, car["track_rear"] / 2': '["track_front"], car["track_rear"]'}
        ],
    ),
    Mistake(
        "the rear axle ahead",
        hint="All four of your wheels are ahead of the centre of mass."
        " `cg_to_rear` is a length: what is the rear wheels' coordinate?",
        see="p03",
        patches=[{"-behind, -behind": "behind, behind"}],
    ),
    Mistake(
        "all four wheels steered",
        hint="Your rear wheels turn with the steering. Which wheels does delta belong to?",
        see="p03",
        patches=[{"np.array([delta, delta, 0.0, 0.0])": "np.full(4, delta)"}],
    ),
    Mistake(
        "the hub's velocity turned the wrong way",
        hint="When your wheels are steered to the left, your slip angles say that each hub moves"
        " to its wheel's left. Sketch a car that goes straight with its wheels turned left."
        " Towards which side of its wheel does a hub move?",
        see="2.1",
        patches=[{HUB_VELOCITY: HUB_VELOCITY.replace("-wheel", "wheel")}],
    ),
    Mistake(
        "a component overwritten",
        hint="The first component of your rotation is correct, and the second is not. Do you"
        " compute the second from a variable that you have just changed?",
        see="0.2",
        patches=[{"sin * x + cos * y": "sin * (cos * x - sin * y) + cos * y"}],
    ),
    Mistake(
        "the slip angle's sign",
        hint="Your slip angles have the opposite sign, as in some other books. In this course,"
        " what is the sign when the hub moves to the wheel's left?",
        see="2.1",
        patches=[{"np.arctan(across / speed)": "-np.arctan(across / speed)"}],
    ),
    Mistake(
        "a slip angle from the signed speed",
        hint="Your slip angles are correct for fast forward motion, but not in reverse or at very"
        " low speed. What does the slip ratio divide by, and what does your slip angle divide"
        " by?",
        see="2.1",
        patches=[{"np.arctan(across / speed)": "np.arctan2(across, along)"}],
    ),
    Mistake(
        "a floor under the signed speed",
        hint="In reverse your slips are far too large, as if the car were almost at rest. What is"
        " your reference speed when the hub moves at −5 m/s?",
        see="2.1",
        patches=[{SLIP_SPEED: "np.maximum(along, SPEED_FLOOR)"}],
    ),
    Mistake(
        "no floor on speed",
        hint="Your slips are too large at very low speed. What would they be at rest, and which"
        " constant have you not used?",
        see="2.1",
        patches=[{SLIP_SPEED: "np.abs(along)"}],
    ),
]

LOADS = [
    Mistake(
        "the far axle bears more",
        hint="At rest, your larger load is on the axle that is further from the centre of mass."
        " Take moments about the rear wheels. Which length is the weight's lever arm?",
        see="2.4",
        patches=[{'GRAVITY * car["cg_to_rear"]': 'GRAVITY * car["cg_to_front"]'}],
    ),
    Mistake(
        "braking loads the rear",
        hint="Braking takes load off your front wheels. Which end of a braking car moves down, and"
        " what is the sign of force_x then?",
        see="2.4",
        patches=[{"weight_moment - force_x": "weight_moment + force_x"}],
    ),
    Mistake(
        "a bend loads the inner wheels",
        hint="In a left-hand bend your left wheels gain load. Which way does a car lean there?",
        see="2.4",
        patches=[{ROLL_MOMENT: ROLL_MOMENT.replace("force_y", "-force_y")}],
    ),
    Mistake(
        "half the lateral transfer",
        hint="Your lateral load transfer is half the correct value. One wheel gains the load that"
        " the other loses, and the distance between them is the track. What is the moment of"
        " that pair of forces?",
        see="2.4",
        patches=[{"rear]) / 2 + shifts": "rear]) / 2 + shifts / 2"}],
    ),
    Mistake(
        "the front's line copied to the rear",
        hint="In a bend, your front loads are correct, and your rear loads are not. If you copied"
        " the front axle's line, did you change every name in it?",
        see="2.4",
        patches=[
            {'roll_moment / car["track_rear"]': 'roll_moment / car["track_front"]'},
            {'(1 - car["front_roll_share"])': 'car["front_roll_share"]'},
        ],
    ),
]

ACCELERATIONS = [
    Mistake(
        "forces left in the wheels' frames",
        hint="Your resultant does not change with the steering. Along which direction does a"
        " steered wheel's fx act, and in which frame do you add the forces?",
        see="0.2",
        patches=[{BODY_FORCES: "fx, fy"}],
    ),
    Mistake(
        "forces turned the wrong way",
        hint="A wheel that is steered to the left, and drives, pulls your car to the right. You"
        " rotate velocities from the body's frame into the wheel's. From which frame, and into"
        " which, must you rotate forces?",
        see="0.2",
        patches=[{BODY_FORCES: "rotate(-wheel_angles(delta), fx, fy)"}],
    ),
    Mistake(
        "a single track's yaw moment",
        hint="Your yaw moment includes only the side forces. What does a car do if you brake only"
        " its left wheels?",
        see="0.2",
        patches=[{"x * body_fy - y * body_fx": "x * body_fy"}],
    ),
    Mistake(
        "a yaw moment from the wheels' frames",
        hint="Your total force is correct, but your yaw moment does not depend on the steering."
        " The lever arms are in the body frame. In which frame are the forces that they"
        " multiply?",
        see="0.2",
        patches=[{"x * body_fy - y * body_fx": "x * fy - y * fx"}],
    ),
    Mistake(
        "drag that pushes one way",
        hint="When your car reverses, your drag accelerates it. What does squaring do to the sign"
        " of vx?",
        see="p03",
        patches=[{"vx * abs(vx)": "vx**2"}],
    ),
    Mistake(
        "the turning frame in the accelerations",
        hint="You return the derivatives of vx and vy, which include the frame's rotation. What"
        " would an accelerometer measure, and which function handles the rotation?",
        see="2.3",
        patches=[{"np.array([ax, ay,": "np.array([ax + body[5] * body[4], ay - body[5] * vx,"}],
    ),
]

WHEELS = [
    Mistake(
        "the road's torque reversed",
        hint="A tyre that pushes your car forwards also speeds its own wheel up."
        " The road pushes at the bottom of the wheel: which way does that turn it?",
        see="2.4",
        patches=[{"drive - radius * fx": "drive + radius * fx"}],
    ),
    Mistake(
        "an axle's torque on each wheel",
        hint="Your drive and brake torques are twice the correct values. What do your four shares"
        " add up to?",
        see="p03",
        patches=[{"1 - front, 1 - front]) / 2": "1 - front, 1 - front])"}],
    ),
    Mistake(
        "one share for drive and brake",
        hint="Your car drives as it should, but brakes mostly at the rear. Which key of `car` do"
        " you use to divide the brake torque between the axles?",
        see="2.4",
        patches=[{'car["front_brake_share"]': 'car["front_drive_share"]'}],
    ),
    Mistake(
        "a brake as a motor in reverse",
        hint="Your brake's torque always acts backwards, even on a wheel that already turns"
        " backwards. Can friction ever speed a wheel up?",
        see="2.4",
        patches=[{BRAKED: "unbraked - h * brake / inertia"}],
    ),
    Mistake(
        "a brake that overshoots",
        hint="Your brake applies its full torque to a wheel that has almost stopped, and reverses"
        " it. How much of a wheel's spin can a brake remove, at most?",
        see="2.4",
        patches=[{BRAKED: "unbraked - np.sign(omega) * h * brake / inertia"}],
    ),
    Mistake(
        "wheels that cannot turn backwards",
        hint="You set every negative spin to zero. A brake cannot reverse a wheel, but can a wheel"
        " be turning backwards already?",
        see="2.4",
        patches=[{BRAKED: "np.maximum(unbraked - h * brake / inertia, 0.0)"}],
    ),
    Mistake(
        "a brake that works one way",
        hint="Your brake has no effect on a wheel that turns backwards. In which directions does"
        " Coulomb friction act?",
        see="2.4",
        patches=[{BRAKED: "unbraked - np.clip(unbraked, 0.0, h * brake / inertia)"}],
    ),
    Mistake(
        "the brake before the road",
        hint="Your brake stops a wheel but cannot hold it: the road turns it a little in every"
        " step. Which spin should the brake oppose: the value before the other torques act, or the"
        " value after?",
        see="2.4",
        patches=[{BRAKED: "unbraked - clip(omega, h * brake / inertia)"}],
    ),
]

STEPPING = [
    Mistake(
        "a velocity that turns with the body",
        hint="With no force on it, your yawing car keeps its vx and vy, so its path bends."
        " In which frame does such a car's velocity stay the same?",
        see="2.3",
        patches=[{NEW_VELOCITY: "vx + h * ax, vy + h * ay"}],
    ),
    Mistake(
        "Euler in the body's frame",
        hint="You integrate the rotating frame's equations directly. They are correct, but with no"
        " force your yawing car gains speed in each step. Which frame does the brief specify"
        " for the step?",
        see="p03",
        patches=[{NEW_VELOCITY: "vx + h * (ax + r * vy), vy + h * (ay - r * vx)"}],
    ),
    Mistake(
        "the turning counted twice",
        hint="With no force on it, your yawing car follows a curved path. `move_body` rotates the"
        " velocity into the world frame and back. Do you then also need the terms that contain"
        " r?",
        see="2.3",
        patches=[{"vx + h * ax, vy + h * ay": "vx + h * (ax + r * vy), vy + h * (ay - r * vx)"}],
    ),
    Mistake(
        "the old rate of yaw",
        hint="Your heading changes as in explicit Euler. Which yaw rate does semi-implicit Euler"
        " use for it?",
        see="0.1",
        patches=[{"psi + h * new_r": "psi + h * r"}],
    ),
    Mistake(
        "the slips exchanged",
        hint="In your step, a slip ratio gives a lateral force, and a slip angle gives a"
        " longitudinal force. In which order does `slips` return its arrays, and in which does"
        " `tyre_forces` take them?",
        see="p03",
        patches=[{"[LAST_FORCE]), kappa, alpha)": "[LAST_FORCE]), alpha, kappa)"}],
    ),
    Mistake(
        "the last force never renewed",
        hint="Your step returns the last two numbers of the state unchanged, so the loads never"
        " change. What should those two numbers be after a step?",
        see="2.4",
        patches=[{"new_omega, total[:2]": "new_omega, state[LAST_FORCE]"}],
    ),
    Mistake(
        "drag in the last force",
        hint="The force_x that you store in LAST_FORCE includes the drag. The drag acts through"
        " the centre of mass. Does it have a moment that could transfer load?",
        see="2.4",
        patches=[
            {
                "new_omega, total[:2]": (
                    'new_omega, car["mass"] * accelerations(car, body, total)[:2]'
                )
            }
        ],
    ),
    Mistake(
        "every step from the start",
        hint="Each of your rows is one step from row 0. Which state does your loop pass to `step`?",
        see="0.1",
        patches=[{NEXT_ROW: NEXT_ROW.replace("states[-1]", "state0")}],
    ),
    Mistake(
        "spins changed in place",
        hint="The spins in your row 0 are no longer those of state0. A slice such as state[SPINS]"
        " is a view of the same array. Does one of your functions modify its argument?",
        see="p03",
        patches=[{"unbraked = omega + h": "unbraked = omega\n    unbraked += h"}],
    ),
    Mistake(
        "one array in every row",
        hint="All your rows are the last state. If you change one array in place and store it"
        " again and again, how many arrays have you stored?",
        see="0.1",
        patches=[
            {
                NEXT_ROW: "state0[:] = step(car, state0, delta, fx_total, h)\n"
                "        states.append(state0)"
            }
        ],
    ),
]

EXTENSIONS = [
    Mistake(
        "the car's change of speed forgotten",
        hint="Your first implicit step is correct, and the later ones are not. The brief sets one"
        " quantity to zero in the first step only. Do you update that quantity in the later steps?",
        see="p03",
        patches=[{"vx_change = rows[-1][3] - rows[-2][3]": "vx_change = 0.0"}],
    ),
    Mistake(
        "the tangent at every slip",
        hint="Your implicit wheel is correct at small slip, but responds too slowly when it spins"
        " or locks. Is the damping coefficient as large there as at zero slip?",
        see="2.4",
        patches=[{" / np.maximum(1.0, slope * np.abs(kappa))": ""}],
    ),
    Mistake(
        "the predicted spin kept",
        hint="Your implicit wheel is correct until its force reaches the peak. The predicted spin"
        " ignores that limit. Which force should the wheel's actual step use?",
        see="2.4",
        patches=[{"spin_wheels(car, omega, acting_fx, fx_total, h)": "foreseen"}],
    ),
    Mistake(
        "the old force on the body",
        hint="After one step, your implicit wheels are correct, but the body's motion is not. Do"
        " the wheels and the body use the same tyre force?",
        see="2.4",
        patches=[{"resultant(car, acting_fx,": "resultant(car, present_fx,"}],
    ),
    Mistake(
        "the excess roll moment lost",
        hint="When one of your wheels lifts, the loads no longer balance the roll moment. That"
        " wheel's axle cannot carry its whole share. What carries the rest?",
        see="2.4",
        patches=[
            {"moment - on_rear": "first_offer"},
            {"moment - first_offer": '(1 - car["front_roll_share"]) * moment'},
        ],
    ),
    Mistake(
        "wheels placed without the heading",
        hint="Your wheels' positions are those of a car that always points along the world's X"
        " axis. In which frame are their positions given?",
        see="0.2",
        patches=[{"rotate(body[2], *wheel_places(car))": "wheel_places(car)"}],
    ),
    Mistake(
        "a blend that never ends",
        hint="Far from the ice, your road has more friction than the car's own mu. At what distance"
        " from the ice should the friction stop rising?",
        see="p03",
        patches=[
            {
                'np.interp(distance, [0.0, 1.0], [ice["mu"], car["mu"]])': (
                    'ice["mu"] + (car["mu"] - ice["mu"]) * distance'
                )
            }
        ],
    ),
    Mistake(
        "square corners on the blend",
        hint="Your friction is correct beside an edge of the ice, and too low beyond a corner. How"
        " far is a wheel there from the nearest point of the ice?",
        see="p03",
        patches=[{"np.hypot(beyond_x, beyond_y)": "np.maximum(abs(beyond_x), abs(beyond_y))"}],
    ),
]

MISTAKES = SLIPS + LOADS + ACCELERATIONS + WHEELS + STEPPING + EXTENSIONS
