# Every ray from one focus of an ellipse passes through the other, and all arrive at the same moment.
# Each has then gone the length of the long axis.
title: Rays from a focus of an ellipse
time: 4
room: {ellipse: [2, 1]}
balls:
  - {count: 36, position: [-sqrt(3), 0], fan: [5deg, 355deg]}
