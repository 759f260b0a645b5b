# A parabolic mirror sends every ray of a parallel beam through its focus, all at the same moment.
# This one is y = x^2 / 4, so the focus is at (0, 1).
title: A parabolic mirror
time: 5.5
obstacles:
  - curve: {x: u, y: u^2/4, from: -2, to: 2}
balls:
  - {count: 20, beam: [[-1.9, 3], [1.9, 3]], direction: -90deg}
