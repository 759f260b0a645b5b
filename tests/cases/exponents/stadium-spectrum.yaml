# The stadium is ergodic, with the exponent 0.43 for these sizes.
# command: ensemble --count 200 --spectrum
# expect: lyapunov.spectrum.0 = 0.43 +- 0.01
# expect: lyapunov.spectrum.3 = -0.43 +- 0.01
# expect: chaotic > 0.98
time: 2000
room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}
balls: [{position: [0, 0], velocity: [1, 0]}]
