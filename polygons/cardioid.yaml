# In a cardioid every path is chaotic: two rays that start a millionth apart soon go their own ways.
# The radius is a formula of the angle u.
title: Cardioid
time: 50
room: {polar: 1 + cos(u)}
balls:
  - {position: [1, 0.2], direction: 50deg}
  - {position: [1, 0.200001], direction: 50deg}
