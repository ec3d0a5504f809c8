# The course's longtail. Its wheelbase, masses, springs and losses are those of part 4 of Jaxonomy's
# "Smart Cargo E-Bike" tutorial. The steering, and the split of its 115 kg frame, are our estimates.
# A centre is [ahead of the rear axle, above the ground], with the springs unloaded.
wheelbase_m: 1.24
head_angle_deg: 72
trail_m: 0.06
steer_limit_deg: 60
lean_limit_deg: 45

rear_wheel: &wheel
  radius_m: 0.29
  mass_kg: 3
  inertia_kg_m2: [0.06, 0.115]
  armature_kg_m2: 0.05
  carrier_kg: 0.5
front_wheel: *wheel
frame:
  mass_kg: 32
  centre_m: [0.5725, 0.4975]
  inertia_kg_m2: [1.6, 5.53, 4.6]
fork:
  mass_kg: 3
  centre_m: [-0.13, 0.76]     # ahead of the FRONT axle
  inertia_kg_m2: [0.11, 0.1, 0.07, -0.02]
rider:
  mass_kg: 80
  centre_m: [0.52, 0.98]
  inertia_kg_m2: [9.5, 10, 2.6]
cargo:
  centre_m: [0.02, 0.75]
  size_m: [0.44, 0.4, 0.2154]
  rated_kg: 90

rear_spring_n_per_m: 26000
rear_damper_n_s_per_m: 850
rear_travel_m: 0.05
front_spring_n_per_m: 15000
front_damper_n_s_per_m: 850
front_travel_m: 0.05

tyre: none                    # Coulomb friction in a planar ride, and synthetic_bicycle on a route
rolling_resistance: 0.008
drag_area_m2: 0.8
rider_power_w: 150
most_assist_n_m: 30
