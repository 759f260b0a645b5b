# Maxwell's demon lets fast discs through to the right and slow ones to the left, and so sorts heat.
# The gas starts at one temperature and no work is done on it, yet the right half ends up hotter.
# The second law survives only because a real demon has to measure, remember and forget.
title: Maxwell's demon
time: 150
room: {box: [4, 2]}
obstacles:
  - {segment: [[0, -1], [0, -0.4]]}
  - {segment: [[0, 0.4], [0, 1]]}
  - segment: [[0, -0.4], [0, 0.4]]
    transmit: (vx > 0 && speed > 1.3) || (vx < 0 && speed < 0.7)
    label: demon
balls: [{count: 300, radius: 0.025, mass: 1, speed: 1}]
