# Rays that set out almost alike leave three mirrors in wildly different directions.
# This is chaotic scattering. Between any two rays that part lie others that stay for longer, and
# the rays that stay for ever form a fractal. The screen round them absorbs each as it arrives.
title: Three discs
time: 40
room: {circle: 3.4, surface: absorb, label: screen}
obstacles:
  - {circle: 1, center: [1.4, 0]}
  - {circle: 1, center: [-0.7, 1.4*sin(60deg)]}
  - {circle: 1, center: [-0.7, -1.4*sin(60deg)]}
balls: [{count: 40, beam: [[-3, 0.123], [-3, 0.127]], direction: 0}]
