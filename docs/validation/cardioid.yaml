room: {polar: 1 + cos(u)}
