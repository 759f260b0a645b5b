magnetic: 0.5
room: {circle: 1}
balls: [{position: [0, 0], velocity: [1, 0]}]
