# Rays that set out almost alike leave three mirrors in wildly different directions.
# This is chaotic scattering. Between any two rays that part lie others that stay for longer, and
# the rays that stay for ever form a fractal. The screen round them absorbs each as it arrives.
title: Three discs
time: 40
room: {circle: 4, surface: absorb, label: screen}
obstacles:
  - {circle: 1, center: [1.3, 0]}
  - {circle: 1, center: [-0.65, 1.3*sin(60deg)]}
  - {circle: 1, center: [-0.65, -1.3*sin(60deg)]}
balls: [{count: 40, beam: [[-3.5, 0.03], [-3.5, 0.05]], direction: 0}]
