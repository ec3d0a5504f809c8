"""The errors that people really make in Project 10."""

from mjcourse.grading import Mistake

CRUISE = "CRUISE_N_M = 43.0"
ASSIST = "min(CRUISE_N_M * legal_share(speed), ceiling)"
TIMETABLE = '(14.0 if 0.5 < sensors["time_s"] < 2.5 else 48.0) * legal_share(speed)'

MISTAKES = [
    Mistake(
        "a rear spring too soft for the load",
        hint="With 70 kg on the rack, your rear sag is over two thirds of the travel. What mass"
        " does the rear spring carry, and what is its stiffness at the wheel?",
        see="5.3",
        patches=[{"REAR_SPRUNG_KG + cargo_kg": "REAR_SPRUNG_KG + 0.25 * cargo_kg"}],
    ),
    Mistake(
        "one set of parts for everyone",
        hint="You choose the same parts for 35 kg and for 125 kg. The rear spring's load nearly"
        " doubles between them. What happens to the sag?",
        see="5.3",
        patches=[{'suspension(brief["cargo_kg"])': "suspension(70.0)"}],
    ),
    Mistake(
        "a fixed timetable",
        hint="When the readings show no slip, your torque still falls. It falls at the same time"
        " for ice at 3 m and for ice at 18 m. Which entry of the brief, or which sensors, can show"
        " where the ice is?",
        see="2.5",
        patches=[{ASSIST: TIMETABLE}],
    ),
    Mistake(
        "no cut-off",
        hint="With both wheels at 27 km/h, your assist is still positive. The sensors read m/s. At"
        " what reading must the assist be zero?",
        see="5.2",
        patches=[{ASSIST: "min(CRUISE_N_M, ceiling)"}],
    ),
    Mistake(
        "no traction control",
        hint="With the rear wheel 40% faster than the front, your assist is still over 25 N·m. How"
        " much torque can the tyre transmit on the ice? Which two sensors show that the wheel"
        " is spinning?",
        see="2.5",
        patches=[{ASSIST: "CRUISE_N_M * legal_share(speed)"}],
    ),
    Mistake(
        "too little assist",
        hint="During four seconds at 14 km/h with no slip, your assist never reaches 33 N·m. The"
        " slow reference vehicle sets the deadline. What torque does it use on a dry road?",
        see="p10",
        patches=[{CRUISE: "CRUISE_N_M = 25.0"}],
    ),
    Mistake(
        "always the maximum torque",
        hint="At 14 km/h with no slip, you command the motor's maximum torque. The torque is"
        " proportional to the current. How does the heat in the winding depend on the current?",
        see="3.1",
        patches=[{CRUISE: "CRUISE_N_M = 60.0"}],
    ),
]
