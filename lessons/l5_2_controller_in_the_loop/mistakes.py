"""The errors that people really make in Lesson 5.2."""

from mjcourse.grading import Mistake

SAMPLE = "sent.append(controller(reading) if step % period == 0 else sent[-1])"

MISTAKES = [
    Mistake(
        "a sample that is not held",
        hint="Between samples, your command drops to zero. Which command should the motor receive"
        " until the next sample?",
        see="5.2",
        patches=[{"else sent[-1])": "else 0.0)"}],
    ),
    Mistake(
        "the controller called every step",
        hint="Your commands are correct for a controller with no internal state, but you also call"
        " it between samples. How would those calls affect a controller that sums its"
        " readings?",
        see="5.2",
        patches=[
            {
                SAMPLE: "fresh = controller(reading)\n"
                "        sent.append(fresh if step % period == 0 else sent[-1])"
            }
        ],
    ),
    Mistake(
        "a step too late",
        hint="Your commands arrive one step late."
        " With a latency of 0, at which step should the first one take effect?",
        see="5.2",
        patches=[{"[step - latency] if step >= latency": "[step - latency - 1] if step > latency"}],
    ),
    Mistake(
        "the first command not delayed",
        hint="Your first command takes effect immediately, but the others are delayed. Which"
        " command does the motor receive before the latency has passed?",
        see="5.2",
        patches=[{"latency else 0.0": "latency else sent[0]"}],
    ),
    Mistake(
        "a zero taken for no command",
        hint="When the controller commands 0, your link keeps the previous command. How do you"
        " distinguish a command of 0 from no command?",
        see="5.2",
        patches=[{"controller(reading) if": "(controller(reading) or [0.0, *sent][-1]) if"}],
    ),
    Mistake(
        "the damping left out",
        hint="Your margin is that of a plant with no damping."
        " With damping, can the cosine still be zero?",
        see="5.2",
        patches=[{"math.acos(-c / a) / frequency": "math.pi / (2 * a)"}],
    ),
    Mistake(
        "the angle in the wrong quadrant",
        hint="Your angle ΩT is less than π/2. According to the two equations, what are the signs of"
        " its cosine and its sine?",
        see="5.2",
        patches=[{"acos(-c / a)": "acos(c / a)"}],
    ),
    Mistake(
        "the frequency with no damping",
        hint="Your angle ΩT is right, but you divide it by the frequency of a plant with no"
        " damping. What do the two equations give when you square and add them?",
        see="5.2",
        patches=[{"math.sqrt(a**2 - c**2)": "a"}],
    ),
    Mistake(
        "always sequential coupling",
        hint="Your spring uses the mass's new velocity even with parallel coupling. Is that"
        " velocity available at the start of the step?",
        see="5.2",
        patches=[{"new_v if in_turn else v": "new_v"}],
    ),
    Mistake(
        "the mass's velocity not held",
        hint="You calculate the spring's extension from a velocity that changes during the step."
        " Which input does the spring's solver hold constant?",
        see="5.2",
        patches=[{"x + step * held_v": "x + step * (v + new_v) / 2"}],
    ),
    Mistake(
        "a constant spring force",
        hint="Your energy assumes that the spring's force is constant for the whole step. In the"
        " spring's own solver, what happens to that force as the extension changes?",
        see="5.2",
        patches=[{"-stiffness * (x + new_x) / 2": "held_force"}],
    ),
    Mistake(
        "the energy's sign",
        hint="Your spurious energy has the correct magnitude and the wrong sign. If the mass"
        " receives more work than the spring delivers, does their total energy rise or fall?",
        see="5.2",
        patches=[{"received - given": "given - received"}],
    ),
]
