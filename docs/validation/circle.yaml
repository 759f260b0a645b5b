room: {circle: 1}
