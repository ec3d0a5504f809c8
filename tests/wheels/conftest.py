"""A rigid four-wheeled car of any size, on any ground."""

import math
from types import SimpleNamespace

import mujoco
import pytest

from mjcourse.tyre import SimpleTyre
from mjcourse.wheels import attach_tyres

NAMES = ("fl", "fr", "rl", "rr")
PLANE = '<geom name="floor" type="plane" size="0 0 1"/>'


def car_xml(
    ground=PLANE, scale=1.0, steer=0.0, locked=False, slope=0.0, option="", extra="", shape=None
):
    """At scale 1: 1,260 kg, 2.6 m by 1.5 m, on wheels of 0.3 m. `extra` follows the worldbody."""
    s, kg, wheels = scale, scale**3, ""
    shape = shape or f'<geom type="cylinder" size="{0.3 * s} {0.1 * s}" zaxis="0 1 0"/>'
    for name, x, y in zip(NAMES, (1.1, 1.1, -1.5, -1.5), (0.75, -0.75) * 2, strict=True):
        wheels += f"""<body name="{name}" pos="{x * s} {y * s} {-0.2 * s}"
                            euler="0 0 {steer * (x > 0)}">
          <joint name="{name}" axis="0 1 0"/>{shape}
          <inertial pos="0 0 0" mass="{15 * kg}"
                    diaginertia="{0.6 * kg * s * s} {kg * s * s} {0.6 * kg * s * s}"/></body>"""
    locks = "".join(f'<joint joint1="{name}" solimp="0.9999 0.9999 0.001"/>' for name in NAMES)
    motors = "".join(f'<motor name="{name}" joint="{name}"/>' for name in NAMES)
    moments = " ".join(str(one * kg * s * s) for one in (500, 1700, 2000))
    return f"""<mujoco><compiler angle="radian"/><option {option}/>
      <worldbody><frame euler="0 {-math.atan(slope)} 0">{ground}
        <body name="car" pos="0 0 {0.5 * s}"><freejoint/>
          <inertial pos="0 0 0" mass="{1200 * kg}" diaginertia="{moments}"/>{wheels}
        </body></frame></worldbody>
      <equality>{locks if locked else ""}</equality><actuator>{motors}</actuator>{extra}</mujoco>"""


@pytest.fixture(scope="session")
def car():
    """Build it, let it settle for a second, and set it rolling."""

    def build(speed=0.0, tyre=None, settings=None, **design):
        model = mujoco.MjModel.from_xml_string(car_xml(**design))
        data = mujoco.MjData(model)
        wheels = attach_tyres(model, data, NAMES, tyre or SimpleTyre(), **settings or {})

        def run(seconds):
            wheels.step(round(seconds / model.opt.timestep))

        run(1.0)
        data.qvel[:3] += speed * data.body("car").xmat[::3]
        if not design.get("locked"):
            for name, radius in zip(NAMES, wheels.radius_m, strict=True):
                data.joint(name).qvel += speed / radius
        return SimpleNamespace(model=model, data=data, wheels=wheels, run=run)

    build.xml, build.names, build.plane = car_xml, NAMES, PLANE
    return build
