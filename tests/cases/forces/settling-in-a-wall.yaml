# Drag leaves the ball at the depth d where k d^(p-1) = m g, and it stays there at little cost.
# expect: state = 0.287377457758 -0.957924859192 0 0 +- 1e-9
time: 100
gravity: [0.3, -1]
drag: 1
exponent: 2.5
stiffness: 1e6
room: {circle: 1}
