# A ray that passes outside the foci of an ellipse always touches a smaller ellipse, its caustic.
# Start it between the foci, at [0, 0], and it touches a hyperbola instead.
title: The caustic in an ellipse
time: 220
room: {ellipse: [2, 1]}
balls:
  - {position: [0, 0.6], velocity: [1, 0]}
