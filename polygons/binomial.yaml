# At each of ten rows a ball goes left or right, and the counts follow the binomial law.
# Its rattle in the channel between two blocks makes it forget which way it came.
title: A binomial board
time: 45
gravity: [0, -10]
restitution: 0.6
room: {box: [11, 13], center: [0, 6.5]}
obstacles:
  - regular: 6
    radius: 0.46
    angle: 30deg
    center: [-5, 11.4]
    repeat: {columns: 11, rows: 10, step: [1, -0.866], stagger: true}
  - regular: 6 # two more make the chute
    radius: 0.46
    angle: 30deg
    center: [-0.5, 12.266]
    repeat: {columns: 2, step: [1, 0]}
compartments: {from: -5.5, to: 5.5, count: 11, floor: 0, height: 3.2}
balls:
  - {count: 500, radius: 0.04, velocity: [0, -1.5], region: [[-0.1, 12.1], [0.1, 12.5]], release: 0.06}
picture: {law: binomial}
