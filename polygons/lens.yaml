# A lens gathers parallel rays, but those near its rim meet sooner than those near its axis.
# This is spherical aberration: both faces are arcs of circles, and the focus smears into a caustic.
title: A lens
time: 12
obstacles:
  - {vertices: [[0, -1.3, 0.24], [0, 1.3, 0.24]], index: 1.5}
  - {segment: [[4.5, -1.5], [4.5, 1.5]], surface: absorb}
balls: [{count: 23, beam: [[-2.2, -1.1], [-2.2, 1.1]], direction: 0, color: darkorange}]
