"""The errors that people really make in Project 9."""

from mjcourse.grading import Mistake

MISTAKES = [
    Mistake(
        "metres a second against kilometres an hour",
        hint="Your assist is still at its maximum at 30 km/h. What is the unit of wheel_mps, and"
        " what is the unit of the fade's two speeds?",
        see="5.2",
        patches=[{"3.6 * wheel_mps": "wheel_mps"}],
    ),
    Mistake(
        "an assist that brakes",
        hint="Above the fade your assist is negative. What should the motor do there?",
        see="5.2",
        patches=[{"min(max(share, 0.0), 1.0)": "min(share, 1.0)"}],
    ),
    Mistake(
        "an assist that fades in reverse",
        hint="Your assist fades when the bike rolls backwards. Does the law use the speed's"
        " absolute value, or the signed speed?",
        see="p09",
        patches=[{"3.6 * wheel_mps": "3.6 * abs(wheel_mps)"}],
    ),
    Mistake(
        "sensors read before they are computed",
        hint="Your controller's first readings are zero, although the bike is moving. A keyframe"
        " sets the state. Which function computes the sensors from that state?",
        see="1.2",
        patches=[{"    mujoco.mj_forward(model, data)\n": ""}],
    ),
    Mistake(
        "readings fresher than the library's",
        hint="Your controller receives the current state, but the library's receives the state of"
        " one step earlier. When `mj_step` returns, which state do the sensors describe?",
        see="5.2",
        patches=[
            {
                "        readings.append(": "        mujoco.mj_forward(model, data)\n"
                "        readings.append("
            }
        ],
    ),
    Mistake(
        "a delay that wraps round",
        hint="In the first steps, your delayed controller receives readings that are too recent."
        " Which entry of a list does a negative index give?",
        see="5.2",
        patches=[{"max(n - delay_steps, 0)": "max(n - delay_steps, -len(readings))"}],
    ),
    Mistake(
        "a delay one step too long",
        hint="Your controller receives each reading one step too late. With no delay, which"
        " reading should it receive in step n?",
        see="5.2",
        patches=[{"max(n - delay_steps, 0)": "max(n - delay_steps - 1, 0)"}],
    ),
    Mistake(
        "a reading that is a view",
        hint="Your scalar readings are delayed correctly, but a sensor with three values is not"
        " delayed. Is the array that you stored a copy, or a view of MuJoCo's memory?",
        see="1.2",
        patches=[{"one.data.copy()": "one.data"}],
    ),
    Mistake(
        "rows that are views",
        hint="Every row that your loop stores after a step equals the final position. Does"
        " `data.qpos` give you a new array each time?",
        see="1.2",
        patches=[{"rows.append(data.qpos.copy())": "rows.append(data.qpos)"}],
    ),
    Mistake(
        "the hinge taken for the pitch",
        hint="On a level road, your chassis pitch has the same sign as the hinge's angle. Which"
        " way does a positive rotation about +y move the nose?",
        see="5.3",
        patches=[{"pitch = -hinge_rad": "pitch = hinge_rad"}],
    ),
    Mistake(
        "a slope for an angle",
        hint="Your road pitch is the chord's height difference divided by its horizontal length."
        " Is that an angle?",
        see="5.3",
        patches=[
            {
                "np.arctan2(front_z - rear_z, front_x - rear_x)": "(front_z - rear_z)"
                " / (front_x - rear_x)"
            }
        ],
    ),
    Mistake(
        "work at the step's last rate",
        hint="You use the rate at the end of each step for both the force and the distance. The"
        " rate changes during the step. Which rate gives the distance moved?",
        see="5.1",
        patches=[{"h * force * (before + after) / 2": "h * force * after"}],
    ),
    Mistake(
        "a force from the step's first rate",
        hint="You take the damper's force from the rate at the start of each step."
        " Which end of the step does MuJoCo's integrator use?",
        see="5.1",
        patches=[{"damper_n_s_per_m * after": "damper_n_s_per_m * before"}],
    ),
    Mistake(
        "wheels carried by the springs",
        hint="Each of your springs also carries an unsprung mass. What supports a wheel's weight:"
        " its spring, or the road?",
        see="5.3",
        patches=[
            {
                "    travel = np.array([rear /": '    rear += GRAVITY * bike["unsprung_kg"]\n'
                '    front += GRAVITY * bike["unsprung_kg"]\n    travel = np.array([rear /'
            }
        ],
    ),
    Mistake(
        "no bump stop",
        hint="Under a heavy load your spring keeps compressing. How far can the wheel travel?",
        see="5.3",
        patches=[{'np.minimum(travel, bike["stop_m"])': "travel"}],
    ),
    Mistake(
        "wheels without inertia",
        hint="Your fit neglects the kinetic energy of the wheels' spin. Which mass multiplies the"
        " acceleration in the lumped model?",
        see="5.1",
        patches=[{"effective_mass * speed_mps": "mass * speed_mps"}],
    ),
    Mistake(
        "bearing friction left out",
        hint="Your fit attributes the bearings' loss to rolling resistance and drag. Which term of"
        " the equation is known before the fit?",
        see="5.1",
        patches=[{"speed_mps + bearings": "speed_mps"}],
    ),
    Mistake(
        "the first sample trusted",
        hint="Your fit passes exactly through the first sample. Is that sample less noisy than the"
        " others?",
        see="3.3",
        patches=[
            {
                "np.ones_like(t_s), -rolling": "np.zeros_like(t_s), -rolling",
                "(columns, momentum,": "(columns, momentum - momentum[0],",
            }
        ],
    ),
    Mistake(
        "a dive measured from level",
        hint="You measure the dive from a level frame. Is the loaded bike level before it brakes?",
        see="5.3",
        patches=[{' - log["hinge_rad"][0]': ""}],
    ),
    Mistake(
        "chatter counted as lifting",
        hint="You count a wheel as lifted when it loses its load many times, for one step each"
        " time. What should happen to your count when the load returns?",
        see="p09",
        patches=[{"if load == 0 else 0.0": "if load == 0 else unloaded_s"}],
    ),
]
