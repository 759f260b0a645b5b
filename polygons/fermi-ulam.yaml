# A ball between a fixed wall and a shaking one: a slow ball wanders in speed, but never gets fast.
# Its speed against the wall's phase shows why: curves of regular motion roof over the chaotic sea.
title: The Fermi-Ulam model
time: 6000
stiffness: hard
room:
  vertices: [[0.01*sin(2*pi*t), 0], [1, 0], [1, 0.4], [0.01*sin(2*pi*t), 0.4]]
balls:
  - {position: [0.5, 0.025], velocity: [-0.2, 0]}
  - {position: [0.3, 0.05], velocity: [-0.45, 0]}
  - {position: [0.5, 0.075], velocity: [-0.6, 0]}
  - {position: [0.5, 0.1], velocity: [-0.88, 0]}
  - {position: [0.2, 0.125], velocity: [-0.66, 0]}
  - {position: [0.25, 0.15], velocity: [-1, 0]}
  - {position: [0.35, 0.175], velocity: [-1, 0]}
  - {position: [0.6, 0.2], velocity: [-1, 0]}
  - {position: [0.5, 0.225], velocity: [-1.3, 0]}
  - {position: [0.5, 0.25], velocity: [-1.45, 0]}
  - {position: [0.5, 0.275], velocity: [-1.6, 0]}
  - {position: [0.5, 0.3], velocity: [-1.8, 0]}
  - {position: [0.5, 0.325], velocity: [-2, 0]}
  - {position: [0.8, 0.35], velocity: [-2, 0]}
  - {position: [0.1, 0.375], velocity: [-2, 0]}
