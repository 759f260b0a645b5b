stiffness: hard
room: {box: [2, 2], spin: pi/(6*sqrt(3))}
balls: [{position: [0.5, 0], velocity: [0, 1]}]
