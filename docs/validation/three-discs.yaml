time: 4000
obstacles: [{circle: 1}, {circle: 1, center: [6, 0]}, {circle: 1, center: [3, 3*sqrt(3)]}]
balls: [{position: [3, 0], velocity: [1, 0]}]
