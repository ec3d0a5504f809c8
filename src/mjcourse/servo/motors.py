"""Define the types of servo, and their firmware's control law.

The figures of the known ones are BAM's. docs/servo.md gives the sources.
"""

import dataclasses
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from mjcourse.compiled import equation
from mjcourse.compiled.maths import Values, clip, maximum, minimum, sqrt
from mjcourse.errors import InputError, choose
from mjcourse.io.parameter_files import read_yaml
from mjcourse.validation.arguments import require_known
from mjcourse.validation.schemas import Fraction, NotNegative, Positive, Validated, convert

SETTINGS = ("error_gain_ratio", "max_velocity", "current_limit")
_HIGHEST_USUAL_SUPPLY_V = 60.0  # A 48 V pack, fully charged.
_RAD_PER_COUNT = 2 * math.pi / 4096
_OTHER_NAMES = {"feetech_sts3215_7_4v": "sts3215", "feetech_sts3215_12v": "sts3215_12v"}


@dataclasses.dataclass(frozen=True)
class Motor(Validated):
    """A type of servo: the constants of its firmware, which a fit does not identify.

    Pass your own as `motor=` to `load_model`, `read_logs` or `Log`, or to `ServoModel.of`.

    Under voltage control, the duty cycle is (target − q)·kp·error_gain, clipped to the current
    limit and then to `max_pwm`. The torque is kt·(vin·duty − kt·ω)/R. Under current control, the
    same product is a current, clipped to the limit and to what the supply can drive.
    """

    name: str
    vin: Positive
    """The usual supply, in V."""
    kp: NotNegative
    """The usual gain, as written to the firmware's register."""
    error_gain: Positive
    """Turns the position error times kp into a duty cycle or, under current control, amperes."""
    rough: tuple[Positive, Positive, Positive] | None = None
    """kt, R and armature to one digit. A fit needs them, to set the scale of its search."""
    max_pwm: Fraction = 1.0
    """The largest duty cycle."""
    current_limit: Annotated[float, Meta(gt=0)] = math.inf
    """In A."""
    controls_current: bool = False
    speed_gain: NotNegative = 0.0
    """Under current control, the amperes subtracted per rad/s, divided by √kp: BAM's `damping`."""
    limits_current_last: bool = False
    """Whether the current limit holds even against a back-EMF that the supply cannot match."""
    has_own_supply: bool = False
    """Whether it always runs on `vin`, and on no battery."""
    full_scale_counts: Annotated[int, Meta(gt=0)] | None = None
    """The value of the PWM register that means a duty cycle of 1."""
    settings: Mapping[str, Positive] = dataclasses.field(default_factory=dict)
    """Those of `error_gain_ratio`, `max_velocity` and `current_limit` that a fit finds, with
    their defaults."""
    fit_command_delay: bool = False
    """Whether a fit finds `command_delay` by default."""

    def _check(self) -> None:
        if not self.name.strip():
            raise InputError("name is empty. Use the name that the motor's files and logs give.")
        require_known(self.settings, SETTINGS, "setting")
        if self.speed_gain and not self.controls_current:
            raise InputError(
                f"The {self.name} is voltage-controlled, so it has no damping (speed_gain)."
                " Leave it out, or define a Motor with controls_current=True."
            )

    @property
    def rough_stall_torque(self) -> float:
        """In N·m, from `rough`."""
        kt, resistance, _ = self.require_rough()
        return kt * min(self.vin / resistance, self.current_limit)

    def require_rough(self) -> tuple[float, float, float]:
        """`rough`, or an error that says how to estimate it."""
        if self.rough is None:
            raise InputError(
                f"To fit the {self.name}, give its Motor rough=(kt, R, armature). kt is about"
                " vin / no-load speed in rad/s, R about vin / stall current, and armature the"
                " rotor's inertia times the gear ratio squared."
            )
        return self.rough

    def is_overdriven_by(self, vin: float) -> bool:
        """Whether a supply is over three times the usual one."""
        return vin > 3 * self.vin

    def require_volts(self, vin: float) -> None:
        """Refuse a supply that is far above this motor's, and that no robot has."""
        if self.is_overdriven_by(vin) and vin > _HIGHEST_USUAL_SUPPLY_V:
            raise InputError(f"vin is {vin:g}, for a servo of {self.vin:g} V. Give it in volts.")

    def to_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as a file holds them."""
        return {
            field.name: value
            for field in dataclasses.fields(self)
            if (value := getattr(self, field.name)) not in (field.default, {})
        }


def _mx(name: str, rough: tuple[float, float, float]) -> Motor:
    return Motor(name, 15.0, 32.0, 0.158, rough, max_pwm=0.9625, full_scale_counts=885)


def _erob(name: str, rough: tuple[float, float, float], speed_gain: float) -> Motor:
    return Motor(
        name,
        vin=48.0,
        kp=10.0,
        error_gain=1.0,
        rough=rough,
        current_limit=12.0,
        controls_current=True,
        speed_gain=speed_gain,
        has_own_supply=True,
    )


def _sts3215(name: str, vin: float, rough: tuple[float, float, float]) -> Motor:
    settings = {"error_gain_ratio": 1.0, "max_velocity": 3400 * _RAD_PER_COUNT}
    return Motor(
        name, vin, 32.0, 0.166, rough, max_pwm=0.97, settings=settings, fit_command_delay=True
    )


MOTORS = {
    motor.name: motor
    for motor in (
        _mx("mx64", (2.0, 3.0, 0.01)),
        _mx("mx106", (2.0, 2.0, 0.03)),
        Motor("xl320", vin=7.5, kp=32.0, error_gain=0.05048199, rough=(1.0, 30.0, 0.001)),
        Motor(
            "xl330",
            vin=7.5,
            kp=400.0,
            error_gain=1 / (_RAD_PER_COUNT * 256 * 885),
            rough=(0.4, 3.0, 0.002),
            current_limit=1.75,
            full_scale_counts=885,
        ),
        Motor(
            "xl330i",
            vin=7.5,
            kp=400.0,
            error_gain=0.01,
            rough=(0.4, 3.0, 0.002),
            controls_current=True,
            limits_current_last=True,
            full_scale_counts=885,
            settings={"current_limit": 1.5},
        ),
        _sts3215("sts3215", 7.4, (1.0, 3.0, 0.03)),
        _sts3215("sts3215_12v", 12.0, (2.0, 4.0, 0.03)),
        Motor(
            "waveshare_st3025",
            vin=12.0,
            kp=32.0,
            error_gain=0.166,
            rough=(2.0, 3.0, 0.004),
            max_pwm=0.97,
            settings={"error_gain_ratio": 1.0},
        ),
        _erob("erob80_50", (5.0, 2.0, 0.3), speed_gain=1.0),
        _erob("erob80_100", (9.0, 2.0, 1.0), speed_gain=2.0),
    )
}


def find_motor(motor: object, own: Motor | None = None) -> Motor:
    """A `Motor` as it is, or the one of this name. The user's `own` comes before `MOTORS`."""
    if isinstance(motor, Motor):
        return motor
    if own is not None and _key(motor) == _key(own.name):
        return own
    try:
        return choose(_key(motor), {str(_key(name)): one for name, one in MOTORS.items()}, "motor")
    except InputError as error:
        cure = (
            f" The Motor that you gave is called {own.name!r}: make the names agree."
            if own
            else " For another, pass motor=Motor(name, vin, kp, error_gain), or --motor and a YAML"
            " file of those keys."
        )
        raise InputError(f"{error}{cure}") from None


