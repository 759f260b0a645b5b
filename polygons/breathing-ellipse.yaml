# In an ellipse that breathes, a ball gains energy at a wall that comes to meet it, and loses at one
# that backs away.
# A still ellipse would hold it to one caustic for ever.
title: A breathing ellipse
time: 100
room: {ellipse: [2 + 0.3*sin(t), 1]}
balls:
  - {position: [0.1, 0.05], velocity: [0.8, 0.6]}
