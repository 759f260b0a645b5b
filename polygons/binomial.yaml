# At each of ten rows a ball goes left or right, and the counts follow the binomial law.
# Its rattle in the channel between two blocks makes it forget which way it came.
title: A binomial board
time: 40
gravity: [0, -10]
restitution: 0.6
room: {box: [11, 13.4], center: [0, 6.7]}
obstacles:
  - regular: 6
    radius: 0.46
    angle: 30deg
    center: [-5, 3.6]
    repeat: {columns: 11, rows: 10, step: [1, 0.866], stagger: true}
compartments: {from: -5.5, to: 5.5, count: 11, floor: 0, height: 3.2}
balls:
  - {count: 500, radius: 0.04, speed: 0, region: [[-0.06, 12.2], [0.06, 12.6]], release: 0.06}
picture: {law: binomial}
