# At each of ten rows a ball goes left or right, and the counts follow the binomial law.
# It rattles between the rough upright sides of the blocks, and so forgets which way it came.
title: A binomial board
time: 200
gravity: [0, -10]
restitution: 0.5
room: {box: [11.03, 18.35], center: [0, 9.175]}
obstacles:
  - vertices: [[0, -0.85], [0.445, -0.25], [0.445, 0.25], [0, 0.85],
               [-0.445, 0.25], [-0.445, -0.25]]
    edges: {1: {surface: diffuse, restitution: 0.7}, 4: {surface: diffuse, restitution: 0.7}}
    center: [-5, 15.75]
    repeat: {columns: 11, rows: 10, step: [1, -1.4], stagger: true}
  # The chute.
  - vertices: [[0, -0.85], [0.445, -0.25], [0.445, 0.25], [0, 0.85],
               [-0.445, 0.25], [-0.445, -0.25]]
    edges: {1: {surface: diffuse, restitution: 0.7}, 4: {surface: diffuse, restitution: 0.7}}
    center: [-0.5, 17.15]
    repeat: {columns: 2, step: [1, 0]}
compartments: {from: -5.5, to: 5.5, count: 11, floor: 0, height: 2.2}
balls:
  - {count: 400, radius: 0.03, velocity: [0, -1.5], region: [[-0.05, 16.95], [0.05, 17.35]], release: 0.4}
picture: {law: binomial}
