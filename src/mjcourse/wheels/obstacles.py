"""Give MuJoCo's solver the contacts of a wheel with walls, and of its rim with the ground."""

from typing import Any

import mujoco
import numpy as np


def add_contacts(model: Any, data: Any, bodies: np.ndarray, obstacles: np.ndarray) -> None:
    """Call it between `mj_step1` and `mj_step2`. The contacts have the ground geom's softness."""
    for obstacle in obstacles:
        ground, normal = obstacle["ground"], obstacle["normal"]
        own = np.flatnonzero(
            model.body_weldid[model.geom_bodyid] == model.body_weldid[bodies[obstacle["wheel"]]]
        )
        if not len(own):  # MuJoCo needs a geom, and a wheel without one collides with nothing.
            continue
        tangent = np.cross(normal, np.eye(3)[np.argmin(np.abs(normal))])
        tangent /= np.linalg.norm(tangent)
        contact = mujoco.MjContact()
        contact.geom[:] = contact.geom1, contact.geom2 = ground, own[0]
        contact.flex[:] = contact.elem[:] = contact.vert[:] = -1
        contact.dist, contact.pos = -obstacle["depth"], obstacle["point"]
        contact.frame = np.concatenate([normal, tangent, np.cross(normal, tangent)])
        contact.dim = 3 if obstacle["friction"] else 1
        contact.friction[:] = max(obstacle["friction"], mujoco.mjMINMU)
        contact.solref, contact.solimp = model.geom_solref[ground], model.geom_solimp[ground]
        mujoco.mj_addContact(model, data, contact)
    # These stages of mj_step1 depend on the contacts.
    mujoco.mj_makeConstraint(model, data)
    mujoco.mj_island(model, data)
    mujoco.mj_projectConstraint(model, data)
    mujoco.mj_fwdVelocity(model, data)
