# Between bounces the planet follows an ellipse round the sun, and each bounce puts it on another of the same length.
# Boltzmann expected such a motion to be chaotic, but it has a second conserved quantity.
title: A planet above a mirror
time: 21
potential: -1/sqrt(x^2 + y^2)
walls: [[[0, -0.45], [1, -0.45]]]
balls: [{position: [0, 1], velocity: [0.95, 0]}]
