# A ray among three round mirrors leaves by one of three doors, and a hair's difference decides which.
# The starts that lead to each door lie between those of the other two, at every scale.
title: Three doors
time: 30
room:
  regular: 3
  radius: 5
  angle: 90deg
  surface: absorb
  edges: {0: {label: left}, 1: {label: bottom}, 2: {label: right}}
obstacles:
  - {circle: 0.9, center: [0, 1.2]}
  - {circle: 0.9, center: [-1.2*cos(30deg), -0.6]}
  - {circle: 0.9, center: [1.2*cos(30deg), -0.6]}
balls:
  - {position: [0, 0], direction: 60.359deg}
