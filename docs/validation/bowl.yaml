gravity: [0, -1]
room: {circle: 1}
balls: [{position: [0, -0.8], velocity: [0, 0]}]
