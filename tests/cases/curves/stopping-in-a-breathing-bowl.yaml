# Friction stops the ball just as the wall under it turns back, at t = 25 pi / 9. It stays in the room.
# expect: energy.drift < 1e-10
# expect: balls.0.y > -1.2
time: 10
room: {ellipse: [2 + 0.4*sin(0.9*t), 1.2]}
gravity: [0.3, -1]
drag: 2
friction: 0.2
balls: [{position: [0.2, 0.4], velocity: [0.3, 0.755]}]
