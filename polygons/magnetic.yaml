# A magnetic field bends every flight into an arc, and opposite charges creep round the wall in opposite senses.
# The field does no work, so the speeds never change. Each arc has the radius m v / q B.
title: Skipping orbits
time: 5
magnetic: 4
room: {circle: 1}
balls:
  - {position: [0, -0.98], direction: 100deg, charge: 1, label: positive}
  - {position: [0, 0.98], direction: -70deg, speed: 1, charge: -1, label: negative}
  - {position: [0, 0.15], direction: 0, speed: 0.6, charge: 1, label: never hits}
