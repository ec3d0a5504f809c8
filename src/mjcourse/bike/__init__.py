"""Simulate a cargo e-bike in MuJoCo with the other sub-packages: in its plane, or leaning.

`FLAT` and `TERRAIN` are the two standard roads, `SENSORS` and `ROUTE_SENSORS` name what a
controller is given, and `BENCHMARK` holds the parameters of the benchmark bicycle, for `whipple`.
"""

from mjcourse.bike.balance import FreeRide, bicycle_xml, free_ride, measured_eigenvalues
from mjcourse.bike.batch import ride_each
from mjcourse.bike.battery_range import RouteEnergy, route_range
from mjcourse.bike.braking import BrakingLimit, braking_limit
from mjcourse.bike.controllers import assist_law
from mjcourse.bike.cornering import TightestBend, tightest_bend
from mjcourse.bike.energy import Ledger
from mjcourse.bike.layout import SENSORS
from mjcourse.bike.leaning import leaning_bike
from mjcourse.bike.linear.slip_model import LinearTyre, Modes, SlipBicycle
from mjcourse.bike.linear.whipple_model import Whipple, whipple
from mjcourse.bike.linear.whipple_parameters import BENCHMARK
from mjcourse.bike.loading import load_bike
from mjcourse.bike.mjcf import bike_xml
from mjcourse.bike.params import Bike
from mjcourse.bike.parts import BikePart, BikeWheel, Cargo, Drive, SlipTyre
from mjcourse.bike.planar import PlanarTrace, planar_ride
from mjcourse.bike.road import FLAT, TERRAIN, Grade, Hump, Patch, Road
from mjcourse.bike.routes.files import load_route
from mjcourse.bike.routes.layout import ROUTE_SENSORS
from mjcourse.bike.routes.route import Route, TrackSmoothing
from mjcourse.bike.routes.trace import RouteTrace
from mjcourse.bike.simulate import CoastDown, RideEndedWarning, coast_down, ride
from mjcourse.bike.statics import Stance
from mjcourse.bike.suspension import Swingarm
from mjcourse.bike.trace import Trace

__all__ = [
    "BENCHMARK",
    "FLAT",
    "ROUTE_SENSORS",
    "SENSORS",
    "TERRAIN",
    "Bike",
    "BikePart",
    "BikeWheel",
    "BrakingLimit",
    "Cargo",
    "CoastDown",
    "Drive",
    "FreeRide",
    "Grade",
    "Hump",
    "Ledger",
    "LinearTyre",
    "Modes",
    "Patch",
    "PlanarTrace",
    "RideEndedWarning",
    "Road",
    "Route",
    "RouteEnergy",
    "RouteTrace",
    "SlipBicycle",
    "SlipTyre",
    "Stance",
    "Swingarm",
    "TightestBend",
    "Trace",
    "TrackSmoothing",
    "Whipple",
    "assist_law",
    "bicycle_xml",
    "bike_xml",
    "braking_limit",
    "coast_down",
    "free_ride",
    "leaning_bike",
    "load_bike",
    "load_route",
    "measured_eigenvalues",
    "planar_ride",
    "ride",
    "ride_each",
    "route_range",
    "tightest_bend",
    "whipple",
]
