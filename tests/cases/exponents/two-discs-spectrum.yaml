# The exponents of a still room are in pairs of opposite sign, and one pair is zero.
# command: run --spectrum
# expect: balls.0.spectrum.0 = 0.57311 +- 0.0001
# expect: balls.0.spectrum.1 = 0 +- 0.001
# expect: balls.0.spectrum.3 = -0.57311 +- 0.0001
# expect: balls.0.chaotic = 1
time: 4000
obstacles: [{circle: 1, center: [-3, 0]}, {circle: 1, center: [3, 0]}]
balls: [{position: [0, 0], velocity: [1, 0]}]
