# A soft obstacle may end at a glued edge. The ball meets it from the next cell at t = 0.3, stays
# for 2 m v / k = 0.2, and comes back.
# expect: state = -0.5 0 1 0 +- 1e-10
time: 1
stiffness: 10
room: {box: [2, 2], surface: periodic}
obstacles: [{box: [0.8, 0.8], center: [0.6, 0]}]
balls: [{position: [-0.7, 0], velocity: [-1, 0]}]
