# A front-loading cargo e-bike. It is typical of its kind, and is no measured bike.
# A centre is [ahead of the rear axle, above the ground], with the springs unloaded.
wheelbase_m: 1.96
head_angle_deg: 73
trail_m: 0.045                # or fork_offset_m
steer_limit_deg: 50
lean_limit_deg: 40            # where the box touches the road

rear_wheel:                   # 26 inches, with the hub motor
  radius_m: 0.335
  mass_kg: 6
  inertia_kg_m2: [0.1, 0.18]  # about a diameter, and about the axle
front_wheel:                  # 20 inches
  radius_m: 0.25
  mass_kg: 2
  inertia_kg_m2: [0.04, 0.075]
  carrier_kg: 1               # the fork's lower legs and the brake
frame:                        # with the empty box and the battery
  mass_kg: 34
  centre_m: [0.95, 0.45]
  inertia_kg_m2: [1.9, 10.5, 9.8]     # xx, yy, zz
fork:                         # with the inertia of the linked handlebar
  mass_kg: 2.5
  centre_m: [-0.1, 0.55]      # ahead of the FRONT axle
  inertia_kg_m2: [0.08, 0.06, 0.08]
rider:
  mass_kg: 75
  centre_m: [0.33, 1.08]
  inertia_kg_m2: [8.5, 9, 2.4]
cargo:
  centre_m: [1.22, 0.48]
  size_m: [0.7, 0.55, 0.4]
  rated_kg: 100

front_spring_n_per_m: 22000   # The rear is rigid.
front_damper_n_s_per_m: 900
front_travel_m: 0.06

tyre: synthetic_bicycle
rolling_resistance: 0.008
drag_area_m2: 0.85
rider_power_w: 150
most_assist_n_m: 50
drive:
  capacity_wh: 500
  full_v: 54.6
  empty_v: 42
  kt: 1.6
  resistance_ohm: 0.22
  current_limit_a: 32
  battery_ohm: 0.18
  friction_base: 0.5
  load_friction_base: 0.025
  friction_viscous: 0.012
