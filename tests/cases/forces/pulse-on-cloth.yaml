# The ball sets off when the push exceeds the friction a, at t = 50 - 0.01 u with u^2 = -log a.
# It then has the speed 0.01 sqrt(pi) (1 + erf u) / 2 - a (0.2 + 0.01 u).
# expect: balls.0.vx = 0.0174964686949 +- 1e-9
time: 50.2
friction: 0.001
potential: -x*exp(-((t-50)/0.01)^2)
balls: [{position: [0, 0], velocity: [0, 0]}]
