# Between bounces the planet follows an ellipse about the sun, and each bounce puts it on another of the same length.
# Boltzmann thought that this motion would be chaotic. It is not, and the path keeps within a curve.
title: A planet above a mirror
time: 45
potential: -1/sqrt(x^2 + y^2)
walls: [[[0, 0.4], [1, 0.4]]]
balls: [{position: [0, 1], velocity: [0.7, 0]}]
picture: {window: [[-1.3, -0.2], [1.3, 1.45]]}
