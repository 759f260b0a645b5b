# These walls are springs: a fast ball sinks in deeper than a slow one, but stays in just as long.
# Each contact is half an oscillation, and takes pi sqrt(m / k).
title: Springy walls
time: 5.2
stiffness: 25
exponent: 2
room: {box: [3, 2]}
balls:
  - {position: [-1.3, 0], velocity: [0.5, 0.6], label: slow}
  - {position: [-1.3, 0], velocity: [0.5, 1.3], label: faster}
  - {position: [-1.3, 0], velocity: [0.5, 2.4], label: fastest}
