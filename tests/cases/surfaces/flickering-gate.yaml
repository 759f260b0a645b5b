# A gate that closes on a disc lets it finish its way, so the pile still settles.
# expect: energy.kinetic < 2
# expect: energy.lost > 40
seed: 482
time: 15
gravity: [0,-1]
restitution: 0.4
room: {ellipse: [1.4,1.1], label: a}
obstacles: [{circle: 0.3, center: [0.29,0.08], transmit: 1, label: c}, {box: [0.5,0.3], center: [0.40,-0.81], transmit: sin(3*t)>0, restitution: 0.3}]
balls: [{speed: 1, mass: 1, count: 40, radius: [0.02,0.07]}]
