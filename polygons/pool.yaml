# The break: the white ball's energy spreads through a rack of fifteen, and the cloth takes it away.
# The table is in metres. The rack is a little loose, and a ball ends as it touches a pocket.
title: The break
time: 6
friction: 0.15
restitution: {balls: 0.95, walls: 0.8}
room: {box: [1.83, 0.915]}
obstacles:
  - {circle: 0.04, center: [-0.915, -0.4575], repeat: {columns: 2, rows: 2, step: [1.83, 0.915]}, surface: absorb}
  - {circle: 0.04, center: [0, -0.48], repeat: {rows: 2, step: [0, 0.96]}, surface: absorb}
balls:
  - {position: [-0.55, 0.1], velocity: [3, -0.36], radius: 0.0254, mass: 0.12, color: white}
  - {position: [0.371, 0.000], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.416, -0.028], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.417, 0.026], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.465, -0.055], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.463, 0.000], radius: 0.0254, mass: 0.12, color: black}
  - {position: [0.465, 0.054], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.510, -0.081], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.511, -0.027], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.511, 0.026], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.512, 0.080], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.559, -0.108], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.559, -0.054], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.558, 0.000], radius: 0.0254, mass: 0.12, color: yellow}
  - {position: [0.557, 0.055], radius: 0.0254, mass: 0.12, color: red}
  - {position: [0.558, 0.109], radius: 0.0254, mass: 0.12, color: yellow}
picture: {floor: '#1b7a4a'}
