"""Put the tyres of `mjcourse.tyre` on the wheels of any MuJoCo model."""

from mjcourse.wheels.attachment import attach_tyres
from mjcourse.wheels.stepper import Wheels

__all__ = ["Wheels", "attach_tyres"]
