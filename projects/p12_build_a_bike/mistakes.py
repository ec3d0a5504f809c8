"""The errors that people really make in Project 12."""

from mjcourse.grading import Mistake

MISTAKES = [
    Mistake(
        "a sloping length taken as level",
        hint="Your wheelbase is a little too long. `chain_stay_mm` is the distance from B to R,"
        " and `front_centre_mm` is that from B to F. Are R and F at the same height as B?",
        see="p12",
        patches=[
            {
                'ahead_of(p["B"], length["front_centre"], wheel_radius(design["front_wheel"]))': (
                    '(p["B"][0] + length["front_centre"]) * X'
                    ' + wheel_radius(design["front_wheel"]) * Z'
                )
            },
            {"np.sqrt(distance**2 - (height - start[2]) ** 2)": "distance"},
        ],
    ),
    Mistake(
        "the fork's offset taken as level",
        hint="Your wheelbase is right, but your trail is a little too long. Look at the fork in the"
        " drawing: in which direction is its offset measured?",
        see="5.4",
        patches=[{"square_to_head = np.cross(Y, head_axis)": "square_to_head = X"}],
    ),
    Mistake(
        "solid tubes",
        hint="Your empty bike is several times too heavy. MuJoCo's cylinders are solid."
        " Which number of each tube have you not used?",
        see="1.1",
        patches=[{"(outer**2 - inner**2)": "outer**2"}],
    ),
    Mistake(
        "whole lengths as a box's size",
        hint="Your masses are right, but your blocks have too much inertia. Look at them in the"
        " viewer. What do the three numbers of a box geom's size measure?",
        see="1.1",
        patches=[{'np.array(block["size_mm"]) * MM / 2': 'np.array(block["size_mm"]) * MM'}],
    ),
    Mistake(
        "a wheel as a uniform disc",
        hint="Your wheel has the right mass, but the inertia of a uniform disc."
        " How far from the axle is each of its four parts?",
        see="1.1",
        patches=[
            {
                "    body.inertia = [about_diameter, about_axle, about_diameter]": (
                    "    body.inertia = body.mass * radius**2 * np.array([0.2501, 0.5, 0.2501])"
                )
            }
        ],
    ),
    Mistake(
        "the spokes as a disc",
        hint="Your wheel has a little too much inertia, by as much as if its spokes were a uniform"
        " disc. What fraction of a spoke's mass lies beyond half the wheel's radius? What is"
        " that fraction for a disc?",
        see="1.1",
        patches=[{'wheel["spokes_kg"] * rim**2 / 3': 'wheel["spokes_kg"] * rim**2 / 2'}],
    ),
    Mistake(
        "the sign of the rider's product of inertia",
        hint="Only the xz entry of your inertia is wrong, and only with the rider. Does"
        " `design` give the integral of x·z, or the tensor's entry? Which does MuJoCo expect?",
        see="p12",
        patches=[{'0, inertia["xz"], 0]': '0, -inertia["xz"], 0]'}],
    ),
    Mistake(
        "the lock in the wrong unit",
        hint="Your steering stops within about a degree of straight ahead. In which unit did you"
        " write its range, and in which does the compiler read it?",
        see="1.1",
        patches=[{"spec.compiler.degree = False": "spec.compiler.degree = True"}],
    ),
    Mistake(
        "the preload's sign",
        hint="When the fork is fully extended, your spring pulls, but a preloaded spring pushes."
        " At which position of the joint would the real spring have no force?",
        see="5.3",
        patches=[{'springref=-fork["preload_mm"]': 'springref=fork["preload_mm"]'}],
    ),
    Mistake(
        "steer positive to the left",
        hint="Your steer angle has the right size and the wrong sign. Point your right thumb along"
        " the joint's axis: which way do your fingers turn the front wheel?",
        see="0.2",
        patches=[{"axis=-head_axis": "axis=head_axis"}],
    ),
    Mistake(
        "the IMU with the drawing's axes",
        hint="Your IMU's axes are the drawing's, but the real one lies along a sloping tube."
        " What decides the axes in which a gyro reports?",
        see="0.2",
        patches=[{"[*along, *Y]": "[*X, *Y]"}],
    ),
    Mistake(
        "a round tread",
        hint="When your bike leans, its contact points move sideways across the tyres. On a knife"
        " edge this cannot happen. Must the geom that collides be as wide as the tyre that you"
        " see?",
        see="5.4",
        patches=[{"[radius, 0.004, radius]": "[radius, 0.0275, radius]"}],
    ),
    Mistake(
        "soft contacts",
        hint="Your wheels have thin edges, but they do not roll as ideal wheels do."
        " A soft contact creeps under a side force. Which settings decide how soft it is?"
        " Does a contact take them from the wheel, from the floor, or from both?",
        see="1.4",
        patches=[{"    floor.solref, floor.solimp[:2] = (0.004, 1), 0.99\n": ""}],
    ),
]