def motor_argument(motor: object) -> Motor:
    """A user's choice: a `Motor`, a known name, or a YAML or JSON file of its fields."""
    if isinstance(motor, str | os.PathLike) and Path(motor).suffix in (".yaml", ".yml", ".json"):
        file = read_yaml(Path(motor).expanduser())
        with file.blamed():
            return motor_from_fields(file.values)
    return find_motor(motor)


def motor_from_fields(values: Mapping[str, Any]) -> Motor:
    require_known(values, [field.name for field in dataclasses.fields(Motor)], "field of a Motor")
    return convert(values, Motor, strict=False)


def _key(name: object) -> object:
    """BAM's manual also has erob80:50, and longer names for the STS3215."""
    if not isinstance(name, str):
        return name
    key = name.strip().lower().replace(":", "_")
    return _OTHER_NAMES.get(key, key)


@equation
def motor_torque(
    servo: Any, kp: Values, speed_gain: Values, vin: Values, error: Values, dq: Values
) -> Values:
    """The torque in N·m that the firmware gets from the motor, for an error of target − q."""
    command = error * (kp * (servo.error_gain * servo.error_gain_ratio))
    if servo.controls_current:
        wanted = command - speed_gain * sqrt(kp) * dq
    else:
        wanted = (vin * command - servo.kt * dq) * (1 / servo.R)
    return limited_torque(servo, wanted, vin, dq)


@equation
def limited_torque(servo: Any, wanted: Values, vin: Values, dq: Values) -> Values:
    """The torque for a wanted current, within the current limit and what the supply can drive."""
    back_emf, conductance, volts = servo.kt * dq, 1 / servo.R, vin * servo.max_pwm
    lowest, highest = (-volts - back_emf) * conductance, (volts - back_emf) * conductance
    amps = minimum(maximum(clip(wanted, servo.current_limit), lowest), highest)
    if servo.limits_current_last:
        amps = clip(amps, servo.current_limit)
    return servo.kt * amps


@equation
def supply_conductance(servo: Any, error: float) -> float:
    """An upper bound on the change of the current with the supply voltage, in A/V."""
    duty = abs(error) * servo.kp * servo.error_gain * servo.error_gain_ratio
    return (servo.max_pwm if servo.controls_current else min(duty, servo.max_pwm)) / servo.R


@equation
def follow_target(servo: Any, inner_target: Values, target: Values, dt: Values) -> Values:
    """The firmware's rate-limited target after `dt` seconds. Most servos have no such limit."""
    if servo.max_velocity == math.inf:
        return target
    return inner_target + clip(target - inner_target, servo.max_velocity * dt)
