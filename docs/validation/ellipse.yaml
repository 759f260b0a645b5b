room: {ellipse: [2, 1]}
