"""Simulate a ride or a coast-down test."""

import warnings
from dataclasses import dataclass

import numpy as np

from mjcourse.bike.controllers import Brakes, Controller, Rider, UserControllers, assist_law
from mjcourse.bike.kernel_inputs import masses_kg
from mjcourse.bike.layout import COMPLETED, ENDINGS, FINISHED
from mjcourse.bike.params import Bike
from mjcourse.bike.road import Road, road_of
from mjcourse.bike.routes.route import Route
from mjcourse.bike.routes.simulator import simulate_route
from mjcourse.bike.simulator import BikeSimulator
from mjcourse.bike.trace import Trace
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import InputError
from mjcourse.validation.arguments import real

MAX_DURATION_S = 600.0


class RideEndedWarning(UserWarning):
    """A ride ended before its time, in a fall for example."""


def ride(
    duration_s: float = 18.0,
    cargo_kg: float = 58.0,
    terrain: bool | Road = True,
    *,
    bike: Bike | None = None,
    controller: Controller = assist_law,
    brakes: Brakes | None = None,
    speed_mps: float = 0.0,
    surface: str = "boxes",
    route: Route | None = None,
    rider: Rider | None = None,
    period_s: float = 0.002,
) -> Trace:
    """Ride a settled bike from `speed_mps`. `terrain` may be your own road.

    Without a `route` the bike stays in its plane. With one it leans and steers, and the result is
    a `RouteTrace`. Every `period_s`, your `controller`, `brakes` and `rider` get only a dict of
    the sensors. The assist is clipped to the bike's `most_assist_n_m`, and a brake cuts it.
    """
    duration = real(duration_s, "duration_s", at_least=0.01, at_most=MAX_DURATION_S)
    speed = real(speed_mps, "speed_mps", at_least=0, at_most=30)
    bike, road = bike or Bike(), road_of(terrain)
    if not isinstance(bike, Bike):
        raise InputError(f"bike must be a Bike, such as load_bike() returns, not {bike!r}.")
    users = UserControllers(
        None if controller is assist_law else controller, brakes, rider, period_s
    )
    trace: Trace
    if route is None:
        if rider:
            raise InputError("A rider needs a route to steer along. Pass route=Route(points_m).")
        trace = _ride_planar(bike, cargo_kg, road, surface, duration, speed, users)
    elif not isinstance(route, Route):
        raise InputError("route must be a Route. Pass Route(points_m), or load_route(path).")
    elif surface != "boxes":
        raise InputError("A route's road is not made of geoms. Leave surface out.")
    else:
        trace = simulate_route(bike, cargo_kg, road, route, duration, speed, users)
    if trace.ending not in (ENDINGS[COMPLETED], ENDINGS[FINISHED]):
        message = f"The bike {trace.ending}, so the ride ended early. See the trace's `ending`."
        warnings.warn(message, RideEndedWarning, stacklevel=2)
    return trace


def _ride_planar(
    bike: Bike,
    cargo_kg: float,
    road: Road,
    surface: str,
    duration_s: float,
    speed_mps: float,
    users: UserControllers,
) -> Trace:
    simulator = BikeSimulator(bike, cargo_kg, road, surface)
    rows, ending = simulator.run(duration_s, speed_mps, users)
    trace = Trace(bike, road, simulator.model, rows, ENDINGS[ending])
    x, (first, last) = trace.rows["axle_m"][:, :, 0], road.profile[0, [0, -1]]
    if (off := ((x < first) | (x > last)).any(axis=1)).any():
        raise InputError(
            f"The bike leaves the road after {trace.t_s[np.argmax(off)]:.1f} s. Ride for less"
            f" time, or pass a Road that is longer than {road.length_m:g} m."
        )
    return trace


@dataclass(frozen=True)
class CoastDown:
    """Rolling resistance coefficients: force divided by the bike's weight."""

    measured: float
    """From the deceleration and the effective mass, which includes the wheels' inertia."""
    configured: float
    bearings: float
    """The bearings' part at the mean speed. `measured` should equal this plus `configured`."""
    trace: Trace


def coast_down(
    speed_mps: float = 25 / KMH_PER_MPS,
    duration_s: float = 5.0,
    cargo_kg: float = 58.0,
    *,
    bike: Bike | None = None,
    surface: str = "boxes",
) -> CoastDown:
    """Coast on the flat with no drive and no drag, and measure the rolling resistance."""
    coasting = (bike or Bike()).replace(rider_n_m=0.0, most_assist_n_m=0.0, drag_area_m2=0.0)
    trace = ride(duration_s, cargo_kg, False, bike=coasting, speed_mps=speed_mps, surface=surface)
    if trace.speed_mps.min() < 0.05:
        raise InputError("The bike stops before the end. Increase speed_mps, or reduce duration_s.")
    mass_kg, moving_kg = masses_kg(coasting, cargo_kg)
    weight_n, slowing = (
        mass_kg * coasting.gravity_mps2,
        -np.polyfit(trace.t_s, trace.speed_mps, 1)[0],
    )
    bearings_n = (
        coasting.bearing_n_m_s * trace.speed_mps.mean() * np.sum(coasting.axles_m[:, 1] ** -2)
    )
    return CoastDown(
        measured=float(moving_kg * slowing / weight_n),
        configured=coasting.rolling_resistance,
        bearings=float(bearings_n / weight_n),
        trace=trace,
    )
