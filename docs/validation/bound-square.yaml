stiffness: 1
room: {box: [2, 2]}
balls: [{position: [3, 0], velocity: [0, 0]}]
