stiffness: hard
room: {vertices: [[0, 0], [4, 0], [1, 3]]}
