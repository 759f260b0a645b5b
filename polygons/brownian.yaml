# A grain that starts at rest is jostled by small, fast molecules, and wanders at random.
# Only the grain leaves a trail.
title: Brownian motion
time: 600
room: {box: [60, 60]}
balls:
  - {label: molecules, count: 600, radius: 0.25, mass: 1, speed: 1, color: '#8fb4e0'}
  - {label: grain, position: [0, 0], radius: 1.5, mass: 15, color: '#d9480f', trail: all}
picture: {charts: none}
