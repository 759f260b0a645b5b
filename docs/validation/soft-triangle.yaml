stiffness: 20
room: {regular: 3}
