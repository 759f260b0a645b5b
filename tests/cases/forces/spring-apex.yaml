# The ball meets the apex head on, on the ridge between two springy walls. The ridge repels, so one
# of the walls reflects it, through 60 degrees.
# expect: energy.drift < 1e-10
# expect: bounces = 1
# expect: balls.0.vy = -0.5 +- 1e-9
time: 2
stiffness: 100
exponent: 2.5
obstacles: [{regular: 3, radius: 2, angle: 90deg}]
balls: [{position: [0, 2.5], velocity: [0, -1]}]
