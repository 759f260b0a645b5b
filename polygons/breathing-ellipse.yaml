# A ball gains or loses energy at each bounce in an ellipse that breathes, and on the whole it gains.
# A still ellipse would hold it to one caustic for ever.
title: A breathing ellipse
time: 100
room: {ellipse: [2 + 0.3*sin(t), 1]}
balls:
  - {position: [0.1, 0.05], velocity: [0.8, 0.6]}
